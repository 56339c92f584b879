#include "simulator/checkers/transfers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "simulator/checkers/race_reports.hpp"

namespace warpgrade::sim {
namespace {

struct Touch {
  const Transfer& transfer;
  const Region& region;
  bool writes;

  void judge(std::size_t word, AccessRecord current, AccessRecord earlier) const {
    if (earlier.time() >= transfer.horizon && (earlier.bytes() & current.bytes()) != 0)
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

}  // namespace

void Transfer::touch(Region& region, std::size_t offset, std::size_t size, bool writes) {
  if (size == 0 || !device.job.checks_races) return;
  if (awaited && (horizon > device.history.now() || !region.has_stamps())) return;
  if (!awaited && region.is_mapped())
    (writes ? footprints[&region].written : footprints[&region].read).add(offset, size);
  const Touch access{*this, region, writes};
  const AccessRecord common =
      AccessRecord::of(device.history.now(), operation.issued_at, Strength::plain, writes);
  AccessRecords& stamps = region.stamps();
  const bool follows_writes = stamps.latest_write >= horizon;
  const bool follows_reads = stamps.latest_read >= horizon;
  (writes ? stamps.latest_write : stamps.latest_read) = common.time();
  const std::size_t end = offset + size;
  for (std::size_t word = offset / 4; word * 4 < end; ++word) {
    const Word bytes =
        low_bits(std::min<std::size_t>(end - word * 4, 4)) & ~low_bits(word * 4 < offset ? offset % 4 : 0);
    const AccessRecord current = common.with(0, bytes);
    AccessRecord& last_read = stamps.last_reads.get()[word];
    AccessRecord& distant_read = stamps.distant_reads.get()[word];
    if (follows_writes) access.judge(word, current, stamps.writes.get()[word]);
    if (writes && follows_reads) {
      access.judge(word, current, last_read);
      access.judge(word, current, distant_read);
    } else if (follows_reads && last_read.time() >= horizon && distant_read.time() < horizon) {
      distant_read = last_read;
    }
    (writes ? stamps.writes.get()[word] : last_read) = current;
  }
}

}  // namespace warpgrade::sim
