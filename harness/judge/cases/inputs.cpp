#include "judge/cases/inputs.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "system/parallel.hpp"

namespace warpgrade {
namespace {

constexpr std::size_t largest_drawn_anew = 1 << 20;

constexpr std::size_t elements_in_run = 1021;

// Calls `job` with pieces of whole elements, and the offset of each, on several threads.
template <typename Job>
void run_over_elements(std::span<std::byte> bytes, std::size_t element_bytes, Job job) {
  run_over_memory(bytes.size(), [&](std::size_t start, std::size_t length) {
    const auto next_element = [&](std::size_t offset) {
      return (offset + element_bytes - 1) / element_bytes * element_bytes;
    };
    job(bytes.subspan(next_element(start), next_element(start + length) - next_element(start)), start);
  });
}

// Drawing every value anew would take far longer than the call that it is for. The values of a random fill
// are independent, so runs from random places in a stock of them are as good, at the price of a copy.
void draw_runs(std::span<const std::byte> stock, std::size_t element_bytes, std::uint64_t seed,
               std::span<std::byte> target) {
  const std::size_t run_bytes = elements_in_run * element_bytes;
  const std::size_t starts = (stock.size() - run_bytes) / element_bytes + 1;
  run_over_elements(target, element_bytes, [&](std::span<std::byte> piece, std::size_t start) {
    std::mt19937_64 engine(seed + start);
    for (std::size_t done = 0; done < piece.size(); done += run_bytes)
      std::memcpy(&piece[done], &stock[engine() % starts * element_bytes],
                  std::min(run_bytes, piece.size() - done));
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
    if (!input.varies || fill.depends_on_index()) {
      generate(fill, buffer.type, seed, stock);
      continue;
    }
    run_over_elements(stock, buffer.type.bytes, [&](std::span<std::byte> piece, std::size_t start) {
      generate(fill, buffer.type, seed + start, piece);
    });
  }
}

void CaseInputs::write(std::span<std::byte> data, unsigned variant) const {
  for (const Input& input : inputs_) {
    const std::span<const std::byte> stock = input.stock.bytes();
    const auto target = data.subspan(input.offset, stock.size());
    const std::uint64_t seed = buffer_seed(task_, case_, input.buffer, variant + 1);
    if (!input.varies && (variant == 0 || !input.fill.is_random())) {
      copy_in_parallel(target.data(), stock.data(), stock.size());
    } else if (!input.varies ||
               stock.size() <= std::max(largest_drawn_anew, 2 * elements_in_run * input.buffer.type.bytes) ||
               input.fill.depends_on_index()) {
      generate(input.fill, input.buffer.type, seed, target);
    } else {
      draw_runs(stock, size_of(input.buffer.type), seed, target);
    }
  }
}

}  // namespace warpgrade
