#include "judge/compile/legacy.hpp"

#include <algorithm>

#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view thread_api_code =
#include "judge/compile/shims/thread_api.cuh.inc"
    ;
constexpr std::string_view device_properties_code =
#include "judge/compile/shims/device_properties.cuh.inc"
    ;
constexpr std::string_view prefetch_code =
#include "judge/compile/shims/prefetch.cuh.inc"
    ;
constexpr std::string_view warp_intrinsics_code =
#include "judge/compile/shims/warp_intrinsics.cuh.inc"
    ;
constexpr std::string_view conio_code =
#include "judge/compile/shims/conio.cuh.inc"
    ;
constexpr std::string_view nvtx_code =
#include "judge/compile/shims/nvtx.cuh.inc"
    ;

bool contains_any(std::string_view text, const std::vector<std::string_view>& parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

struct KnownError {
  std::vector<std::string_view> in_message;
  std::vector<std::string_view> in_source;
  std::string_view hint;
};

}  // namespace

std::span<const Shim> all_shims() {
  static const std::vector<Shim> shims = {
      {{"identifier \"cudaThread"},
       {"cudaThread"},
       thread_api_code,
       "",
       "the cudaThread functions were removed in CUDA 13",
       "Write cudaDeviceSynchronize for cudaThreadSynchronize, and cudaDeviceReset for cudaThreadExit."},
      {{"\"cudaDeviceProp\" has no member"},
       {"clockRate", "ClockRate", "deviceOverlap", "computeMode", "kernelExecTimeoutEnabled",
        "maxTexture1DLinear", "singleToDoublePrecisionPerfRatio", "cooperativeMultiDeviceLaunch"},
       device_properties_code,
       "",
       "this field of cudaDeviceProp was removed in CUDA 13",
       "Ask cudaDeviceGetAttribute instead, for example with cudaDevAttrClockRate or "
       "cudaDevAttrMemoryClockRate; "
       "for deviceOverlap, read asyncEngineCount."},
      {{"to \"cudaMemLocation\"", "\"cudaMemPrefetchAsync\" matches", "\"cudaMemAdvise\" matches"},
       {"cudaMemPrefetchAsync", "cudaMemAdvise"},
       prefetch_code,
       "",
       "since CUDA 13 this call takes a cudaMemLocation, not a device number",
       "Write cudaMemPrefetchAsync(p, bytes, cudaMemLocation{cudaMemLocationTypeDevice, device}, 0, "
       "stream)."},
      {{"without '.sync' is not supported", "identifier \"__shfl", "identifier \"__ballot\"",
        "identifier \"__any\"", "identifier \"__all\""},
       {"__shfl(", "__shfl_up(", "__shfl_down(", "__shfl_xor(", "__ballot(", "__any(", "__all("},
       warp_intrinsics_code,
       "",
       "votes and shuffles without _sync no longer exist",
       "Use the _sync form and name the lanes that take part: __shfl_down_sync(0xffffffff, value, offset)."},
      {{"conio.h: No such file"},
       {"conio.h"},
       conio_code,
       "conio.h",
       "conio.h exists only on Windows",
       "Remove the include and the call to getch; getchar() from <cstdio> waits for input everywhere."},
      {{"nvToolsExt.h: No such file"},
       {"nvToolsExt.h"},
       nvtx_code,
       "nvToolsExt.h",
       "nvToolsExt.h and its library were removed in CUDA 12.9",
       "Include <nvtx3/nvToolsExt.h>, which needs no library."},
  };
  return shims;
}

std::vector<const Shim*> shims_named_by(const std::string& log) {
  std::vector<const Shim*> named;
  for (const Shim& shim : all_shims()) {
    if (contains_any(log, shim.errors)) named.push_back(&shim);
  }
  return named;
}

void place_at_first(const std::vector<std::string_view>& spellings, const Sources& sources,
                    Finding& finding) {
  for (const auto& [name, content] : sources) {
    int number = 0;
    for (const std::string& line : split(content, '\n')) {
      ++number;
      if (!contains_any(line.substr(0, line.find("//")), spellings)) continue;
      finding.file = name;
      finding.line = number;
      return;
    }
  }
}

