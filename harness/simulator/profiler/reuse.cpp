#include "simulator/profiler/reuse.hpp"

#include <algorithm>
#include <bit>

namespace warpgrade::sim {
namespace {

// A warp issues the loads of an unrolled loop together.
constexpr unsigned requests_in_turn = 8;
constexpr std::array<unsigned, 2> sectors_of_burst = {0b0011, 0b1100};

std::size_t lowest_bit(std::size_t number) {
  return number & (0 - number);
}

}  // namespace

void ReuseTrace::add(unsigned warp, ReuseTally& tally, std::span<const std::uint32_t> sorted) {
  if (warp >= warps_.size()) warps_.resize(warp + 1);
  std::vector<Visit>& visits = warps_[warp].waiting;
  const std::size_t before = visits.size();
  for (const std::uint32_t offset : sorted) {
    const std::uint32_t line = offset / cache_line_size;
    if (visits.size() == before || visits.back().line != line) visits.push_back({&tally, line});
    visits.back().sectors |= 1U << offset % cache_line_size / sector_size;
  }
  visits.back().ends_request = true;
  warps_[warp].total += visits.size() - before;
}

void ReuseTrace::replay() {
  for (bool has_more = true; has_more; first_step_ += requests_in_turn) {
    has_more = false;
    for (WarpVisits& warp : warps_) {
      for (unsigned step = 0; step < requests_in_turn && warp.next < warp.waiting.size(); ++step) {
        bool is_cold = false;
        do {
          is_cold |= replay(warp.waiting[warp.next], first_step_ + step);
        } while (!warp.waiting[warp.next++].ends_request);
        ReuseTally& tally = *warp.waiting[warp.next - 1].tally;
        ++tally.requests;
        tally.cold_requests += is_cold ? 1 : 0;
        has_more = true;
      }
    }
  }
  for (WarpVisits& warp : warps_) {
    warp.waiting.clear();
    warp.next = 0;
  }
}

bool ReuseTrace::replay(const Visit& visit, std::uint32_t step) {
  ReuseTally& tally = *visit.tally;
  CacheLine& line = lines_[std::uint64_t{tally.array} << 32 | visit.line];
  const bool loads = tally.kind == AccessKind::load;
  const unsigned known = loads ? line.read | line.written : line.written;
  const unsigned fresh = visit.sectors & ~known;
  tally.sectors += std::popcount(visit.sectors);
  tally.new_sectors += std::popcount(fresh);
  tally.new_lines += fresh != 0 ? 1 : 0;
  for (const unsigned burst : sectors_of_burst)
    tally.new_bursts += (fresh & burst) != 0 && (known & burst) == 0 ? 1 : 0;
  if (const unsigned again = visit.sectors & known; again != 0) {
    const std::size_t bucket = std::bit_width(lines_visited_since(line.time) / 2);
    tally.reuse[std::min(bucket, reuse_buckets - 1)] += std::popcount(again);
  }
  move_to_front(line);
  (loads ? line.read : line.written) |= visit.sectors;
  if (fresh != 0) line.fetched_at = step;
  return line.fetched_at == step;
}

std::uint32_t ReuseTrace::lines_visited_since(std::uint32_t time) const {
  std::uint32_t count = 0;
  std::size_t now = last_visits_.size() - 1;
  for (std::size_t then = time; now != then;) {
    if (now > then) {
      count += last_visits_[now];
      now -= lowest_bit(now);
    } else {
      count -= last_visits_[then];
      then -= lowest_bit(then);
    }
  }
  return count;
}

void ReuseTrace::move_to_front(CacheLine& line) {
  const std::size_t now = last_visits_.size();
  for (std::size_t node = line.time; node != 0 && node < now; node += lowest_bit(node)) --last_visits_[node];
  std::uint32_t sum = 1;
  for (std::size_t child = 1; child < lowest_bit(now); child *= 2) sum += last_visits_[now - child];
  last_visits_.push_back(sum);
  line.time = static_cast<std::uint32_t>(now);
}

std::vector<std::vector<std::uint32_t>> ReuseTrace::bursts(std::size_t arrays) const {
  std::vector<std::vector<std::uint32_t>> touched(arrays);
  for (const auto& [key, line] : lines_) {
    for (unsigned half = 0; half < sectors_of_burst.size(); ++half) {
      if (((line.read | line.written) & sectors_of_burst[half]) != 0)
        touched[key >> 32].push_back(2 * static_cast<std::uint32_t>(key) + half);
    }
  }
  for (std::vector<std::uint32_t>& numbers : touched) std::ranges::sort(numbers);
  return touched;
}

}  // namespace warpgrade::sim
