#include "simulator/libraries/numerics/numerics.hpp"

#include <bit>
#include <numbers>

// Eigen would otherwise choose its blocks, and so the order of its sums, by this machine's caches.
#define EIGEN_NO_CPUID
#define EIGEN_NO_DEBUG
#include <Eigen/Core>
#include <unsupported/Eigen/FFT>

namespace warpgrade::sim {
namespace {

using Line = std::vector<std::complex<double>>;

// Eigen's transform takes time in proportion to the length's prime factors.
bool has_small_factors(std::size_t length) {
  constexpr std::size_t largest_cheap_factor = 61;
  for (std::size_t factor = 2; factor <= largest_cheap_factor; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

class DirectTransform {
 public:
  void operator()(std::span<std::complex<double>> line, bool inverse) {
    if (line.size() == 1) return;
    input_.assign(line.begin(), line.end());
    if (inverse) return fft_.impl().inv(line.data(), input_.data(), static_cast<int>(line.size()));
    fft_.impl().fwd(line.data(), input_.data(), static_cast<int>(line.size()));
  }

 private:
  Eigen::FFT<double> fft_;
  Line input_;
};

// Bluestein's algorithm: any length, as a convolution whose length is a power of two.
class ChirpTransform {
 public:
  explicit ChirpTransform(std::size_t length) : chirp_(length), filter_(std::bit_ceil(2 * length)) {
    for (std::size_t index = 0; index < length; ++index) {
      const double half_turns =
          static_cast<double>(index * index % (2 * length)) / static_cast<double>(length);
      chirp_[index] = std::polar(1.0, -std::numbers::pi * half_turns);
      filter_[index] = filter_[(filter_.size() - index) % filter_.size()] =
          std::conj(chirp_[index]) / static_cast<double>(filter_.size());
    }
    direct_(filter_, false);
  }

  void operator()(std::span<std::complex<double>> line, bool inverse) {
    const auto oriented = [&](std::complex<double> value) { return inverse ? std::conj(value) : value; };
    Line padded(filter_.size());
    for (std::size_t index = 0; index < line.size(); ++index)
      padded[index] = oriented(line[index]) * chirp_[index];
    direct_(padded, false);
    for (std::size_t index = 0; index < padded.size(); ++index) padded[index] *= filter_[index];
    direct_(padded, true);
    for (std::size_t index = 0; index < line.size(); ++index)
      line[index] = oriented(padded[index] * chirp_[index]);
  }

 private:
  DirectTransform direct_;
  Line chirp_;
  Line filter_;
};

}  // namespace

void add_matrix_product(std::span<double> sum, double factor, std::span<const double> left,
                        std::span<const double> right, std::size_t rows) {
  const auto height = static_cast<Eigen::Index>(rows);
  const auto inner = static_cast<Eigen::Index>(left.size() / rows);
  const auto width = static_cast<Eigen::Index>(sum.size() / rows);
  using Factor = Eigen::Map<const Eigen::MatrixXd>;
  Eigen::Map<Eigen::MatrixXd>(sum.data(), height, width).noalias() +=
      factor * Factor(left.data(), height, inner) * Factor(right.data(), inner, width);
}

LineTransform make_fourier_transform(std::size_t length) {
  if (has_small_factors(length)) return DirectTransform();
  return ChirpTransform(length);
}

}  // namespace warpgrade::sim
