// What blocks that run at once have done to a region: enough to see that two of them have used the same
// bytes, and to undo their writes. It works in cells, of the size of the narrowest access up to a word, and
// in chunks of 32 cells. Pages are prepared when they are first used, so a launch pays only for those.
#pragma once

#include "simulator/machine/lanes.hpp"
#include "simulator/memory/validity.hpp"

namespace warpgrade::sim {

struct Region;

class Journal {
 public:
  explicit Journal(Region& region);

  // Forgets all. A cell has 2^cell_shift bytes. No other call may overlap this one, or undo().
  void begin(unsigned cell_shift);
  // Call before any use of the chunk.
  void open(std::uint32_t chunk) {
    const std::size_t page = (std::size_t{chunk} << chunk_shift_) / page_bytes;
    if (std::atomic_ref(stamps_.get()[page]).load(std::memory_order_acquire) <= stamp_) open_page(page);
  }
  // Enters all that one block has done to a chunk. False if that conflicts with what another has.
  bool enter(std::uint32_t chunk, Mask read, Mask written);
  // The same for writes to a region that only one thread at a time uses.
  void enter_alone(std::uint32_t chunk, Mask written) {
    uses_.get()[chunk] |= std::uint64_t{written} << warp_size;
  }
  // Gives the cells that were entered as written their old contents. It leaves the others alone, as the host
  // may be using them.
  void undo();

 private:
  static constexpr std::size_t page_bytes = 1024;

  // A page's stamp is `stamp_` plus one of these. An older stamp means that it is not open.
  enum class Page : std::uint8_t { opening, blank, defined, mixed, states };

  void open_page(std::size_t page);
  Page save(std::size_t page);
  void restore(std::size_t offset, Page saved);

  Region& region_;
  unsigned chunk_shift_ = 0;
  std::uint32_t stamp_ = 0;
  Zeroed<std::uint32_t> stamps_;
  Zeroed<std::uint64_t> uses_;  // for each chunk: the cells read, and above them those written
  Zeroed<std::byte> old_data_;
  Zeroed<Validity::Entry> old_entries_;
};

}  // namespace warpgrade::sim
