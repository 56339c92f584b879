#include "judge/cases/inputs.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "system/parallel.hpp"

namespace warpgrade {
namespace {

constexpr std::size_t largest_drawn_anew = 1 << 20;

// Drawing every value anew would take far longer than the call that it is for. The values of a random fill
// are independent, so runs from random places in a stock of them are as good, at the price of a copy.
void draw_runs(std::span<const std::byte> stock, std::size_t element_bytes, std::uint64_t seed,
               std::span<std::byte> target) {
  constexpr std::size_t elements_in_run = 1021;
  const std::size_t run_bytes = elements_in_run * element_bytes;
  const std::size_t starts = (stock.size() - run_bytes) / element_bytes + 1;
  run_over_memory(target.size(), [&](std::size_t start, std::size_t length) {
    std::mt19937_64 engine(seed + start);
    for (std::size_t done = 0; done < length; done += run_bytes) {
      std::memcpy(&target[start + done], &stock[engine() % starts * element_bytes],
                  std::min(run_bytes, length - done));
    }
  });
}

}  // namespace

CaseInputs::CaseInputs(const Task& task, const Case& test_case) : task_(task), case_(test_case) {
  for (const Argument& argument : lay_out(task, test_case).call.arguments) {
    if (!argument.filled) continue;
    const Buffer& buffer = buffer_named(task, argument.name);
    const Fill& fill = *fill_of(buffer, test_case);
    const Input& input = inputs_.emplace_back(
        Input{buffer, fill, test_case.timed && fill.is_random(), argument.offset, Mapping(argument.bytes)});
    const std::span<std::byte> stock = input.stock.bytes();
    const std::uint64_t seed = buffer_seed(task, test_case, buffer, 0);
    if (!input.varies) {
      generate(fill, buffer.type, seed, stock);
      continue;
    }
    run_over_memory(stock.size(), [&](std::size_t start, std::size_t length) {
      generate(fill, buffer.type, seed + start, stock.subspan(start, length));
    });
  }
}

void CaseInputs::write(std::span<std::byte> data, unsigned variant) const {
  for (const Input& input : inputs_) {
    const std::span<const std::byte> stock = input.stock.bytes();
    const auto target = data.subspan(input.offset, stock.size());
    const std::uint64_t seed = buffer_seed(task_, case_, input.buffer, variant + 1);
    if (!input.varies) {
      copy_in_parallel(target.data(), stock.data(), stock.size());
    } else if (stock.size() <= largest_drawn_anew) {
      generate(input.fill, input.buffer.type, seed, target);
    } else {
      draw_runs(stock, size_of(input.buffer.type), seed, target);
    }
  }
}

}  // namespace warpgrade
