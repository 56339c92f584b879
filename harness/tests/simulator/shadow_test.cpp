// The simulator's packed records against plain lists, on seeded input.
#include <random>

#include "simulator/memory/validity.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

using sim::ByteState;

TEST_CASE("shadow: validity follows every byte through stores and overlapping copies") {
  constexpr std::size_t size = 46;
  std::mt19937 random(4);
  sim::Validity validity(size);
  std::vector<ByteState> expected(size, ByteState::unwritten);
  for (unsigned round = 0; round < 5000; ++round) {
    const std::size_t unit = round % 2 == 0 ? 4 : 1;
    const std::size_t count = random() % 20 / unit * unit;
    const std::size_t to = random() % (size - count) / unit * unit;
    const std::size_t from = random() % (size - count) / unit * unit;
    const auto state = static_cast<ByteState>(random() % 3);
    if (round % 3 == 0) {
      validity.copy(validity, from, to, count);
      std::copy_n(std::vector(expected).begin() + from, count, expected.begin() + to);
    } else if (round % 7 == 0) {
      sim::Validity::define<std::uint16_t>(validity.entries(), to / 2 * 2);
      std::fill_n(expected.begin() + to / 2 * 2, 2, ByteState::defined);
    } else {
      validity.set(to, count, state, round);
      std::fill_n(expected.begin() + to, count, state);
      if (state == ByteState::undefined && count > 0) REQUIRE(validity.origin(to) == round);
    }
    for (std::size_t at = 0; at < size; ++at) REQUIRE(validity.state(at) == expected[at]);
    if (round % 5 == 0) validity.extend_defined_prefix();
    REQUIRE(std::count(expected.begin(), expected.begin() + validity.defined_prefix(), ByteState::defined) ==
            validity.defined_prefix());
    REQUIRE(validity.has_unwritten(from, count) ==
            (std::count(&expected[from], &expected[from + count], ByteState::unwritten) > 0));
  }
}

}  // namespace
}  // namespace warpgrade::testing
