#include "output/pages/costs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {

std::vector<PageView> cost_rows(const Counters& own, const Counters& reference) {
  using enum Counter;
  std::vector<PageView> rows;
  for (const Counter counter :
       {instructions, busiest_thread_instructions, global_load_bytes, global_load_sectors, global_store_bytes,
        global_store_sectors, shared_load_bytes, shared_bank_conflicts, global_atomics, shared_atomics,
        barriers, divergent_branches, launches, bytes_to_device, bytes_to_host}) {
    const double most = std::max(own[counter], reference[counter]);
    if (most == 0) continue;
    rows.push_back(
        {{{"counter", replace_all(std::string(name_of(counter)), "_", " ")},
          {"own", compact_number(own[counter])},
          {"reference", compact_number(reference[counter])},
          {"own_bar", percent(own[counter], most)},
          {"reference_bar", percent(reference[counter], most)},
          {"ratio",
           reference[counter] > 0 ? short_number(own[counter] / reference[counter]) + "\u00d7" : ""}}});
  }
  return rows;
}

std::string cost_of_line(const Counters& counters) {
  using enum Counter;
  std::vector<std::string> parts;
  for (const auto& [value, unit] : {std::pair(counters[instructions], "instr."),
                                    {counters[global_load_bytes] + counters[global_store_bytes], "global B"},
                                    {counters[shared_load_bytes] + counters[shared_store_bytes], "shared B"},
                                    {counters[shared_bank_conflicts], "conflicts"},
                                    {counters[global_atomics] + counters[shared_atomics], "atomics"}}) {
    if (value > 0)
      parts.push_back(fmt::format("{}\u00a0{}", compact_number(value), replace_all(unit, " ", "\u00a0")));
  }
  return fmt::format("{}", fmt::join(parts, " \u00b7 "));
}

}  // namespace warpgrade
