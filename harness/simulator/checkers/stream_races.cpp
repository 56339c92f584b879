// stream-race: two operations use the same bytes, one of them writes, and nothing orders the two.
// An operation's footprint is compared with those before it when it ends. A kernel in the default stream of a
// program that has no other needs none, except in memory that the host can reach.
#include <algorithm>
#include <cstring>
#include <utility>

#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/stream_race_reports.hpp"
#include "simulator/machine/family.hpp"
#include "simulator/machine/transfer.hpp"

namespace warpgrade::sim {
namespace {

struct StreamWatch {
  bool hears_accesses = false;
};

struct SiteKey {
  Word base;  // of the region, so that the order is the same in every run
  UseSite site;

  auto operator<=>(const SiteKey&) const = default;
};

struct SiteBytes {
  const Region* region = nullptr;
  std::size_t first_page = 0;
  std::vector<ByteSet> pages;

  ByteSet& at(std::size_t page) {
    if (page - first_page >= pages.size()) reach(page);
    return pages[page - first_page];
  }
  void add(std::size_t begin, std::size_t end) {
    for_each_page(begin, end,
                  [&](std::size_t page, unsigned first, unsigned last) { at(page).add(first, last); });
  }

  void reach(std::size_t page) {
    if (pages.empty()) first_page = page;
    if (page >= first_page) return pages.resize(page - first_page + 1);
    // It doubles, in case the pages come in falling order.
    const std::size_t added = std::min(first_page, std::max(first_page - page, pages.size()));
    pages.resize(pages.size() + added);
    std::rotate(pages.begin(), pages.end() - static_cast<std::ptrdiff_t>(added), pages.end());
    first_page -= added;
  }
};

// What a worker's blocks have used, and in the end all of a launch's.
struct GatheredFootprint {
  std::map<SiteKey, SiteBytes> sites;
  std::array<std::pair<const SiteKey, SiteBytes>*, 64> recent{};  // by instruction

