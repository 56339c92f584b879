#include "simulator/parallel/block_uses.hpp"

#include "simulator/machine/block.hpp"

namespace warpgrade::sim {
namespace {

// They take 27 MB. A block that needs more is one of few, and loses little by running in order.
constexpr std::size_t most_chunks = 1 << 18;

}  // namespace

inline BlockUses::Chunk::Chunk(Journal& in, std::uint32_t chunk, std::uint32_t at)
    : journal(&in), number(chunk), slot(at), phase(0), read(0), written(0), owned(0), changed(0), shared(0) {}

// The chunk's slot, or the free one that it would get.
LANE_INLINE std::uint32_t BlockUses::slot_for(const Journal* journal, std::uint32_t number) const {
  const auto mask = static_cast<std::uint32_t>(table_.size() - 1);
  const Word hash = (reinterpret_cast<std::uintptr_t>(journal) * 257 + number) * 0x9E3779B97F4A7C15;
  for (auto slot = static_cast<std::uint32_t>(hash >> 40) & mask;; slot = (slot + 1) & mask) {
    if (table_[slot] == 0) return slot;
    const Chunk& chunk = chunks_[table_[slot] - 1];
    if (chunk.number == number && chunk.journal == journal) return slot;
  }
}

[[gnu::noinline]] void BlockUses::grow() {
  if (chunks_.size() >= most_chunks) throw OrderRequired{};
  table_.assign(table_.size() * 2, 0);
  for (std::uint32_t position = 0; Chunk & chunk : chunks_) {
    chunk.slot = slot_for(chunk.journal, chunk.number);
    table_[chunk.slot] = ++position;
  }
}

LANE_INLINE BlockUses::Chunk& BlockUses::find(Journal& journal, std::uint32_t number) {
  if (chunks_.size() * 4 >= table_.size()) grow();
  const std::uint32_t slot = slot_for(&journal, number);
  if (table_[slot] != 0) return chunks_[table_[slot] - 1];
  journal.open(number);
  Chunk& chunk = chunks_.emplace_back(journal, number, slot);
  table_[slot] = static_cast<std::uint32_t>(chunks_.size());
  return chunk;
}

// For lanes that follow each other, as do their bytes.
LANE_INLINE void BlockUses::add_run(const Access& access, const Watch& watch, unsigned first,
                                    unsigned lanes) {
  const unsigned lane_shift = std::countr_zero(access.width) - watch.cell_shift;  // from a lane to its cells
  const std::size_t begin = access.offsets[first] >> watch.cell_shift;
  const std::size_t end = begin + (lanes << lane_shift);
  const std::uint64_t phase = access.warp.block.phase();
  for (std::size_t start = begin - begin % warp_size; start < end; start += warp_size) {
    Chunk& chunk = find(*watch.region.journal, static_cast<std::uint32_t>(start / warp_size));
    if (std::exchange(chunk.phase, phase) != phase) chunk.owned = chunk.changed = chunk.shared = 0;
    const auto cells = static_cast<Mask>(low_bits(end - start) & ~low_bits(begin - std::min(begin, start)));
    const auto base =
        static_cast<std::uint16_t>(((access.warp.first_thread + first) << lane_shift) + start - begin);
    const auto thread_at = [&](unsigned cell) {
      return static_cast<std::uint16_t>(static_cast<std::uint16_t>(base + cell) >> lane_shift);
    };
    if (const Mask owned = chunk.owned; owned == 0) {
      for (unsigned cell = 0; cell < warp_size; ++cell) chunk.owners[cell] = thread_at(cell);
    } else if (lanes == 1 && lane_shift == 0) {
      std::uint16_t& owner = chunk.owners[begin % warp_size];
      if ((owned & cells) == 0) owner = thread_at(begin % warp_size);
      if (owner != thread_at(begin % warp_size)) chunk.shared |= cells;
    } else {
      chunk.shared |=
          cells & owned & lanes_where([&](unsigned cell) { return chunk.owners[cell] != thread_at(cell); });
      for (unsigned cell = 0; cell < warp_size; ++cell)
        chunk.owners[cell] = (owned & lane_bits[cell]) != 0 ? chunk.owners[cell] : thread_at(cell);
    }
    chunk.owned |= cells;
    if (access.writes()) chunk.changed |= cells;
    if ((chunk.shared & chunk.changed) != 0) throw OrderRequired{};
    (access.writes() ? chunk.written : chunk.read) |= cells;
  }
}

LANE_INLINE void BlockUses::add_lanes(BlockUses& uses, const Access& access, const Watch& watch) {
  Mask continuing = all_lanes << 1;
  Mask starts = 1;
  if (access.pattern != Pattern::contiguous) {
    alignas(64) std::array<std::uint32_t, warp_size> steps{};
    for (unsigned lane = 1; lane < warp_size; ++lane)
      steps[lane] = access.offsets[lane] - access.offsets[lane - 1];
    const Mask paired = access.lanes & (access.lanes << 1);
    const unsigned width = access.width;
    continuing = paired & lanes_where([&](unsigned lane) { return steps[lane] == width; });
    const Mask repeating = paired & lanes_where([&](unsigned lane) { return steps[lane] == 0; });
    // A third thread in one place adds nothing to the second, unless others continue from it.
    starts = access.lanes & ~continuing & ~(repeating & (repeating << 1) & ~(continuing >> 1));
  }
  for (const unsigned first : EachLane(starts))
    uses.add_run(access, watch, first, 1 + std::countr_one(continuing >> first >> 1));
}

void BlockUses::add(const Access& access, const Watch& watch) {
  fastest<add_lanes>()(*this, access, watch);
}

bool BlockUses::hand_over() {
  bool apart = true;
  for (const Chunk& chunk : chunks_) {
    apart &= chunk.journal->enter(chunk.number, chunk.read, chunk.written);
    table_[chunk.slot] = 0;
  }
  chunks_.clear();
  return apart;
}

}  // namespace warpgrade::sim
