// The patterns of wrong answers, the subscripts of arrays, and the source that gets __syncwarp().
#include <rapidcheck.h>

#include <numeric>
#include <random>

#include "judge/causes/array_indices.hpp"
#include "judge/causes/patterns.hpp"
#include "judge/causes/warp_barriers.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

constexpr double never_stored = -1e9;

// An output of distinct values in random order, which a test then spoils.
struct Spoiled {
  Spoiled(std::size_t row_count, std::size_t column_count)
      : rows(row_count), columns(column_count), expected(rows * columns) {
    std::iota(expected.begin(), expected.end(), 1);
    std::ranges::shuffle(expected, std::mt19937(*rc::gen::arbitrary<std::uint32_t>()));
    actual = expected;
  }

  template <typename Value>
  AnswerPattern pattern_with(Value value_at) {
    for (std::size_t at = 0; at < actual.size(); ++at) actual[at] = value_at(at / columns, at % columns, at);
    Finding finding{FindingKind::wrong_answer};
    name_pattern({actual.size(), rows == 1 ? 0 : columns, [&](std::size_t at) { return expected[at]; },
                  [&](std::size_t at) { return actual[at]; }, std::equal_to<>(),
                  [&](std::size_t at) { return actual[at] == never_stored; }},
                 finding);
    RC_ASSERT(finding.hint.find_first_of("023456789") == std::string::npos);
    return finding.pattern;
  }

  std::size_t rows;
  std::size_t columns;
  std::vector<double> expected;
  std::vector<double> actual;
};

std::size_t size_between(std::size_t least, std::size_t most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

TEST_CASE("patterns: a shift and a transposition and a factor are named and noise is not") {
  CHECK(rc::check([] {
    Spoiled out(size_between(4, 20), size_between(4, 20));
    const std::vector<double>& right = out.expected;
    const double factor = *rc::gen::element(-1.0, 0.5, 2.0, 3.0, 256.0);
    using At = std::size_t;
    RC_ASSERT(out.pattern_with([&](At, At, At at) { return at == 0 ? 0 : right[at - 1]; }) ==
              AnswerPattern::shifted);
    RC_ASSERT(out.pattern_with([&](At, At, At at) { return right[(at + out.columns) % right.size()]; }) ==
              AnswerPattern::shifted);
    RC_ASSERT(out.pattern_with([&](At, At, At at) {
      return right[at % out.rows * out.columns + at / out.rows];
    }) == AnswerPattern::transposed);
    RC_ASSERT(out.pattern_with([&](At, At, At at) { return factor * right[at]; }) == AnswerPattern::scaled);
    RC_ASSERT(out.pattern_with([&](At, At, At) { return never_stored; }) == AnswerPattern::never_written);
    RC_ASSERT(out.pattern_with([&](At, At, At at) { return right[at] + (at % 3 == 0 ? 0.5 : 0); }) ==
              AnswerPattern::none);
    RC_ASSERT(out.pattern_with([&](At, At, At at) { return right[at]; }) == AnswerPattern::none);
  }));
}

TEST_CASE("patterns: the first block and the ragged edge of a vector are told apart") {
  CHECK(rc::check([] {
    const std::size_t block = *rc::gen::element(32, 64, 256);
    const std::size_t whole = block * size_between(2, 5);
    Spoiled out(1, whole + size_between(1, block - 1));
    const double rest = *rc::gen::element(0.0, never_stored);
    const auto right_up_to = [&](std::size_t end) {
      return out.pattern_with(
          [&](std::size_t, std::size_t, std::size_t at) { return at < end ? out.expected[at] : rest; });
    };
    RC_ASSERT(right_up_to(block) == AnswerPattern::first_block_only);
    RC_ASSERT(right_up_to(whole) == AnswerPattern::ragged_edge);
  }));
}

TEST_CASE("patterns: the first tile and the partial tiles of a matrix are told apart") {
  CHECK(rc::check([] {
    const std::size_t tile = *rc::gen::element(8, 16);
    Spoiled out(2 * tile + size_between(1, tile - 1), 3 * tile + size_between(1, tile - 1));
    const auto right_within = [&](std::size_t height, std::size_t width) {
      return out.pattern_with([&](std::size_t row, std::size_t column, std::size_t at) {
        return row < height && column < width ? out.expected[at] : never_stored;
      });
    };
    RC_ASSERT(right_within(tile, tile) == AnswerPattern::first_block_only);
    RC_ASSERT(right_within(2 * tile, 3 * tile) == AnswerPattern::ragged_edge);
    RC_ASSERT(right_within(out.rows, 3 * tile) == AnswerPattern::ragged_edge);
  }));
}

std::string spelled(const std::string& source, std::int64_t index, const std::string& kernel = "k") {
  std::vector<Finding> findings = {
      {FindingKind::shared_race, fmt::format("tile[{}]", index), "", "a.cu", 99}};
  findings[0].buffer = "tile";
  findings[0].index = index;
  findings[0].kernel = kernel;
  spell_array_indices(findings, {{"a.cu", source}});
  CHECK(findings[0].index == index);
  return findings[0].message;
}

TEST_CASE("subscripts: extents come from numbers and macros and constants and template arguments") {
  CHECK(spelled("__shared__ float tile[16][17];", 67) == "tile[3][16]");
  CHECK(spelled("#define T 16 // side\n__shared__ float a[4][4], tile[T][T + 1];", 67) == "tile[3][16]");
  CHECK(spelled("constexpr int r = 2, w = 8u * r;\r\n__shared__ int tile [r] [w];\r\n", 17) == "tile[1][1]");
  CHECK(spelled("template <typename V, int T, int R>\nconstexpr int M = T * R;\n__shared__ V tile[2][T][M];",
                35, "gemm<float, 4, 2>") == "tile[1][0][3]");
  CHECK(spelled("__shared__ float tile[4][4];", -1) == "tile[-1][3]");
}

TEST_CASE("subscripts: an index stays flat where the extents are in doubt") {
  CHECK(spelled("__shared__ float tile[256], other[2][2];", 67) == "tile[67]");
  CHECK(spelled("__shared__ float tile[4][sizeof(T)];", 67) == "tile[67]");
  CHECK(spelled("__shared__ float4 tile[4][8];", 67) == "tile[67]");
  CHECK(spelled("// __shared__ float tile[4][8];", 67) == "tile[67]");
}

TEST_CASE("warp barriers: each step around the line gets one and every line keeps its number") {
  const std::string source =
      "x = 1;\nif (n > 32) v[t] += v[t + 32];  // a\nv[t] += v[t + 16];\nfloat w[2] = {};\nv[0] = 0;\n";
  const std::string barrier = ", __syncwarp(__activemask());";
  CHECK(with_warp_barriers({{"a.cu", source}}, {{"a.cu", 3}}).at("a.cu") ==
        edited(edited(source, "32];", "32]" + barrier), "16];", "16]" + barrier));
}

}  // namespace
}  // namespace warpgrade::testing
