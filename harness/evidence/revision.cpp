#include "evidence/revision.hpp"

#include <algorithm>

#include "system/text/strings.hpp"

namespace warpgrade {

std::vector<std::string> counted_names(const std::set<Counter>& uncounted) {
  std::vector<std::string> names;
  for (const Counter counter : all_counters) {
    if (!uncounted.contains(counter)) names.emplace_back(name_of(counter));
  }
  return names;
}

std::set<Counter> uncounted_by(const std::vector<std::string>& counted) {
  std::set<Counter> uncounted;
  for (const Counter counter : all_counters) {
    if (std::ranges::count(counted, name_of(counter)) == 0) uncounted.insert(counter);
  }
  return uncounted;
}

std::vector<std::string> counted_in_format_1() {
  return split(
      "instructions active_lanes divergent_branches global_load_requests global_load_bytes "
      "global_load_sectors global_store_requests global_store_bytes global_store_sectors "
      "shared_load_requests shared_load_bytes shared_store_requests shared_store_bytes "
      "shared_bank_conflicts shared_exchanged_bytes dynamic_shared_load_bytes dynamic_shared_store_bytes "
      "local_load_bytes local_store_bytes constant_load_bytes texture_fetches global_atomics "
      "shared_atomics shuffles barriers launches blocks threads max_grid_blocks max_block_threads "
      "grid_dimensions block_dimensions static_shared_bytes dynamic_shared_bytes "
      "busiest_thread_instructions busiest_block_load_bytes serial_shared_loads registers spill_bytes "
      "occupancy bytes_to_device bytes_to_host bytes_within_device streams kernel_time "
      "overlapped_kernel_time makespan serial_time",
      ' ');
}

}  // namespace warpgrade
