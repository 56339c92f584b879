// stream-race, where a copy, a memset or a free is the later side.
#include <algorithm>

#include <fmt/format.h>

#include "simulator/checkers/checkers.hpp"
#include "simulator/checkers/race_reports.hpp"
#include "simulator/machine/transfer.hpp"

namespace warpgrade::sim {
namespace {

// Judges the words of one range.
struct RangeCheck {
  const Transfer& transfer;
  const Region& region;
  bool writes;

  void judge(std::size_t word, AccessRecord current, AccessRecord earlier) const {
    if (earlier.time() >= transfer.device.history.horizon(transfer.clock) &&
        (earlier.bytes() & current.bytes()) != 0)
      look_up(word, earlier);
  }

  [[gnu::noinline]] void look_up(std::size_t word, AccessRecord earlier) const {
    Device& device = transfer.device;
    const Operation& other = *device.history.slice_at(earlier.time()).operation;
    if (other.precedes(transfer.clock)) return;
    const Operation& own = transfer.operation;
    device.log.report({FindingKind::stream_race, own.issued_at, earlier.location()}, [&] {
      Finding finding{FindingKind::stream_race, "", std::string(stream_race_hint)};
      device.locations.place(finding, own.issued_at);
      const std::string element = name_element(finding, region, static_cast<std::int64_t>(4 * word), 0);
      finding.message =
          fmt::format("{} in {} {} {} and {} in {} {} it, with nothing to order the two", own.name,
                      stream_text(own.stream), writes ? "writes" : "reads", element, operation_text(other),
                      stream_text(other.stream), earlier.wrote() ? "writes" : "reads");
      relate_earlier_operation(device, finding, earlier);
      return finding;
    });
  }
};

void check_transfer(const TransferAccess& event) {
  const auto [transfer, region, offset, size, writes] = event;
  Device& device = transfer.device;
  const Time horizon = device.history.horizon(transfer.clock);
  if (!device.job.checks_races) return;
  // With nothing unordered before it and nothing possible after it, it needs neither a check nor records.
  if (transfer.awaited && (horizon > device.history.now() || !region.has_access_records())) return;
  const RangeCheck check{transfer, region, writes};
  const AccessRecord common =
      AccessRecord::of(device.history.now(), transfer.operation.issued_at, Strength::plain, writes);
  AccessRecords& records = region.access_records();
  const bool follows_writes = records.latest_write >= horizon;
  const bool follows_reads = records.latest_read >= horizon;
  (writes ? records.latest_write : records.latest_read) = common.time();
  const std::size_t end = offset + size;
  const auto record_for = [&, start = offset](std::size_t word) {
    return common.with(
        0, low_bits(std::min<std::size_t>(end - word * 4, 4)) & ~low_bits(word * 4 < start ? start % 4 : 0));
  };
  // Mostly all earlier accesses are ordered before it, and only the words at its ends can be partly covered.
  if (!follows_writes && !follows_reads) {
    AccessRecord* own = (writes ? records.writes : records.last_reads).get();
    std::fill(own + offset / 4, own + (end + 3) / 4, common.with(0, 0xF));
    for (const std::size_t word : {offset / 4, (end - 1) / 4}) own[word] = record_for(word);
    return;
  }
  for (std::size_t word = offset / 4; word * 4 < end; ++word) {
    const AccessRecord current = record_for(word);
    AccessRecord& last_read = records.last_reads.get()[word];
    AccessRecord& distant_read = records.distant_reads.get()[word];
    if (follows_writes) check.judge(word, current, records.writes.get()[word]);
    if (writes && follows_reads) {
      check.judge(word, current, last_read);
      check.judge(word, current, distant_read);
    } else if (follows_reads && last_read.time() >= horizon && distant_read.time() < horizon) {
      distant_read = last_read;
    }
    (writes ? records.writes.get()[word] : last_read) = current;
  }
}

}  // namespace

void subscribe_stream_races(Observers& observers) {
  observers.subscribe(check_transfer);
}

}  // namespace warpgrade::sim
