// What is recorded of a wrong output: ranges of indices, the grid, and an image's thumbnails.
#include <png.h>
#include <rapidcheck.h>
#include <sodium.h>

#include "judge/cases/image_comparison.hpp"
#include "judge/cases/mismatch_map.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

MismatchMap map_of_ranges(std::size_t count, std::size_t columns, const std::vector<IndexRange>& ranges) {
  MismatchMapper mapper("out", count, columns);
  for (const IndexRange& range : ranges) {
    for (std::size_t index = range.first; index <= range.last; ++index) mapper.add(index, false);
  }
  return mapper.finish();
}

// Three bytes for each pixel.
std::string decoded_thumbnail(const std::string& base64) {
  std::vector<unsigned char> png(base64.size());
  std::size_t size = 0;
  REQUIRE(sodium_base642bin(png.data(), png.size(), base64.data(), base64.size(), nullptr, &size, nullptr,
                            sodium_base64_VARIANT_ORIGINAL) == 0);
  png_image image{.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_memory(&image, png.data(), size) != 0);
  image.format = PNG_FORMAT_RGB;
  std::string pixels(std::size_t{3} * image.width * image.height, '\0');
  REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
  return pixels;
}

TEST_CASE("mismatches: a vector's wrong indices are given as ranges") {
  CHECK(wrong_indices_text(map_of_ranges(5000, 0, {{2304, 2500}, {2502, 2698}})) ==
        "wrong: 2304-2500, 2502-2698");
  CHECK(wrong_indices_text(map_of_ranges(10, 0, {{0, 0}, {9, 9}})) == "wrong: 0, 9");
  CHECK(wrong_indices_text(map_of_ranges(20, 0, {{1, 1}, {3, 3}, {5, 5}, {7, 8}, {10, 12}, {19, 19}})) ==
        "wrong: 1, 3, 5, 7-8 and 2 more ranges");
  CHECK(wrong_indices_text(map_of_ranges(20, 5, {{3, 4}})).empty());
}

TEST_CASE("mismatches: the ranges and the grid agree with any set of wrong elements") {
  CHECK(rc::check([](const std::vector<bool>& wrong) {
    MismatchMapper mapper("out", wrong.size(), 0);
    std::vector<IndexRange> ranges;
    std::string cells;
    for (std::size_t index = 0; index < wrong.size(); ++index) {
      cells += wrong[index] ? MismatchMap::wrong : MismatchMap::right;
      if (!wrong[index]) continue;
      mapper.add(index, false);
      if (index == 0 || !wrong[index - 1]) ranges.push_back({index});
      ranges.back().last = index;
    }
    const MismatchMap map = mapper.finish();
    RC_ASSERT(map.range_count == ranges.size());
    RC_ASSERT(map.wrong_count == static_cast<std::size_t>(std::count(wrong.begin(), wrong.end(), true)));
    ranges.resize(std::min<std::size_t>(ranges.size(), 4));
    RC_ASSERT(map.wrong_ranges == ranges);
    RC_ASSERT(wrong.empty() || map.cells == cells);
  }));
}

TEST_CASE("mismatches: a cell of a large matrix stands for a patch") {
  const MismatchMap map = map_of_ranges(std::size_t{128} * 128, 128, {{0, 1}, {128, 130}});
  CHECK(map.width == 64);
  CHECK(map.cells.substr(0, 3) == "xo.");
  CHECK(map.cells.find_first_not_of(MismatchMap::right, 2) == std::string::npos);
}

TEST_CASE("mismatches: a row is as long as the width whichever factor comes first") {
  const Case test_case{.sizes = {{"width", 7}, {"height", 3}, {"m", 4}, {"n", 5}}};
  const auto columns = [&](const char* size) {
    return row_length({.size = Formula(size, {"width", "height", "m", "n"})}, test_case);
  };
  CHECK(columns("width * height") == 7);
  CHECK(columns("height * width") == 7);
  CHECK(columns("m * n") == 5);
  CHECK(columns("2 * n") == 0);
  CHECK(columns("n") == 0);
}

TEST_CASE("mismatches: a small image is shown pixel for pixel and its alpha is only compared") {
  using namespace std::string_literals;
  const std::string expected =
      "\x10\x20\x30\x00"
      "\x40\x50\x60\x00"
      "\x01\x02\x03\xff"s;
  const std::string actual =
      "\x10\x20\x30\x00"
      "\x41\x50\x60\x00"
      "\x01\x02\x03\x00"s;
  const ImageComparison images = compare_images({expected, actual, 3, 1}, {false, true, true});
  CHECK(std::pair(images.width, images.height) == std::pair(3U, 1U));
  CHECK(decoded_thumbnail(images.expected) == "\x10\x20\x30\x40\x50\x60\x01\x02\x03");
  CHECK(decoded_thumbnail(images.actual) == "\x10\x20\x30\x41\x50\x60\x01\x02\x03");
  CHECK(decoded_thumbnail(images.difference) == "\x20\x20\x20\xff\xff\x00\xff\x00\x00"s);
}

TEST_CASE("mismatches: a large image of noise stays small and keeps its one wrong pixel") {
  constexpr std::size_t side = 959;
  std::string expected(side * side * 4, '\0');
  const std::array<unsigned char, randombytes_SEEDBYTES> seed{};
  randombytes_buf_deterministic(expected.data(), expected.size(), seed.data());
  std::string actual = expected;
  actual[actual.size() - 4] ^= '\x80';
  std::vector<bool> wrong(side * side);
  wrong.back() = true;

  const ImageComparison images = compare_images({expected, actual, side, side}, wrong);
  CHECK(std::pair(images.width, images.height) == std::pair(96U, 96U));
  CHECK(images.expected.size() + images.actual.size() + images.difference.size() < 90'000);
  const std::string difference = decoded_thumbnail(images.difference);
  CHECK(difference.find_first_not_of('\x20') == difference.size() - 3);
  CHECK(decoded_thumbnail(images.expected) != decoded_thumbnail(images.actual));
}

}  // namespace
}  // namespace warpgrade::testing
