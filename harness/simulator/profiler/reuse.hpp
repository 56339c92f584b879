// Finds what a block's accesses to global memory have in common with its earlier ones.
//
// The simulator runs a warp until it must wait, but a GPU's warps advance side by side. So requests are
// collected up to each barrier and then replayed a few from each warp in turn.
#pragma once

#include <span>
#include <unordered_map>

#include "evidence/launch_profile.hpp"

namespace warpgrade::sim {

// What is known of the requests of one instruction to one array that were replayed.
struct ReuseTally {
  std::size_t array = 0;
  AccessKind kind = AccessKind::load;
  double requests = 0;
  double cold_requests = 0;
  double sectors = 0;
  double new_sectors = 0;
  double new_lines = 0;
  double new_bursts = 0;
  std::array<double, reuse_buckets> reuse{};
};

class ReuseTrace {
 public:
  // `sorted` holds the offsets that the request's lanes use. The tally must outlast the replay.
  void add(unsigned warp, ReuseTally& tally, std::span<const std::uint32_t> sorted);
  std::size_t visits_by(unsigned warp) const { return warp < warps_.size() ? warps_[warp].total : 0; }
  void replay();

  // For each array, the numbers of the bursts that were touched, in order.
  std::vector<std::vector<std::uint32_t>> bursts(std::size_t arrays) const;

 private:
  struct Visit {
    ReuseTally* tally = nullptr;
    std::uint32_t line = 0;
    std::uint8_t sectors = 0;  // a bit for each
    bool ends_request = false;
  };
  struct WarpVisits {
    std::vector<Visit> waiting;
    std::size_t next = 0;
    std::size_t total = 0;
  };
  struct CacheLine {
    std::uint32_t time = 0;        // of its last visit
    std::uint32_t fetched_at = 0;  // the step of the request that last needed a new sector
    std::uint8_t read = 0;
    std::uint8_t written = 0;
  };

  // `step` counts a warp's requests. Returns whether it waits for a sector, perhaps with other warps.
  bool replay(const Visit& visit, std::uint32_t step);
  std::uint32_t lines_visited_since(std::uint32_t time) const;
  void move_to_front(CacheLine& line);

  std::vector<WarpVisits> warps_;
  std::unordered_map<std::uint64_t, CacheLine> lines_;  // by array and number
  // A Fenwick tree over time, with a one at the last visit of each line.
  std::vector<std::uint32_t> last_visits_ = {0};
  std::uint32_t first_step_ = 0;
};

}  // namespace warpgrade::sim
