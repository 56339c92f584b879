// Mapped memory with one owner.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

namespace warpgrade {

class Mapping {
 public:
  Mapping() = default;
  // Zeros of this process's own, in large pages where the system has them.
  explicit Mapping(std::size_t size);
  // A shared, writable view of part of a file.
  Mapping(int descriptor, std::size_t size, std::size_t offset = 0);
  Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping();

  std::span<std::byte> bytes() const { return bytes_; }
  std::byte* data() const { return bytes_.data(); }
  std::string_view text() const { return {reinterpret_cast<const char*>(data()), bytes_.size()}; }
  // Has the pages ready for use, where the system can do that at once. `start` is that of a page.
  void populate(std::size_t start, std::size_t length) const;

 private:
  std::span<std::byte> bytes_;
};

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

std::size_t page_size();

}  // namespace warpgrade
