#include "simulator/runtime/host_guards.hpp"

#include <sys/mman.h>

#include <algorithm>

#include <fmt/format.h>

#include "simulator/checkers/footprints.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::uint8_t open_page = PROT_READ | PROT_WRITE;
// Stepping is slow, so a page on which the host keeps to its own bytes this often is left open.
constexpr unsigned most_harmless_faults = 200;

void restrict_pages(std::vector<std::uint8_t>& pages, const Footprint::Range& range,
                    std::uint8_t protection) {
  if (range.empty()) return;
  for (std::size_t page = range.begin / page_size(); page * page_size() < range.end; ++page)
    pages[page] &= protection;
}

}  // namespace

bool HostGuards::is_awaited(const Operation& operation) const {
  return operation.precedes(queue_.host_clock()) || operation.precedes(queue_.informed_clock());
}

void HostGuards::add(const Work& work, const Footprints& footprints) {
  for (const auto& [region, footprint] : footprints) {
    if (!region->is_mapped() || !device_.job.checks_races) continue;
    Guarded& guarded = guarded_[region];
    guarded.protection.resize(region->size / page_size() + 1, open_page);
    guarded.work.push_back({work.operation, work.after.clock, footprint});
    guarded.changed = true;
  }
}

// A page that work in flight reads stays readable; one that it writes is closed. Only runs of pages whose
// protection changes are sent, as each costs the program a system call.
void HostGuards::protect(const Region& region, Guarded& guarded) {
  std::vector<std::uint8_t> wanted(guarded.protection.size(), open_page);
  for (const InFlight& work : guarded.work) {
    restrict_pages(wanted, work.footprint.read, PROT_READ);
    restrict_pages(wanted, work.footprint.written, PROT_NONE);
  }
  for (const auto& [page, faults] : guarded.harmless_faults) {
    if (faults > most_harmless_faults) wanted[page] = open_page;
  }
  for (std::size_t first = 0, end = 0; first < wanted.size(); first = end) {
    end = first + 1;
    if (wanted[first] == guarded.protection[first]) continue;
    while (end < wanted.size() && wanted[end] == wanted[first] && wanted[end] != guarded.protection[end])
      ++end;
    host_.protect(region.base + first * page_size(), (end - first) * page_size(), wanted[first]);
  }
  guarded.protection = std::move(wanted);
}

void HostGuards::update() {
  for (auto entry = guarded_.begin(); entry != guarded_.end();) {
    Guarded& guarded = entry->second;
    const auto is_over = [&](const InFlight& work) { return is_awaited(*work.operation); };
    const bool changed = std::erase_if(guarded.work, is_over) > 0 || guarded.changed;
    if (changed && !entry->first->freed) protect(*entry->first, guarded);
    guarded.changed = false;
    entry = guarded.work.empty() ? guarded_.erase(entry) : std::next(entry);
  }
}

void HostGuards::stop_at_bad_address(const Region& region, const HostAccess& access) {
  Finding finding{FindingKind::host_access};
  device_.locations.place(finding, access.location);
  const std::string element =
      name_element(finding, region, static_cast<std::int64_t>(access.address - region.base), 0);
  const char* verb = access.writes ? "writes" : "reads";
  if (!region.is_mapped()) {
    finding.message = fmt::format("host code {} {}, which is in device memory", verb, element);
    finding.hint =
        "The host cannot use a device pointer itself. Copy the data with cudaMemcpy, or work on it in a "
        "kernel.";
  } else {
    finding.kind = region.freed ? FindingKind::use_after_free : FindingKind::out_of_bounds;
    finding.message =
        fmt::format("host code {} {}, {}", verb, element,
                    region.freed ? "after it was freed" : "but it has " + count_of(region.size, "byte"));
    finding.hint =
        region.freed ? "Free it after its last use." : "Check the index and the allocation's size.";
  }
  device_.locations.relate(finding, region.freed ? region.freed_at : region.allocated_at,
                           region.freed ? "freed here" : "allocated here");
  device_.log.stop(std::move(finding));
}

