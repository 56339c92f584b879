#include "cases/inputs.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "os/parallel.hpp"
#include "task/program_input.hpp"

namespace warpgrade {
namespace {

// Drawing every value anew would take far longer than the call that it is for. The values of a random fill
// are independent, so runs from random places in a stock of them are as good, at the price of a copy.
void draw_runs(std::span<const std::byte> stock, std::size_t element_bytes, std::uint64_t seed,
               std::span<std::byte> target) {
  constexpr std::size_t elements_in_run = 1021;
  constexpr std::size_t pieces = 4;
  const std::size_t run_bytes = elements_in_run * element_bytes;
  const std::size_t starts = (stock.size() - run_bytes) / element_bytes + 1;
  const std::size_t runs = (target.size() + run_bytes - 1) / run_bytes;
  run_in_parallel(pieces, available_cores(), [&](std::size_t piece) {
    std::mt19937_64 engine(seed + piece);
    for (std::size_t run = runs * piece / pieces; run < runs * (piece + 1) / pieces; ++run) {
      std::memcpy(&target[run * run_bytes], &stock[engine() % starts * element_bytes],
                  std::min(run_bytes, target.size() - run * run_bytes));
    }
  });
}

}  // namespace

CaseInputs::CaseInputs(const Task& task, const Case& test_case)
    : task_(task), case_(test_case), layout_(lay_out(task, test_case, "")), stock_(layout_.answer_offset) {
  write_inputs(task, test_case, layout_, stock_);
}

void CaseInputs::write(std::span<std::byte> data, unsigned variant) const {
  constexpr std::size_t largest_drawn_anew = 1 << 20;
  for (const Argument& argument : layout_.call.arguments) {
    if (!argument.filled) continue;
    const Buffer& buffer = *std::ranges::find(task_.buffers, argument.name, &Buffer::name);
    const Fill& fill = *fill_of(buffer, case_);
    const auto stock = std::span(stock_).subspan(argument.offset, argument.bytes);
    const auto target = data.subspan(argument.offset, argument.bytes);
    const std::uint64_t seed = buffer_seed(task_, case_, buffer, variant + 1);
    if (!case_.timed || fill.shape == Fill::Shape::constant || fill.shape == Fill::Shape::index) {
      std::ranges::copy(stock, target.begin());
    } else if (argument.bytes <= largest_drawn_anew) {
      generate(fill, buffer.type, seed, target);
    } else {
      draw_runs(stock, size_of(buffer.type), seed, target);
    }
  }
}

}  // namespace warpgrade
