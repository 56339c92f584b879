#include "simulator/checkers/footprints.hpp"

#include "simulator/machine/family.hpp"

namespace warpgrade::sim {

bool PageUse::precedes(const Operation& later, const VectorClock& clock) const {
  return are_of_one_family(*operation, later) ? precedes_in_family(*operation, site.children_issued, later)
                                              : operation->precedes(clock);
}

std::span<const PageUse> FootprintTable::uses_of(const Region& region, std::size_t page) const {
  const auto found = pages_.find(&region);
  if (found == pages_.end() || page >= found->second.size()) return {};
  return found->second[page];
}

void FootprintTable::supersede(const Region& region, std::size_t page, const PageUse& use,
                               const VectorClock& clock) {
  const auto found = pages_.find(&region);
  if (found == pages_.end() || page >= found->second.size()) return;
  const UseSite& site = use.site;
  // A plain write either comes after an earlier use, or has been reported with it.
  const bool replaces_all = site.writes && site.strength == Strength::plain;
  std::vector<PageUse>& uses = found->second[page];
  for (PageUse& earlier : uses) {
    if (earlier.operation == use.operation || !earlier.bytes.first_in_common(use.bytes)) continue;
    const bool is_alike = earlier.site.writes == site.writes && earlier.site.strength == site.strength;
    if (replaces_all || (is_alike && earlier.precedes(*use.operation, clock)))
      earlier.bytes.remove(use.bytes);
  }
  std::erase_if(uses, [](const PageUse& earlier) { return earlier.bytes.empty(); });
}

void FootprintTable::add(const Region& region, std::size_t page, PageUse use) {
  if (pages_.size() >= next_sweep_) {
    std::erase_if(pages_, [](const auto& entry) { return entry.first->freed; });
    next_sweep_ = 2 * pages_.size() + 16;
  }
  auto& pages = pages_[&region];
  if (page >= pages.size()) pages.resize(page + 1);
  std::vector<PageUse>& uses = pages[page];
  // The rows of a copy come one by one.
  if (!uses.empty() && uses.back().operation == use.operation && uses.back().site == use.site)
    return uses.back().bytes.add(use.bytes);
  // Thousands of unordered readers would make every check slow. Forgetting some can only hide a race.
  constexpr std::ptrdiff_t most_uses = 1024;
  if (std::ssize(uses) > most_uses) uses.erase(uses.begin(), uses.begin() + most_uses / 2);
  use.bytes.compact();
  uses.push_back(std::move(use));
}

}  // namespace warpgrade::sim
