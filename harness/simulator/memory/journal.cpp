#include "simulator/memory/journal.hpp"

#include <cstring>
#include <thread>

#include "simulator/memory/region.hpp"

namespace warpgrade::sim {

Journal::Journal(Region& region)
    : region_(region),
      stamps_(region.size / page_bytes),
      uses_((region.size + page_bytes) / warp_size),
      old_data_(region.size),
      old_entries_(region.size / 4) {}

void Journal::begin(unsigned cell_shift) {
  chunk_shift_ = cell_shift + std::countr_zero(warp_size);
  stamp_ += static_cast<unsigned>(Page::states);
}

void Journal::open_page(std::size_t page) {
  const std::atomic_ref stamp(stamps_.get()[page]);
  std::uint32_t seen = stamp.load();
  if (seen >= stamp_ || !stamp.compare_exchange_strong(seen, stamp_)) {
    while (stamp.load() == stamp_) std::this_thread::yield();
    return;
  }
  const std::size_t chunks = page_bytes >> chunk_shift_;
  std::fill_n(uses_.get() + page * chunks, chunks, 0);
  stamp.store(stamp_ + static_cast<unsigned>(save(page)), std::memory_order_release);
}

Journal::Page Journal::save(std::size_t page) {
  static constexpr std::array<Validity::Entry, page_bytes / 4> unwritten{};
  const std::size_t offset = page * page_bytes;
  const std::size_t bytes = std::min(page_bytes, region_.size - offset);
  const std::size_t words = (bytes + 3) / 4;
  const Validity::Entry* entries = region_.validity.entries() + offset / 4;
  const bool defined = offset + bytes <= region_.validity.defined_prefix();
  // Unwritten bytes are zeros, but where the host can write them unseen.
  if (!defined && !region_.is_mapped() && std::memcmp(entries, unwritten.data(), words) == 0)
    return Page::blank;
  std::memcpy(old_data_.get() + offset, region_.data + offset, bytes);
  if (defined) return Page::defined;
  std::memcpy(old_entries_.get() + offset / 4, entries, words);
  return Page::mixed;
}

bool Journal::enter(std::uint32_t chunk, Mask read, Mask written) {
  const std::uint64_t own = std::uint64_t{written} << warp_size | read;
  const std::uint64_t others = std::atomic_ref(uses_.get()[chunk]).fetch_or(own, std::memory_order_relaxed);
  return (((others >> warp_size) & (read | written)) | (others & written)) == 0;
}

// A kernel changes the validity only of what it writes, so the whole word's may go back.
void Journal::restore(std::size_t offset, Page saved) {
  const std::size_t bytes = std::min((std::size_t{1} << chunk_shift_) / warp_size, region_.size - offset);
  Validity::Entry& entry = region_.validity.entries()[offset / 4];
  if (saved == Page::blank) {
    std::memset(region_.data + offset, 0, bytes);
    entry = 0;
    return;
  }
  std::memcpy(region_.data + offset, old_data_.get() + offset, bytes);
  if (saved == Page::mixed) entry = old_entries_.get()[offset / 4];
}

void Journal::undo() {
  const std::size_t chunks = page_bytes >> chunk_shift_;
  for (std::size_t page = 0; page * page_bytes < region_.size; ++page) {
    if (stamps_.get()[page] <= stamp_) continue;
    const auto saved = static_cast<Page>(stamps_.get()[page] - stamp_);
    for (std::size_t chunk = page * chunks; chunk < (page + 1) * chunks; ++chunk) {
      for (const unsigned cell : EachLane(static_cast<Mask>(uses_.get()[chunk] >> warp_size)))
        restore(((chunk * warp_size + cell) << chunk_shift_) / warp_size, saved);
    }
  }
}

}  // namespace warpgrade::sim
