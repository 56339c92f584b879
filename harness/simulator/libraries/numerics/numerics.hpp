// The arithmetic that Eigen does. It is slow to compile, so it stays behind this header, in a folder of its
// own.
#pragma once

#include <complex>
#include <functional>
#include <span>

namespace warpgrade::sim {

// sum += factor * left * right, for matrices stored by columns, of which `sum` and `left` have `rows` rows.
void add_matrix_product(std::span<double> sum, double factor, std::span<const double> left,
                        std::span<const double> right, std::size_t rows);

// The discrete Fourier transform of lines of one length, in place and unscaled in both directions.
using LineTransform = std::function<void(std::span<std::complex<double>> line, bool inverse)>;
LineTransform make_fourier_transform(std::size_t length);

}  // namespace warpgrade::sim
