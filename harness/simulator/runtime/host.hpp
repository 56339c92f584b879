// The simulator's side of the channel: the program's memory, pages, output and functions.
#pragma once

#include <driver_types.h>

#include <functional>

#include "protocol/channel.hpp"
#include "simulator/memory/memory.hpp"

namespace warpgrade::sim {

// The program has ended, or has stopped making sense.
struct HostGone {};

// Thrown by a runtime call that fails as it would on a GPU.
struct ApiError {
  cudaError_t code;
  std::string why;
  std::string hint;
  FindingKind kind = FindingKind::api_error;
};

// An argument that points into the program's memory.
template <typename T>
struct HostPointer {
  Word address = 0;
};

class Host {
 public:
  Host(int socket, Memory& memory) : socket_(socket), memory_(memory) {}

  Request receive() const;
  void finish(Word value) const;
  int socket() const { return socket_; }

  void read(Word address, std::span<std::byte> bytes);
  void write(Word address, std::span<const std::byte> bytes);
  std::string read_string(Word address);
  void protect(Word address, std::size_t size, int protection) const;
  void print(int descriptor, std::string_view text) const;
  void call(Word function, const std::array<Word, 3>& arguments);

  // Never faults, wherever the address points. The location is that of the block's allocation.
  std::pair<AddressFacts, LocationId> inspect(Word address) const;

  template <typename T>
  T get(HostPointer<T> pointer) {
    T value;
    read(not_null(pointer.address), std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  template <typename T>
  void put(HostPointer<T> pointer, const std::type_identity_t<T>& value) {
    write(not_null(pointer.address), std::as_bytes(std::span(&value, 1)));
  }

  static Word not_null(Word address);

  // Serves what the program asks while it is carrying out an order.
  std::function<void(const Request&)> on_interruption;
  // The source line of a request's frames.
  std::function<LocationId(const Request&)> locate;

 private:
  void order(const Order& order, std::span<const std::byte> payload = {}) const;
  Request await_answer() const;
  // The bytes, if the simulator can reach them itself.
  std::byte* directly(Word address, std::size_t size);

  int socket_;
  Memory& memory_;
};

}  // namespace warpgrade::sim
