#include "judge/compile/toolkit_headers.hpp"

#include <regex>

#include <fmt/format.h>

namespace warpgrade {

std::optional<std::string> missing_toolkit_header(const std::string& log_line) {
  // As g++ and as nvcc's front end word it.
  static const std::regex missing(
      R"re(fatal error: (\S+): No such file or directory|cannot open source file "([^"]+)")re");
  // The headers that come in packages of their own.
  static const std::regex optional_header(
      R"((cublas(_v2|_api|Lt|Xt)?|curand(_kernel|_mtgp32|_mtgp32_host|_mtgp32dc_p_11213|_normal|_uniform)?)"
      R"(|cufft(Xt|w)?|cusparse(_v2)?|cusolver(Dn|Sp|Rf|Mg|_common)|npp[is]?|nvjpeg|nvrtc|nvml|nvJitLink|cufile)"
      R"(|cupti|cuda_profiler_api|cudaProfiler|nvtx3/nvToolsExt|(nvtx3/)?nvToolsExtCuda(Rt)?|cudnn|nccl)\.h|nvtx3/nvtx3\.hpp)");
  std::smatch match;
  if (!std::regex_search(log_line, match, missing)) return std::nullopt;
  const std::string header = match.str(1) + match.str(2);
  return std::regex_match(header, optional_header) ? std::optional(header) : std::nullopt;
}

std::string how_to_install(const std::string& header) {
  for (const std::string library : {"cublas", "curand", "cufft", "cusparse", "cusolver", "nvtx"}) {
    if (!header.starts_with(library)) continue;
    const bool is_nvtx = library == "nvtx";
    const std::string package = is_nvtx ? "cuda-nvtx" : "lib" + library + "-dev";
    return fmt::format(
        "install the package {} for its release from NVIDIA's repository, or {} from conda-forge", package,
        is_nvtx ? "cuda-nvtx-dev" : package);
  }
  return "install that library or the whole toolkit";
}

}  // namespace warpgrade
