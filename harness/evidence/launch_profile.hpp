// What one launch asks of a GPU, in the detail that an estimate of its time needs. It names no card: the
// model in judge/estimate/ puts it together with one.
//
// Every count is for the whole grid, scaled up if only a sample of the blocks ran.
#pragma once

#include "evidence/json.hpp"

namespace warpgrade {

// Where a multiprocessor sends an instruction. `other` takes an issue slot and nothing else.
enum class Pipeline : std::uint8_t { fp32, multiply, integer, fp64, half, special, tensor, memory, other };
inline constexpr std::size_t pipeline_count = 9;

enum class AccessKind : std::uint8_t { load, store, atomic };

inline constexpr unsigned sector_size = 32;
inline constexpr unsigned burst_size = 64;  // what DRAM moves at a time
inline constexpr unsigned cache_line_size = 128;
inline constexpr unsigned segment_size = 512;  // what lies together in one slice of the L2 cache

// Bucket i counts the reuses that came after fewer than 2^(i + 1) other cache lines of the same block.
inline constexpr std::size_t reuse_buckets = 20;

// The accesses of one kind that a source line makes to one array in global or local memory.
struct GlobalTraffic {
  std::size_t array = 0;  // in LaunchProfile::arrays
  AccessKind kind = AccessKind::load;
  double requests = 0;        // by warps
  double bytes = 0;           // that a request's lanes use, each counted once
  double sectors = 0;         // of 32 bytes, that the requests touch
  double cache_lines = 0;     // of 128 bytes
  double passes = 0;          // through the L1 cache's banks
  double new_sectors = 0;     // that the block had not touched before
  double new_lines = 0;       // visits to a cache line that touch such sectors
  double new_bursts = 0;      // bursts that the block had not touched before
  double irregular = 0;       // the sectors of requests whose lanes are in no order
  double updates = 0;         // for atomics: in each sector, the most lanes that update one address
  double cold_requests = 0;   // that need a new sector, whether this warp or another has just asked for it
  std::size_t batch = 0;      // loads with one number are in flight together
  double waits = 0;           // times that a warp stops until such a request is answered
  std::vector<double> reuse;  // sectors that the block had touched before, by distance
};

// What the launch does to one allocation or variable.
struct ArrayUse {
  double bytes = 0;        // the part of it in which the accesses lie
  double block_bytes = 0;  // the same for one block, on average
  bool on_host = false;    // pinned memory, which a kernel reaches across the link
  bool is_local = false;   // the threads' stacks and spilled registers
  // The share of a block's bursts that its neighbour touches too, along x, y and z of the grid.
  std::array<double, 3> overlap{};
  double busiest_segment_updates = 0;  // atomic updates of the segment that gets most
  double busiest_address_updates = 0;  // and of the address that does
  bool has_float_atomics = false;
};

// The work of one source line, in warp instructions of the machine code that ptxas made.
struct LineWork {
  std::string file;  // empty for code that no line of the student's leads to
  int line = 0;
  std::array<double, pipeline_count> issued{};
  double active_lanes = 0;  // summed over those instructions
  double flops = 0;         // in single or half precision, outside the tensor cores
  double double_flops = 0;
  double tensor_flops = 0;
  double tensor_work = 0;       // the flops in half precision that would take as long
  double shared_passes = 0;     // through the banks, by loads, stores and shuffles
  double shared_conflicts = 0;  // those of the passes that a better layout would save
  double shared_atomic_passes = 0;
  double shared_atomic_conflicts = 0;
  double shared_swaps = 0;  // rounds of the compare-and-swap loops that stand for atomics on floats
  double shared_swap_retries = 0;
  double constant_passes = 0;  // one for each address that a warp's lanes read from constant memory
  // The cycles that each warp would take alone if global memory answered at once, summed over the warps.
  double dependent_cycles = 0;
  double barriers = 0;
  std::vector<GlobalTraffic> traffic;
};

struct LaunchProfile {
  std::string name;
  std::string symbol;
  std::array<unsigned, 3> grid{1, 1, 1};
  unsigned threads = 1;       // in a block
  unsigned registers = 0;     // of a thread
  unsigned shared_bytes = 0;  // of a block
  unsigned architecture = 0;  // of the machine code that was counted, or 0 if only PTX was there
  double slowest_warp = 1;    // how much longer a block takes than its average warp
  double slowest_block = 1;   // how much longer the longest block takes than the average one
  std::vector<ArrayUse> arrays;
  std::vector<LineWork> lines;

  double blocks() const { return static_cast<double>(grid[0]) * grid[1] * grid[2]; }
};

GlobalTraffic& operator+=(GlobalTraffic& sum, const GlobalTraffic& more);
// Multiplies every count.
LineWork& operator*=(LineWork& line, double factor);

void to_json(Json& json, const LaunchProfile& value);
void from_json(const Json& json, LaunchProfile& value);

}  // namespace warpgrade
