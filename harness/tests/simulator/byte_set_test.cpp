// The footprints' sets of bytes against plain bit sets, on seeded input.
#include "simulator/checkers/byte_set.hpp"

#include <bitset>
#include <random>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

struct MirroredBytes {
  sim::ByteSet set;
  std::bitset<sim::ByteSet::page_bytes> plain;

  explicit MirroredBytes(std::mt19937& random) {
    const unsigned longest = random() % 2 == 0 ? 9 : 3000;
    for (unsigned ranges = random() % 4; ranges > 0; --ranges) {
      const auto begin = static_cast<unsigned>(random() % (random() % 2 == 0 ? 130 : plain.size()));
      const auto end = std::min<unsigned>(begin + 1 + random() % longest, plain.size());
      set.add(begin, end);
      for (unsigned byte = begin; byte < end; ++byte) plain.set(byte);
    }
  }
};

TEST_CASE("footprints: a set of bytes is exact through unions and differences") {
  std::mt19937 random(11);
  for (unsigned round = 0; round < 400; ++round) {
    MirroredBytes own(random);
    const MirroredBytes added(random);
    const MirroredBytes removed(random);
    const MirroredBytes rival(random);
    own.set.add(added.set);
    if (round % 2 == 0) own.set.compact();
    own.set.remove(removed.set);
    own.plain = (own.plain | added.plain) & ~removed.plain;
    std::optional<unsigned> first;
    unsigned wrong = 0;
    for (unsigned byte = 0; byte < own.plain.size(); ++byte) {
      wrong += own.set.contains(byte) != own.plain[byte] ? 1 : 0;
      if (!first && own.plain[byte] && rival.plain[byte]) first = byte;
    }
    REQUIRE(wrong == 0);
    REQUIRE(own.set.empty() == own.plain.none());
    REQUIRE(own.set.first_in_common(rival.set) == first);
  }
}

}  // namespace
}  // namespace warpgrade::testing
