#include "tools/fuzz/fake_program.hpp"

#include <driver_types.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

#include "protocol/addresses.hpp"
#include "simulator/ptx/fat_binary.hpp"
#include "simulator/session.hpp"

namespace warpgrade::fuzz {
namespace {

// The simulator reads strings in pieces of up to this size, as it may within a page.
constexpr std::size_t slack_bytes = 512;

template <typename T>
std::string text_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

Request make_request(std::string_view name, std::span<const Word> words) {
  Request request;
  name.copy(request.name.data(), request.name.size());
  std::ranges::copy(words, request.words.begin());
  return request;
}

std::string wrap_ptx(std::string_view text) {
  constexpr Word entry_header_bytes = 24;
  const std::array<Word, 3> entry = {entry_header_bytes << 32 | 1, text.size(), 0};
  const ptx::FatBinaryHeader header{ptx::FatBinaryHeader::expected_magic, 1, sizeof header,
                                    sizeof entry + text.size()};
  return text_of(header) + text_of(entry) + std::string(text);
}

FakeProgram::FakeProgram(const RunLimits& limits, unsigned threads)
    : job_{.sources = {{source_name, ""}}, .architecture = 80, .limits = limits, .follows_data = true},
      mapped_(make_memory_file(mapped_window.size)),
      memory_(slack_bytes, '\0') {
  job_.threads = threads;
  result_slot_ = place(text_of(Word{0}));
  auto ends = make_socket_pair();
  socket_ = std::move(ends.first);
  report_ = std::async(std::launch::async, [this, other_end = std::move(ends.second)]() mutable {
    const Descriptor socket = std::move(other_end);
    return sim::run_session(job_, {socket.get(), mapped_.get()});
  });
}

Word FakeProgram::place(std::string_view bytes) {
  const std::size_t start = memory_.size() - slack_bytes;
  memory_.insert(start, std::string(bytes).append(8 - bytes.size() % 8, '\0'));
  return memory_base + start;
}

Word FakeProgram::place_words(std::span<const Word> words) {
  return place({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

void FakeProgram::send(const void* data, std::size_t size) {
  connected_ = connected_ && write_exactly(socket_.get(), data, size);
}

void FakeProgram::receive(void* data, std::size_t size) {
  connected_ = connected_ && read_exactly(socket_.get(), data, size);
}

void FakeProgram::obey(const Order& order) {
  using Kind = Order::Kind;
  std::string payload(order.kind == Kind::write || order.kind == Kind::print ? order.size : 0, '\0');
  receive(payload.data(), payload.size());
  if (order.kind == Kind::print) printed += payload;
  if (order.kind == Kind::protect || order.kind == Kind::print) return;
  if (interruption_) converse(*std::exchange(interruption_, std::nullopt));
  const Word offset = order.address - memory_base;
  const bool moves_bytes = order.kind == Kind::read || order.kind == Kind::write;
  if (moves_bytes && (offset > memory_.size() || order.size > memory_.size() - offset)) {
    converse(make_request(fault_request,
                          std::array<Word, 3>{SIGSEGV, order.address, Word{order.kind == Kind::write}}));
    return send_and_hang_up("");
  }
  const Request answer;
  send(&answer, sizeof answer);
  if (order.kind == Kind::read) send(&memory_[offset], order.size);
  if (order.kind != Kind::write) return;
  memory_.replace(offset, payload.size(), payload);
  if (payload.size() == sizeof last_written) std::memcpy(&last_written, payload.data(), sizeof last_written);
}

Word FakeProgram::converse(const Request& request) {
  send(&request, sizeof request);
  while (true) {
    Order order;
    receive(&order, sizeof order);
    if (!connected_) return 0;
    if (order.kind == Order::Kind::finish) return order.value;
    obey(order);
  }
}

Word FakeProgram::call(std::string_view name, std::span<const Word> words) {
  Request request = make_request(name, words);
  request.thread = thread;
  return converse(request);
}

Word FakeProgram::create(std::string_view name, Word argument, Word flags) {
  last_written = 0;
  call(name, {result_slot_, argument, flags});
  return last_written;
}

Word FakeProgram::register_fat_binary(std::string_view bytes) {
  return call("__cudaRegisterFatBinary", {place_words(std::array<Word, 3>{0, place(bytes), 0})});
}

Word FakeProgram::register_kernel(Word image, const std::string& name) {
  const Word address = place(name);
  call("__cudaRegisterFunction", {image, address, 0, address});
  return address;
}

void FakeProgram::launch(Word kernel, unsigned blocks, unsigned threads, const std::vector<Word>& arguments) {
  constexpr Word y_is_one = Word{1} << 32;
  constexpr Word dynamic_shared_bytes = 256;
  std::vector<Word> pointers;
  pointers.reserve(arguments.size());
  for (const Word argument : arguments) pointers.push_back(place(text_of(argument)));
  call("cudaLaunchKernel",
       {kernel, y_is_one | blocks, 1, y_is_one | threads, 1, place_words(pointers), dynamic_shared_bytes});
}

std::string FakeProgram::download(Word address, std::size_t size) {
  const Word target = place(std::string(size, '\0'));
  call("cudaMemcpy", {target, address, size, cudaMemcpyDeviceToHost});
  return bytes_at(target, size);
}

void FakeProgram::send_and_hang_up(std::string_view bytes) {
  // Orders are refused from here on, so the simulator never waits for room to write.
  shutdown(socket_.get(), SHUT_RD);
  send(bytes.data(), bytes.size());
  shutdown(socket_.get(), SHUT_WR);
  connected_ = false;
}

SimulatorReport FakeProgram::finish() {
  send_and_hang_up("");
  return report_.get();
}

}  // namespace warpgrade::fuzz
