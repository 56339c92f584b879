#include "tools/fuzz/targets.hpp"

#include <random>
#include <stdexcept>

#include "simulator/ptx/fat_binary.hpp"
#include "simulator/ptx/syntax.hpp"
#include "tools/fuzz/fake_program.hpp"

namespace warpgrade::fuzz {
namespace {

std::vector<ptx::Function> kernels_in(std::string_view text) {
  try {
    std::vector<ptx::Function> functions = ptx::parse(text).functions;
    std::erase_if(functions, [](const ptx::Function& function) { return !function.kernel; });
    return functions;
  } catch (const ptx::Unsupported&) {
    return {};
  }
}

}  // namespace

std::string with_word_replaced(std::string text, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto any_word = [&] {
    constexpr const char* separators = " \t\n.,;[]{}()+|";
    const std::size_t start = text.find_last_of(separators, random() % (text.size() + 1)) + 1;
    return std::pair(start, text.find_first_of(separators, start) - start);
  };
  const auto from = any_word();
  const auto to = any_word();
  return text.replace(to.first, to.second, text.substr(from.first, from.second));
}

SimulatorReport delivered(const SimulatorReport& report) {
  SimulatorReport received;
  decode(encode(report), received);
  return received;
}

Outcome feed_ptx(std::string_view text) {
  constexpr std::size_t buffer_bytes = 4096;
  constexpr Word count = 70;
  FakeProgram program;
  const Word image = program.register_fat_binary(wrap_ptx(text));
  const Word buffer = program.create("cudaMalloc", buffer_bytes);
  program.call("cudaMemset", {buffer, 1, buffer_bytes / 2});
  for (const ptx::Function& kernel : kernels_in(text)) {
    std::vector<Word> arguments;
    arguments.reserve(kernel.parameters.size());
    for (const ptx::Variable& parameter : kernel.parameters)
      arguments.push_back(parameter.bytes >= sizeof(Word) ? buffer : count);
    program.launch(program.register_kernel(image, kernel.name), 2, 48, arguments);
  }
  std::string bytes = program.download(buffer, buffer_bytes);
  return {delivered(program.finish()), std::move(bytes)};
}

std::optional<std::size_t> feed_fat_binary(std::string_view bytes) {
  try {
    const std::vector<std::string_view> texts = ptx::extract_ptx(bytes);
    for (const std::string_view text : texts) {
      if (text.begin() < bytes.begin() || text.end() > bytes.end())
        throw std::logic_error("a text lies outside its fat binary");
      kernels_in(text);
    }
    return texts.size();
  } catch (const ptx::Unsupported&) {
    return std::nullopt;
  }
}

}  // namespace warpgrade::fuzz
