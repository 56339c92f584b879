// File descriptors with one owner, and whole reads and writes on them.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

namespace warpgrade {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  void close();

 private:
  int number_ = -1;
};

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;
};

// All of these are closed on exec.
Pipe make_pipe();
std::pair<Descriptor, Descriptor> make_socket_pair();
// An unnamed file in memory that can neither grow nor shrink.
Descriptor make_memory_file(std::size_t size);
// The same, holding `content`, with the file position at its start.
Descriptor make_memory_file(std::string_view content);

// Both return false if the other side is gone before all bytes have moved.
bool read_exactly(int descriptor, void* data, std::size_t size);
bool write_exactly(int descriptor, const void* data, std::size_t size);

// Whether there is something to read, or the other side is gone, within the time.
bool wait_readable(int descriptor, double seconds);

}  // namespace warpgrade