  SiteBytes& of(const Access& access, const UseSite& site) {
    auto*& entry = recent[access.instruction.number % recent.size()];
    const SiteKey key{access.region->base, site};
    if (entry == nullptr || entry->first != key)
      entry = &*sites.try_emplace(key, SiteBytes{access.region}).first;
    return entry->second;
  }
};

// What the blocks of a launch read of the checker's state.
struct FootprintPlan {
  bool covers_device_memory = false;
  const FootprintTable* table = nullptr;
};

bool may_race_in_streams(Device& device, const Operation& operation) {
  bool& has_concurrent_work = device.state.get<FootprintTable>().has_concurrent_work;
  has_concurrent_work |= operation.stream != 0 || !operation.runs_in.empty();
  return has_concurrent_work || device.job.may_make_non_blocking_streams;
}

// Atomics and polls are meant to meet each other, and volatile accesses to meet those.
bool sites_conflict(const UseSite& first, const UseSite& second) {
  if (!first.writes && !second.writes) return false;
  if (first.strength == Strength::plain || second.strength == Strength::plain) return true;
  return first.strength == Strength::marked_volatile && second.strength == Strength::marked_volatile;
}

void judge_page_use(Device& device, const Region& region, std::size_t page, const PageUse& use,
                    const VectorClock& clock) {
  for (const PageUse& earlier : device.state.get<FootprintTable>().uses_of(region, page)) {
    if (!sites_conflict(use.site, earlier.site)) continue;
    const std::optional<unsigned> byte = use.bytes.first_in_common(earlier.bytes);
    if (!byte || earlier.precedes(*use.operation, clock)) continue;
    report_stream_race(device, region, page * ByteSet::page_bytes + *byte, use, earlier);
  }
}

void check_transfer_footprint(const TransferAccess& event) {
  const Transfer& transfer = event.transfer;
  const Region& region = event.region;
  Device& device = transfer.device;
  if (!device.job.checks_races) return;
  FootprintTable& table = device.state.get<FootprintTable>();
  const bool may_race = may_race_in_streams(device, transfer.operation) || region.is_mapped();
  const bool is_kept = may_race && !transfer.awaited;
  if (!is_kept && !table.has_uses(region)) return;
  for_each_page(event.offset, event.offset + event.size, [&](std::size_t page, unsigned begin, unsigned end) {
    PageUse use{&transfer.operation, {event.writes, transfer.operation.issued_at}};
    use.bytes.add(begin, end);
    judge_page_use(device, region, page, use, transfer.clock);
    table.supersede(region, page, use, transfer.clock);
    if (is_kept) table.add(region, page, std::move(use));
  });
}

// The lanes that store what their bytes hold already. That matters only beside an unordered write.
Mask lanes_keeping_value(const Access& access, const FootprintTable& table) {
  const Instruction& store = access.instruction;
  if (store.role != Role::store || store.count > 4) return 0;
  const auto is_rival = [&](const PageUse& use) {
    return use.site.writes && !use.precedes(access.warp.launch.operation, access.warp.launch.clock);
  };
  const auto is_contested = [&](std::size_t offset) {
    return std::ranges::any_of(table.uses_of(*access.region, offset / ByteSet::page_bytes), is_rival);
  };
  const bool is_one_page = (access.span.lowest ^ access.span.highest) < ByteSet::page_bytes;
  if (is_one_page && !is_contested(access.span.lowest)) return 0;
  Mask keeping = access.lanes;
  const std::size_t bytes = store.type_bytes;
  for (unsigned index = 0; index < store.count; ++index) {
    if (store.in[1 + index] == no_register || bytes * store.count != access.width) return 0;
    const Lanes& values = access.warp[store.in[1 + index]];
    for (const unsigned lane : EachLane(keeping)) {
      const std::byte* held = access.region->data + access.offsets[lane] + index * bytes;
      if (std::memcmp(held, &values[lane], std::min(bytes, sizeof(Word))) != 0) keeping &= ~lane_bit(lane);
    }
  }
  return keeping;
}

void gather_lanes(const Access& access, Mask lanes, bool keep_value) {
  if (lanes == 0) return;
  const Instruction& at = access.instruction;
  const ChildrenIssued* children = access.warp.launch.state.find<ChildrenIssued>();
  SiteBytes& bytes = access.warp.block.worker.state.get<GatheredFootprint>().of(
      access, {access.writes(), at.location, at.strength, keep_value, at.type_bytes,
               children != nullptr ? children->count : 0});
  if (lanes == access.lanes && access.pattern != Pattern::scattered)
    return bytes.add(access.span.lowest, access.span.highest + std::size_t{access.width});
  std::size_t begin = access.offsets[first_lane(lanes)];
  std::size_t end = begin;
  for (const unsigned lane : EachLane(lanes)) {
    const std::size_t offset = access.offsets[lane];
    if (offset < begin || offset > end) {
      bytes.add(begin, end);
      begin = end = offset;
    }
    end = std::max(end, offset + access.width);
  }
  bytes.add(begin, end);
}

void gather_access(const Access& access) {
  const Region& region = *access.region;
  if (!region.is_global()) return;
  const FootprintPlan* plan = access.warp.launch.state.find<FootprintPlan>();
  if (plan == nullptr || !(plan->covers_device_memory || region.is_mapped())) return;
  const Mask keeping = plan->covers_device_memory ? lanes_keeping_value(access, *plan->table) : 0;
  gather_lanes(access, access.lanes & ~keeping, false);
  gather_lanes(access, keeping, true);
}

void plan_footprint(const LaunchStart& event) {
  Device& device = event.launch.device;
  const bool may_race = may_race_in_streams(device, event.launch.operation);
  if (!device.job.checks_races || !(may_race || device.memory.has_had_mapped_regions())) return;
  event.launch.state.get<FootprintPlan>() = {may_race, &device.state.get<FootprintTable>()};
  // Most programs never get here, and so pay nothing for an access.
  if (!std::exchange(device.state.get<StreamWatch>().hears_accesses, true))
    device.observers.subscribe(gather_access);
}

void merge_footprint(const WorkerEnd& event) {
  if (event.worker.state.find<GatheredFootprint>() == nullptr) return;
  GatheredFootprint own = std::exchange(event.worker.state.get<GatheredFootprint>(), {});
  auto& all = event.worker.launch.state.get<GatheredFootprint>().sites;
  all.merge(own.sites);
  for (const auto& [key, bytes] : own.sites) {
    SiteBytes& merged = all[key];
    for (std::size_t index = 0; index < bytes.pages.size(); ++index)
      merged.at(bytes.first_page + index).add(bytes.pages[index]);
  }
}

void check_launch_footprint(const LaunchEnd& event) {
  Launch& launch = event.launch;
  if (launch.state.find<GatheredFootprint>() == nullptr) return;
  struct Placed {
    const Region* region;
    std::size_t page;
    PageUse use;
  };
  std::vector<Placed> uses;
  GatheredFootprint gathered = std::exchange(launch.state.get<GatheredFootprint>(), {});
  for (auto& [key, bytes] : gathered.sites) {
    for (std::size_t page = bytes.first_page; page < bytes.first_page + bytes.pages.size(); ++page) {
      if (bytes.at(page).empty()) continue;
      uses.push_back({bytes.region, page, {&launch.operation, key.site, std::move(bytes.at(page))}});
      judge_page_use(launch.device, *bytes.region, page, uses.back().use, launch.clock);
    }
  }
  FootprintTable& table = launch.device.state.get<FootprintTable>();
  for (Placed& placed : uses) {
    table.supersede(*placed.region, placed.page, placed.use, launch.clock);
    table.add(*placed.region, placed.page, std::move(placed.use));
  }
}

}  // namespace

void subscribe_stream_races(Observers& observers) {
  observers.subscribe(check_transfer_footprint);
  observers.subscribe(plan_footprint);
  observers.subscribe(merge_footprint);
  observers.subscribe(check_launch_footprint);
}

}  // namespace warpgrade::sim
