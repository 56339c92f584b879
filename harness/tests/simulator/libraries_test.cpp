// The simulated libraries against their definitions, on seeded random arguments.
#include <driver_types.h>

#include <cstring>
#include <numbers>
#include <random>

#include "simulator/libraries/numerics/numerics.hpp"
#include "simulator/runtime/calls/calls.hpp"
#include "tests/support/testing.hpp"
#include "tools/fuzz/fake_program.hpp"

namespace warpgrade::testing {
namespace {

fuzz::Word place_floats(fuzz::FakeProgram& program, const std::vector<float>& values) {
  return program.place({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
}

// An argument of gemm, whose allocation is now and then one element short.
struct RandomMatrix {
  RandomMatrix(fuzz::FakeProgram& program, std::mt19937& random, bool transposed, std::size_t rows,
               std::size_t columns)
      : is_transposed(transposed) {
    if (transposed) std::swap(rows, columns);
    leading = rows + random() % 3;
    values.resize((columns - 1) * leading + rows);
    for (float& value : values) value = static_cast<float>(random() % 9) - 4;
    is_short = values.size() > 1 && random() % 8 == 0;
    const std::size_t bytes = sizeof(float) * (values.size() - (is_short ? 1 : 0));
    address = program.create("cudaMalloc", bytes);
    program.call("cudaMemcpy", {address, place_floats(program, values), bytes, cudaMemcpyHostToDevice});
  }

  float& at(std::size_t row, std::size_t column) {
    return values[is_transposed ? row * leading + column : column * leading + row];
  }

  bool is_transposed;
  bool is_short = false;
  std::size_t leading = 0;
  std::vector<float> values;
  fuzz::Word address = 0;
};

TEST_CASE("libraries: gemm gives the product and is out of bounds exactly when a matrix does not fit") {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    fuzz::FakeProgram program;
    const std::size_t m = 1 + random() % 12;
    const std::size_t n = 1 + random() % 12;
    const std::size_t k = 1 + random() % 12;
    RandomMatrix a(program, random, round % 2 == 1, m, k);
    RandomMatrix b(program, random, round % 4 >= 2, k, n);
    RandomMatrix c(program, random, false, m, n);
    const fuzz::Word factors = place_floats(program, {2, 3});
    CHECK(program.call("cublasSgemm_v2",
                       {program.create("cublasCreate_v2"), a.is_transposed, b.is_transposed, m, n, k, factors,
                        a.address, a.leading, b.address, b.leading, factors + 4, c.address, c.leading}) == 0);
    if (a.is_short || b.is_short || c.is_short) {
      CHECK(kinds_in(program.finish().findings) == std::set<std::string>{"error out-of-bounds"});
      continue;
    }
    for (std::size_t index = 0; index < m * n; ++index) {
      float& sum = c.at(index % m, index / m) *= 3;
      for (std::size_t inner = 0; inner < k; ++inner)
        sum += 2 * a.at(index % m, inner) * b.at(inner, index / m);
    }
    std::vector<float> simulated(c.values.size());
    const std::string bytes = program.download(c.address, simulated.size() * sizeof(float));
    std::memcpy(simulated.data(), bytes.data(), bytes.size());
    CHECK(simulated == c.values);
    CHECK(program.finish().findings.empty());
  }
}

TEST_CASE("libraries: the Fourier transform of any length is the sum that defines it") {
  std::mt19937 random(2);
  for (std::size_t length = 1; length <= 140; ++length) {
    std::vector<std::complex<double>> signal(length);
    for (auto& value : signal) value = {static_cast<double>(random() % 9), static_cast<double>(random() % 9)};
    const bool inverse = random() % 2 == 0;
    auto spectrum = signal;
    sim::make_fourier_transform(length)(spectrum, inverse);
    const std::size_t frequency = random() % length;
    std::complex<double> sum;
    for (std::size_t at = 0; at < length; ++at) {
      const double turns = static_cast<double>(at * frequency) / static_cast<double>(length);
      sum += signal[at] * std::polar(1.0, (inverse ? 2 : -2) * std::numbers::pi * turns);
    }
    CHECK_MESSAGE(std::abs(spectrum[frequency] - sum) < 1e-9, length);
  }
}

TEST_CASE("libraries: the driver exports just the functions that the simulator serves") {
  std::set<std::string_view> served;
  for (const auto& entry : sim::calls_by_name()) {
    if (!library_of(entry.first).empty()) served.insert(entry.first);
  }
  const std::set<std::string_view> exported = {
#define LIBRARY_FUNCTION(name) #name,
#define WRITTEN_OUT LIBRARY_FUNCTION
#include "protocol/library_functions.inc"
#undef WRITTEN_OUT
#undef LIBRARY_FUNCTION
  };
  CHECK(served == exported);
}

}  // namespace
}  // namespace warpgrade::testing