void HostGuards::report_conflict(const Region& region, const HostAccess& access, const PageUse& earlier) {
  const Operation& operation = *earlier.operation;
  device_.log.report({FindingKind::unsynchronized, operation.issued_at, access.location}, [&] {
    Finding finding{FindingKind::unsynchronized, "",
                    "The call returns before the work is done. Wait for it first, with "
                    "cudaStreamSynchronize, cudaEventSynchronize or cudaDeviceSynchronize."};
    device_.locations.place(finding, operation.issued_at);
    const std::string element =
        name_element(finding, region, static_cast<std::int64_t>(access.address - region.base), 0);
    const char* verb = access.writes ? "writes" : "reads";
    finding.message =
        fmt::format("the host {} {} without waiting for {}, which {} it", verb, element,
                    operation_and_stream_text(operation), earlier.site.writes ? "writes" : "reads");
    device_.locations.relate(finding, access.location, fmt::format("the host {} it here", verb));
    if (operation.is_kernel())
      device_.locations.relate(finding, earlier.site.location, "the kernel uses it here");
    return finding;
  });
}

FaultVerdict HostGuards::judge(Region& region, const HostAccess& access) {
  const std::size_t offset = access.address - region.base;
  if (!region.is_mapped() || region.freed || offset >= round_up(region.size, page_size()))
    stop_at_bad_address(region, access);
  const auto entry = guarded_.find(&region);
  if (entry == guarded_.end()) return FaultVerdict::retry;  // another thread's wait has opened it meanwhile
  Guarded& guarded = entry->second;

  const auto uses = device_.state.get<FootprintTable>().uses_of(region, offset / ByteSet::page_bytes);
  for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
    // The host is meant to overwrite a flag that a kernel polls.
    const bool conflicts = use->site.writes || (access.writes && use->site.strength == Strength::plain);
    if (!conflicts || !use->bytes.contains(offset % ByteSet::page_bytes)) continue;
    const Operation* operation = use->operation;
    const auto work = std::ranges::find(guarded.work, operation, &InFlight::operation);
    if (is_awaited(*operation) || work == guarded.work.end()) continue;
    if (operation->signals_host) {
      // The host polls for the kernel's signal, which is a way of waiting.
      queue_.join_host(VectorClock(work->clock));
    } else {
      report_conflict(region, access, *use);
      guarded.work.erase(work);
    }
    guarded.changed = true;
    return FaultVerdict::retry;
  }
  const std::size_t page = offset / page_size();
  if (++guarded.harmless_faults[page] <= most_harmless_faults && guarded.protection[page] != open_page) {
    return guarded.protection[page] == PROT_READ ? FaultVerdict::step_then_read_only
                                                 : FaultVerdict::step_then_close;
  }
  guarded.changed = true;
  return FaultVerdict::retry;
}

void HostGuards::require_arrived(const Region& region) {
  for (const auto& [guarded_region, guarded] : guarded_) {
    if (guarded_region != &region) continue;
    for (const InFlight& work : guarded.work) {
      const Operation& operation = *work.operation;
      if (work.footprint.written.empty() || is_awaited(operation)) continue;
      device_.log.report({FindingKind::unsynchronized, operation.issued_at}, [&] {
        Finding finding{FindingKind::unsynchronized, "",
                        "Wait for every stream before returning. Destroying a stream does not wait for it."};
        device_.locations.place(finding, operation.issued_at);
        const std::string element =
            name_element(finding, region, static_cast<std::int64_t>(work.footprint.written.begin), 0);
        finding.message = fmt::format("the function returns without waiting for {}, which writes {} onwards",
                                      operation_and_stream_text(operation), element);
        return finding;
      });
    }
  }
}

}  // namespace warpgrade::sim
