#include "simulator/runtime/answer_source.hpp"

#include <algorithm>
#include <cstring>

namespace warpgrade::sim {

void AnswerWatch::add_input(Word address, std::span<const std::byte> original,
                            std::span<const std::byte> substitute) {
  constexpr std::size_t most_inputs = 1000;
  if (inputs_.size() < most_inputs) inputs_.push_back({address, original, substitute});
}

std::vector<AnswerWatch::Input> AnswerWatch::inputs_in(Word address, std::size_t size) const {
  std::vector<Input> parts;
  for (const Input& input : inputs_) {
    const Word begin = std::max(address, input.address);
    const Word end = std::min(address + size, input.address + input.original.size());
    if (begin >= end) continue;
    const auto part = [&](std::span<const std::byte> whole) {
      return whole.empty() ? whole : whole.subspan(begin - input.address, end - begin);
    };
    parts.push_back({begin, part(input.original), part(input.substitute)});
  }
  return parts;
}

void AnswerWatch::note_device_copy(Word from, Word to, std::size_t size) {
  for (const Input& part : inputs_in(from, size))
    add_input(to + (part.address - from), part.original, part.substitute);
}

void AnswerWatch::note_download(Word from, std::span<std::byte> bytes) {
  for (const Input& part : inputs_in(from, bytes.size())) {
    std::byte* held = &bytes[part.address - from];
    // What a kernel has overwritten is a result, and no longer the input.
    for (std::size_t at = 0; at < part.original.size(); at += 4) {
      const std::size_t count = std::min<std::size_t>(4, part.original.size() - at);
      if (std::memcmp(held + at, &part.original[at], count) != 0) continue;
      downloaded_ += count;
      if (!part.substitute.empty()) std::memcpy(held + at, &part.substitute[at], count);
    }
  }
}

void AnswerWatch::note_upload(Word from, std::span<std::byte> bytes) {
  for (const Input& part : inputs_in(from, bytes.size())) {
    std::byte* held = &bytes[part.address - from];
    if (part.substitute.empty() || std::memcmp(held, part.substitute.data(), part.substitute.size()) != 0)
      continue;
    std::ranges::copy(part.original, held);
  }
  constexpr std::size_t most_recorded = 256 << 20;
  if (records_uploads && uploads_.size() < most_recorded)
    uploads_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

bool AnswerWatch::was_uploaded(std::span<const std::byte> answer) const {
  constexpr std::size_t sample_bytes = 64;
  if (answer.size() > sample_bytes)
    answer = answer.subspan((answer.size() - sample_bytes) / 16 * 8, sample_bytes);
  return !answer.empty() && memmem(uploads_.data(), uploads_.size(), answer.data(), answer.size()) != nullptr;
}

}  // namespace warpgrade::sim
