#include "simulator/parallel/watches.hpp"

namespace warpgrade::sim {
namespace {

unsigned cell_shift_for(const Access& access) {
  return std::min(std::countr_zero(access.width), 2);
}

}  // namespace

// No thread uses the region before this has returned.
const Watch& Watches::add(Watch watch) {
  Region& region = watch.region;
  if (const auto known = known_written_.find(&region); known != known_written_.end()) {
    watch.use = RegionUse::written;
    watch.cell_shift = std::min(watch.cell_shift, known->second);
  }
  region.validity.extend_defined_prefix();
  if (watch.use != RegionUse::read) {
    if (!region.journal) region.journal = std::make_unique<Journal>(region);
    region.journal->begin(watch.cell_shift);
  }
  return watches_.emplace(&region, watch).first->second;
}

const Watch& Watches::of(const Access& access) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = watches_.find(access.region); known != watches_.end()) return known->second;
  Watch watch{*access.region, access.writes() ? RegionUse::written : RegionUse::read, cell_shift_for(access),
              &access.instruction};
  if (access.instruction.role == Role::atomic) watch.use = RegionUse::reduced;
  if (const auto hint = hints_.find(&access.instruction); hint != hints_.end()) {
    watch.use = RegionUse::written;
    watch.cell_shift = std::min(watch.cell_shift, hint->second);
  }
  return add(watch);
}

void Watches::read_unobserved(Region& region) {
  const std::scoped_lock lock(mutex_);
  const auto known = watches_.find(&region);
  const Watch& watch = known != watches_.end() ? known->second : add({region});
  if (watch.use != RegionUse::read) throw OrderRequired{};
}

void Watches::tighten(const Watch& watch, const Access& access) {
  const std::scoped_lock lock(mutex_);
  unsigned& shift = known_written_.try_emplace(&watch.region, watch.cell_shift).first->second;
  shift = std::min(shift, cell_shift_for(access));
  if (watch.first_by != nullptr) hints_[watch.first_by] = shift;
  throw CloserWatchRequired{};
}

void Watches::undo() {
  for (const auto& [region, watch] : watches_) {
    if (watch.use == RegionUse::read) continue;
    watch.region.journal->undo();
    watch.region.journal.reset();
  }
  watches_.clear();
}

}  // namespace warpgrade::sim
