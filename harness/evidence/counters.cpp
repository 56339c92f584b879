#include "evidence/counters.hpp"

#include <algorithm>

namespace warpgrade {
namespace {

enum class Fold : std::uint8_t { sum, max, min };

struct CounterInfo {
  std::string_view name;
  Fold fold;
};

constexpr std::array counter_table = {
#define COUNTER(name, fold) CounterInfo{#name, Fold::fold},
#include "evidence/counter_list.inc"
#undef COUNTER
};

}  // namespace

std::string_view name_of(Counter counter) {
  return counter_table.at(static_cast<std::size_t>(counter)).name;
}

std::optional<Counter> counter_named(std::string_view name) {
  const auto* found = std::ranges::find(counter_table, name, &CounterInfo::name);
  if (found == counter_table.end()) return std::nullopt;
  return static_cast<Counter>(found - counter_table.begin());
}

void Counters::record(Counter counter, double value) {
  if (value == 0) return;
  double& held = (*this)[counter];
  switch (counter_table[static_cast<std::size_t>(counter)].fold) {
    case Fold::sum: held += value; break;
    case Fold::max: held = std::max(held, value); break;
    case Fold::min: held = held == 0 ? value : std::min(held, value); break;
  }
}

void Counters::merge(const Counters& other) {
  for (const Counter counter : all_counters) record(counter, other[counter]);
}

}  // namespace warpgrade