Finding legacy_note(const Shim& shim, const Sources& sources) {
  Finding note{FindingKind::legacy_api, std::string(shim.message), std::string(shim.hint)};
  place_at_first(shim.spellings, sources, note);
  return note;
}

Sources decode_sources(const Sources& sources, bool accepts_legacy, std::vector<Finding>& findings) {
  if (!accepts_legacy) return sources;
  Sources decoded;
  for (const auto& [name, content] : sources) {
    decoded[name] = decode_text_file(content);
    if (decoded[name] == content) continue;
    findings.push_back({FindingKind::legacy_api, "the file is saved as UTF-16 or with a byte order mark",
                        "Save it as plain UTF-8.", name, 1});
  }
  return decoded;
}

void note_pause_calls(const Sources& sources, const std::vector<std::string>& imports,
                      std::vector<Finding>& findings) {
  if (std::ranges::count(imports, "system") == 0) return;
  Finding note{FindingKind::legacy_api, "system(\"pause\") works only on Windows, and does nothing here",
               "Remove the call."};
  place_at_first({"\"pause\"", "\"PAUSE\"", "\"Pause\""}, sources, note);
  if (note.line > 0) findings.push_back(std::move(note));
}

std::string hint_for_error(std::string_view message, std::string_view source_line) {
  static const std::vector<KnownError> known = {
      {{},
       {"\u00ab", "\u00bb", "\u2039", "\u203a"},
       "This line has guillemets, as slides often print <<< and >>>. Type three plain < and three plain > "
       "instead."},
      {{},
       {"\u201c", "\u201d", "\u2018", "\u2019"},
       "This line has curly quotes, pasted from a document. Type plain \" or ' instead."},
      {{},
       {"\u2212", "\u2013", "\u00a0"},
       "This line has a typographic dash or space, pasted from a document. Type the line again."},
      {{"texture is not a template", "\"texture\"", "cudaBindTexture", "cudaUnbindTexture"},
       {},
       "Texture references were removed in CUDA 12. Create a cudaTextureObject_t with "
       "cudaCreateTextureObject and pass it to the kernel."},
      {{"function(\"cudaDeviceSynchronize\") from", "\"cudaDeviceSynchronize\" is undefined in device code"},
       {},
       "Since CUDA 12 a kernel cannot wait for its children. Move what follows the wait into another kernel, "
       "and launch that into cudaStreamTailLaunch."},
      {{"helper_cuda.h", "helper_functions.h", "helper_timer.h", "cutil.h"},
       {},
       "This header belongs to NVIDIA's samples, not to CUDA. Remove it and compare each call's result with "
       "cudaSuccess, "
       "or hand the header in with your source."},
      {{"book.h"},
       {},
       "This header belongs to the book CUDA by Example. Define HANDLE_ERROR yourself, or hand the header in "
       "with your source."},
      {{"windows.h", "Windows.h", "stdafx.h"},
       {},
       "This header exists only on Windows. Use the standard library, such as <chrono> for timing."},
      {{"No such file or directory"},
       {},
       "Hand in every header that you include. With 'warpgrade run', -I names a folder of headers."},
      {{"'__global__' does not name", "'__device__' does not name"},
       {},
       "Only a file whose name ends in .cu is compiled as CUDA. Rename it."},
      {{"too much shared data"},
       {},
       "A block can declare at most 48 KB of __shared__ arrays. Use smaller tiles."},
      {{"multiple definition", "Multiple definition"},
       {},
       "Two of the files define this. Hand in one version only."},
  };
  for (const KnownError& error : known) {
    if (contains_any(message, error.in_message) || contains_any(source_line, error.in_source))
      return std::string(error.hint);
  }
  for (const Shim& shim : all_shims()) {
    if (contains_any(message, shim.errors)) return std::string(shim.hint);
  }
  return "";
}

}  // namespace warpgrade
