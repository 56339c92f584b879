// The simulator's part in `not-on-device`: what the host reads of the inputs, what it uploads, and the
// experiment in which it reads other inputs than the kernels do.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "simulator/memory/region.hpp"

namespace warpgrade::sim {

class AnswerWatch {
 public:
  // `substitute` is what the host is to see instead of `original`; it is empty outside the experiment.
  void add_input(Word address, std::span<const std::byte> original, std::span<const std::byte> substitute);
  void clear_inputs() {
    inputs_.clear();
    downloaded_ = 0;
  }

  // A copy of an input within the device is still that input.
  void note_device_copy(Word from, Word to, std::size_t size);
  // `bytes` come from the address and are on their way to the host.
  void note_download(Word from, std::span<std::byte> bytes);
  // `bytes` come from the address in the host's memory and are on their way to the device.
  void note_upload(Word from, std::span<std::byte> bytes);

  std::uint64_t input_bytes_downloaded() const { return downloaded_; }
  // Whether the middle of an answer is among the bytes that the host has sent.
  bool was_uploaded(std::span<const std::byte> answer) const;

  bool records_uploads = false;

 private:
  struct Input {
    Word address;
    std::span<const std::byte> original;
    std::span<const std::byte> substitute;
  };

  // The parts of inputs that lie in the range.
  std::vector<Input> inputs_in(Word address, std::size_t size) const;

  std::vector<Input> inputs_;
  std::uint64_t downloaded_ = 0;
  std::string uploads_;
};

}  // namespace warpgrade::sim
