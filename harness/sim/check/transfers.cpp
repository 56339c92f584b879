#include "sim/check/transfers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/check/race_reports.hpp"

namespace warpgrade::sim {
namespace {

struct Touch {
  const Transfer& transfer;
  const Region& region;
  bool writes;

  void judge(std::size_t word, Stamp current, Stamp earlier) const {
    if (earlier.time() < transfer.horizon || (earlier.bytes() & current.bytes()) == 0) return;
    Device& device = transfer.device;
    const Operation& other = *device.history.slice_at(earlier.time()).operation;
    if (other.precedes(transfer.clock)) return;
    const Operation& own = transfer.operation;
    device.log.report({Kind::stream_race, own.issued_at, earlier.location()}, [&] {
      Finding finding{Kind::stream_race, "", std::string(stream_race_hint)};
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
  if (awaited && (horizon > device.history.now() || !region.has_cells())) return;
  if (!awaited && region.is_mapped())
    (writes ? footprints[&region].written : footprints[&region].read).add(offset, size);
  const Touch access{*this, region, writes};
  const Stamp common = Stamp::of(device.history.now(), operation.issued_at, Strength::plain, writes);
  Cell* cells = region.cells();
  const std::size_t end = offset + size;
  for (std::size_t word = offset / 4; word * 4 < end; ++word) {
    const Word bytes =
        low_bits(std::min<std::size_t>(end - word * 4, 4)) & ~low_bits(word * 4 < offset ? offset % 4 : 0);
    const Stamp current = common.with(0, bytes);
    Cell& cell = cells[word];
    access.judge(word, current, cell.write);
    if (writes) {
      access.judge(word, current, cell.last_read);
      access.judge(word, current, cell.distant_read);
      cell.write = current;
    } else {
      if (cell.distant_read.time() < horizon) cell.distant_read = cell.last_read;
      cell.last_read = current;
    }
  }
}

}  // namespace warpgrade::sim
