#include "simulator/runtime/host.hpp"

#include <cstring>

#include "system/descriptor.hpp"

namespace warpgrade::sim {

Request Host::receive() const {
  Request request;
  if (!read_exactly(socket_, &request, sizeof request)) throw HostGone{};
  request.name.back() = '\0';
  return request;
}

// A write that fails is noticed at the next read, after any last request that explains it.
void Host::order(const Order& order, std::span<const std::byte> payload) const {
  if (write_exactly(socket_, &order, sizeof order)) write_exactly(socket_, payload.data(), payload.size());
}

Request Host::await_answer() const {
  Request request = receive();
  for (; request.name[0] != '\0'; request = receive()) on_interruption(request);
  return request;
}

std::pair<AddressFacts, LocationId> Host::inspect(Word address) const {
  order({.kind = Order::Kind::inspect, .address = address});
  const Request answer = await_answer();
  return {{answer.words[0], answer.words[1], answer.words[2]}, locate(answer)};
}

void Host::finish(Word value) const {
  order({.kind = Order::Kind::finish, .value = value});
}

Word Host::not_null(Word address) {
  if (address == 0) throw ApiError{cudaErrorInvalidValue, "an argument is a null pointer"};
  return address;
}

std::byte* Host::directly(Word address, std::size_t size) {
  const Region* region = memory_.find(address);
  return region != nullptr && region->is_mapped() && region->holds(address, size)
             ? memory_.mapped_bytes(address)
             : nullptr;
}

void Host::read(Word address, std::span<std::byte> bytes) {
  if (bytes.empty()) return;
  if (const std::byte* source = directly(address, bytes.size())) {
    std::memcpy(bytes.data(), source, bytes.size());
    return;
  }
  order({.kind = Order::Kind::read, .address = address, .size = bytes.size()});
  await_answer();
  if (!read_exactly(socket_, bytes.data(), bytes.size())) throw HostGone{};
}

void Host::write(Word address, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (std::byte* target = directly(address, bytes.size())) {
    std::memcpy(target, bytes.data(), bytes.size());
    return;
  }
  order({.kind = Order::Kind::write, .address = address, .size = bytes.size()}, bytes);
  await_answer();
}

std::string Host::read_string(Word address) {
  constexpr std::size_t longest = 1 << 16;
  constexpr std::size_t piece_bytes = 512;  // a piece never crosses into another page
  std::string text;
  while (text.size() < longest) {
    std::string piece(piece_bytes - (address + text.size()) % piece_bytes, '\0');
    read(address + text.size(), std::as_writable_bytes(std::span(piece)));
    text += piece;
    if (text.find('\0') != std::string::npos) break;
  }
  return text.substr(0, text.find('\0'));
}

void Host::protect(Word address, std::size_t size, int protection) const {
  order({.kind = Order::Kind::protect,
         .address = address,
         .size = round_up(size, page_size()),
         .value = static_cast<Word>(protection)});
}

void Host::print(int descriptor, std::string_view text) const {
  if (text.empty()) return;
  order({.kind = Order::Kind::print, .size = text.size(), .value = static_cast<Word>(descriptor)},
        std::as_bytes(std::span(text)));
}

void Host::call(Word function, const std::array<Word, 3>& arguments) {
  order({.kind = Order::Kind::call, .address = function, .arguments = arguments});
  await_answer();
}

}  // namespace warpgrade::sim
