// Plays a student's program against a simulator on another thread, with no compiler and no sandbox.
#pragma once

#include <future>
#include <span>

#include "protocol/channel.hpp"
#include "protocol/job.hpp"
#include "system/descriptor.hpp"

namespace warpgrade::fuzz {

using Word = std::uint64_t;

class FakeProgram {
 public:
  // Where its memory begins. To touch anything outside is a crash.
  static constexpr Word memory_base = 0x10000;
  // The source file that PTX can name, so that findings have lines.
  static constexpr const char* source_name = "k.cu";

  explicit FakeProgram(const RunLimits& limits = {.instructions = 30'000, .device_memory_mb = 4},
                       unsigned threads = 1);

  // Returns the address of a copy in the program's memory.
  Word place(std::string_view bytes);
  Word place_words(std::span<const Word> words);
  std::string bytes_at(Word address, std::size_t size) const {
    return memory_.substr(address - memory_base, size);
  }

  // Makes a call and obeys the simulator until it is finished. Zero once the simulator has stopped.
  Word call(std::string_view name, std::span<const Word> words);
  Word call(std::string_view name, std::initializer_list<Word> words) {
    return call(name, {words.begin(), words.end()});
  }
  // For calls whose first argument points to their result, such as cudaMalloc.
  Word create(std::string_view name, Word argument = 0, Word flags = 0);
  // Returns the handle of the image.
  Word register_fat_binary(std::string_view bytes);
  // Returns the handle of the kernel.
  Word register_kernel(Word image, const std::string& name);
  void launch(Word kernel, unsigned blocks, unsigned threads, const std::vector<Word>& arguments);
  std::string download(Word address, std::size_t size);

  // The ways of breaking the protocol. The first makes this call when it should next answer an order.
  void interrupt_with(const Request& request) { interruption_ = request; }
  void send_and_hang_up(std::string_view bytes);

  // Hangs up, and throws whatever the simulator has thrown.
  SimulatorReport finish();

  Word thread = 0;
  bool is_connected() const { return connected_; }
  // The last word that the simulator wrote to the program's memory: a pointer or a handle, usually.
  Word last_written = 0;
  std::string printed;  // by kernels

 private:
  Word converse(const Request& request);
  void obey(const Order& order);
  void send(const void* data, std::size_t size);
  void receive(void* data, std::size_t size);

  SimulatorJob job_;
  Descriptor mapped_;
  std::future<SimulatorReport> report_;
  Descriptor socket_;  // closes first, which ends the simulator
  bool connected_ = true;
  std::string memory_;
  Word result_slot_ = 0;
  std::optional<Request> interruption_;
};

Request make_request(std::string_view name, std::span<const Word> words);
// A fat binary with one entry.
std::string wrap_ptx(std::string_view text);

}  // namespace warpgrade::fuzz
