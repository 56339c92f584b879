#include "judge/compile/optional_headers.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace warpgrade {
namespace {

struct OptionalHeader {
  std::vector<std::string_view> names;  // every name that it declares starts with one of these
  std::string_view flag_without;
  std::string_view flag_with;
};

// A header is left out by defining its guard.
const std::vector<OptionalHeader>& optional_headers() {
  static const std::vector<OptionalHeader> headers = {
      {{"__shfl", "__all", "__any", "__ballot", "__uni_sync", "__barrier_sync", "__syncwarp", "__activemask",
        "__fns"},
       "-D__SM_30_INTRINSICS_H__"},
      {{"__ld", "__stcg", "__stcs", "__stw", "__funnelshift"}, "-D__SM_32_INTRINSICS_H__"},
      {{"atomic"}, "-D__SM_60_ATOMIC_FUNCTIONS_H__"},
      {{"tex1D", "tex2D", "tex3D", "texCubemap"}, "-D__TEXTURE_INDIRECT_FUNCTIONS_H__"},
      {{"surf1D", "surf2D", "surf3D", "surfCubemap"}, "-D__SURFACE_INDIRECT_FUNCTIONS_H__"},
      // These would come with <cmath>'s special functions, which Extras leaves out.
      {{"std", "__gnu_cxx"}, "", "-include=bits/stl_algobase.h,limits"}};
  return headers;
}

// Not in the middle of another name. "std" must be all of one, or else <stdio.h> would count.
bool has_name_starting(std::string_view text, std::string_view start) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(start); at != std::string_view::npos; at = text.find(start, at + 1)) {
    if (!is_in_name(at - 1) && (start != "std" || !is_in_name(at + start.size()))) return true;
  }
  return false;
}

// NVIDIA's other headers count on all of them.
bool includes_cuda_library(std::string_view text) {
  constexpr std::array starts = {
      "cuda_fp", "cuda_bf", "cuda_pipeline", "cuda_awbarrier", "cooperative_groups", "mma.h", "thrust/",
      "cub/",    "cuda/",   "curand",        "cublas"};
  return std::ranges::any_of(starts, [&](const char* start) { return has_name_starting(text, start); });
}

}  // namespace

void OptionalHeaders::keep_for(std::string_view text) {
  if (includes_cuda_library(text)) keep_all();
  const auto is_used = [&](std::string_view name) { return has_name_starting(text, name); };
  for (std::size_t row = 0; row < optional_headers().size(); ++row) {
    if (std::ranges::any_of(optional_headers()[row].names, is_used)) kept_ |= 1U << row;
  }
}

bool OptionalHeaders::keep_all() {
  const unsigned all = (1U << optional_headers().size()) - 1;
  return std::exchange(kept_, all) != all;
}

std::vector<std::string> OptionalHeaders::flags() const {
  std::vector<std::string> flags;
  for (std::size_t row = 0; row < optional_headers().size(); ++row) {
    const OptionalHeader& header = optional_headers()[row];
    const std::string_view flag = (kept_ >> row & 1) != 0 ? header.flag_with : header.flag_without;
    if (!flag.empty()) flags.emplace_back(flag);
  }
  return flags;
}

}  // namespace warpgrade
