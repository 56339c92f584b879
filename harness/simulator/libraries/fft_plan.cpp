#include "simulator/libraries/fft_plan.hpp"

#include <cmath>

#include <fmt/format.h>

#include "simulator/libraries/numerics/numerics.hpp"

namespace warpgrade::sim {
namespace {

struct FftSide {
  DeviceArray first;
  std::int64_t distance;
};

std::int64_t saturating_product(std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  return __builtin_mul_overflow(left, right, &result) ? INT64_MAX / 64 : result;
}

// The spectrum of real data is symmetric, so only its first half is stored.
std::int64_t spectrum_width(const FftPlan& plan) {
  return plan.input.is_complex && plan.output.is_complex ? plan.sizes[0] : plan.sizes[0] / 2 + 1;
}

FftSide fft_side(const FftPlan& plan, bool is_output, Word address, bool in_place) {
  const ElementType type = is_output ? plan.output : plan.input;
  const std::int64_t width = type.is_complex ? spectrum_width(plan) : plan.sizes[0];
  // In place, each row of real numbers is padded to the room that its spectrum takes.
  const std::int64_t row = in_place && !type.is_complex ? 2 * spectrum_width(plan) : width;
  const FftPlan::Layout basic{
      {row, plan.sizes[1]}, 1, saturating_product(row * plan.sizes[1], plan.sizes[2])};
  const FftPlan::Layout layout = plan.layouts ? (*plan.layouts)[is_output ? 1 : 0] : basic;
  const std::int64_t row_stride = layout.stride * layout.embedding[0];
  std::vector<std::int64_t> counts = {plan.sizes[2], plan.sizes[1], width};
  counts.erase(counts.begin(), counts.end() - static_cast<std::ptrdiff_t>(plan.rank));
  std::string shape =
      fmt::format("{} {} numbers", fmt::join(counts, " by "), type.is_complex ? "complex" : "real");
  if (plan.batch > 1)
    shape += fmt::format(", in a batch of {} that lie {} apart", plan.batch, layout.distance);
  return {
      {.name = is_output ? "odata" : "idata",
       .address = address,
       .type = type,
       .axes = {{{width, layout.stride},
                 {plan.sizes[1], row_stride},
                 {plan.sizes[2], saturating_product(row_stride, layout.embedding[1])}}},
       .shape = std::move(shape),
       .hint = "Check the allocation against the plan's sizes and batch. The transform of n real numbers has "
               "n / 2 + 1 complex ones, and in place each real row is padded to that room."},
      layout.distance};
}

class Transformer {
 public:
  Transformer(const FftPlan& plan, bool inverse)
      : plan_(plan), inverse_(inverse), width_(spectrum_width(plan)) {
    for (std::size_t axis = 0; axis < 3; ++axis) lines_[axis] = make_fourier_transform(plan.sizes[axis]);
  }

  void transform(Values input, Values& output) {
    if (plan_.output.is_complex) {
      transform_rows(input, output);
      transform_across_rows(output);
    } else {
      transform_across_rows(input);
      transform_rows(input, output);
    }
    output.taints.add_to_first(output.size(), input.taints.first());
  }

 private:
  // Half a spectrum is completed by its symmetry on the way in, and cut off on the way out.
  void transform_rows(const Values& from, Values& to) {
    const std::size_t rows = plan_.sizes[1] * plan_.sizes[2];
    const std::size_t given = from.size() / rows;
    const std::size_t kept = to.size() / rows;
    std::vector<Complex> line(plan_.sizes[0]);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t at = 0; at < line.size(); ++at)
        line[at] = at < given ? from[row * given + at] : std::conj(line[line.size() - at]);
      lines_[0](line, inverse_);
      for (std::size_t at = 0; at < kept; ++at) to.set(row * kept + at, line[at]);
    }
  }

  void transform_across_rows(Values& values) {
    std::size_t step = width_;
    for (std::size_t axis = 1; axis < plan_.rank; step *= plan_.sizes[axis++]) {
      std::vector<Complex> line(plan_.sizes[axis]);
      for (std::size_t number = 0; number < values.size() / line.size(); ++number) {
        const std::size_t start = number / step * step * line.size() + number % step;
        for (std::size_t at = 0; at < line.size(); ++at) line[at] = values[start + at * step];
        lines_[axis](line, inverse_);
        for (std::size_t at = 0; at < line.size(); ++at) values.set(start + at * step, line[at]);
      }
    }
  }

  const FftPlan& plan_;
  bool inverse_;
  std::size_t width_;
  std::array<LineTransform, 3> lines_;
};

}  // namespace

void run_fft(LibraryWork& work, const FftPlan& plan, Word input, Word output, bool inverse) {
  const FftSide from = fft_side(plan, false, input, input == output);
  const FftSide to = fft_side(plan, true, output, input == output);
  std::optional<Transformer> transformer;  // made once the sizes have proved sane
  for (std::int64_t index = 0; index < plan.batch; ++index) {
    const DeviceArray target = to.first.moved_by(saturating_product(index, to.distance));
    Values values = work.load(from.first.moved_by(saturating_product(index, from.distance)));
    Values result = work.zeros_for(target);
    const auto points = static_cast<double>(plan.sizes[0] * plan.sizes[1] * plan.sizes[2]);
    constexpr double multiply_adds_per_butterfly = 8;
    work.charge(multiply_adds_per_butterfly * points * std::log2(points));
    if (!transformer) transformer.emplace(plan, inverse);
    transformer->transform(std::move(values), result);
    work.store(target, result);
  }
}

}  // namespace warpgrade::sim
