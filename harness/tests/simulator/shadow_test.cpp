// The simulator's packed records against plain lists, on seeded input.
#include <random>

#include "simulator/machine/history.hpp"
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

TEST_CASE("shadow: every time leads back to the block that ran then") {
  std::mt19937 random(5);
  sim::History history;
  const std::array operations = {&history.add({}), &history.add({})};
  std::map<sim::Time, sim::History::Slice> expected;
  std::uint64_t block = 0;
  for (int round = 0; round < 3000; ++round) {
    block = random() % 9 == 0 ? random() % 4 : block + 1;
    sim::Operation* operation = operations.at(random() % 9 == 0 ? 1 : 0);
    expected[history.begin_slice(*operation, block)] = {operation, block};
    for (auto ticks = random() % 4 == 0 ? random() % 6 : 2; ticks > 0; --ticks)
      expected[history.tick()] = {operation, block};
  }
  for (const auto& [time, slice] : expected) {
    REQUIRE(history.slice_at(time).operation == slice.operation);
    REQUIRE(history.slice_at(time).block == slice.block);
  }
}

}  // namespace
}  // namespace warpgrade::testing
