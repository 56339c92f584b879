#include "judge/cases/image_comparison.hpp"

#include <png.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "system/errors.hpp"

namespace warpgrade {
namespace {

// Even an image of noise, which PNG cannot compress, then adds less than 90 kB to a case's evidence.
constexpr std::size_t longest_thumbnail_side = 96;
constexpr std::size_t bytes_per_pixel = 4;

// Alpha is compared but not drawn: many courses leave it unused, and their images would be invisible.
using Rgb = std::array<std::uint8_t, 3>;

std::uint8_t channel_of(std::string_view image, std::size_t pixel, std::size_t channel) {
  return static_cast<std::uint8_t>(image[pixel * bytes_per_pixel + channel]);
}

Rgb colour_of(std::string_view image, std::size_t pixel) {
  return {channel_of(image, pixel, 0), channel_of(image, pixel, 1), channel_of(image, pixel, 2)};
}

// From yellow for an error of 1 to red for one of 128 or more. reports/student.css has the key.
Rgb colour_of_error(const ImagePair& images, std::size_t pixel) {
  int error = 0;
  for (std::size_t channel = 0; channel < bytes_per_pixel; ++channel)
    error = std::max(error, std::abs(channel_of(images.expected, pixel, channel) -
                                     channel_of(images.actual, pixel, channel)));
  return {255, static_cast<std::uint8_t>(std::clamp(257 - 2 * error, 0, 255)), 0};
}

constexpr Rgb colour_of_right_pixel = {32, 32, 32};

// The pixel that stands for a square patch: its first wrong one, or else its first.
std::size_t sample_of(const ImagePair& images, const std::vector<bool>& wrong, std::size_t left,
                      std::size_t top, std::size_t side) {
  for (std::size_t y = top; y < std::min(top + side, images.height); ++y) {
    for (std::size_t x = left; x < std::min(left + side, images.width); ++x) {
      if (wrong[y * images.width + x]) return y * images.width + x;
    }
  }
  return top * images.width + left;
}

std::string png_in_base64(const std::vector<Rgb>& pixels, unsigned width, unsigned height) {
  png_image image{.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<unsigned char> png(size);
  if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
    throw GraderFault(std::string("cannot encode a thumbnail: ") + image.message);
  std::string text(sodium_base64_encoded_len(size, sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(text.data(), text.size(), png.data(), size, sodium_base64_VARIANT_ORIGINAL);
  text.pop_back();  // the terminating null
  return text;
}

}  // namespace

ImageComparison compare_images(const ImagePair& images, const std::vector<bool>& wrong) {
  const std::size_t side = (std::max(images.width, images.height) - 1) / longest_thumbnail_side + 1;
  std::vector<Rgb> expected;
  std::vector<Rgb> actual;
  std::vector<Rgb> difference;
  for (std::size_t top = 0; top < images.height; top += side) {
    for (std::size_t left = 0; left < images.width; left += side) {
      const std::size_t pixel = sample_of(images, wrong, left, top, side);
      expected.push_back(colour_of(images.expected, pixel));
      actual.push_back(colour_of(images.actual, pixel));
      difference.push_back(wrong[pixel] ? colour_of_error(images, pixel) : colour_of_right_pixel);
    }
  }
  const auto width = static_cast<unsigned>((images.width - 1) / side + 1);
  const auto height = static_cast<unsigned>(expected.size() / width);
  return {width, height, png_in_base64(expected, width, height), png_in_base64(actual, width, height),
          png_in_base64(difference, width, height)};
}

}  // namespace warpgrade
