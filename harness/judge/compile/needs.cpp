#include "judge/compile/needs.hpp"

#include <algorithm>

#include "judge/compile/course_project.hpp"
#include "judge/compile/units.hpp"
#include "system/text/encoding.hpp"
#include "system/text/source_code.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct FeatureSpelling {
  unsigned architecture;
  std::string_view feature;
  std::vector<std::string_view> spellings;  // without spaces
};

// Code for 9.0 behind a test of __CUDA_ARCH__ is not among these: the path beside it is the one that the
// simulator can run.
const std::vector<FeatureSpelling>& feature_spellings() {
  static const std::vector<FeatureSpelling> features = {
      {80, "its asynchronous copies", {"cp.async", "memcpy_async", "cuda::pipeline"}},
      {80, "its asynchronous barriers", {"mbarrier", "cuda::barrier"}},
      {80,
       "its tensor core types",
       {"precision::tf32", ".tf32.", ".bf16.bf16", "m16n8k16", "m16n8k32",
        "bfloat16,wmma::", "double,wmma::", "bfloat16,nvcuda::", "bfloat16,row_major", "bfloat16,col_major"}},
      {80,
       "its warp reductions",
       {"redux.sync", "__reduce_add_sync", "__reduce_min_sync", "__reduce_max_sync", "__reduce_and_sync",
        "__reduce_or_sync", "__reduce_xor_sync"}},
      {80, "its large shared memory", {"cudaFuncAttributeMaxDynamicSharedMemorySize"}},
      {80, "its access policy window", {"AccessPolicyWindow"}},
      {80, "its test of __CUDA_ARCH__", {"__CUDA_ARCH__>=800", "__CUDA_ARCH__<800", "NV_PROVIDES_SM_80"}},
      {86, "its test of __CUDA_ARCH__", {"__CUDA_ARCH__>=860", "__CUDA_ARCH__<860"}},
      {89, "its test of __CUDA_ARCH__", {"__CUDA_ARCH__>=890", "__CUDA_ARCH__<890"}},
      {80, "its test of the compute capability", {"major<8", "major>=8"}},
  };
  return features;
}

// Whether the error may be about something that only a later architecture has.
bool hints_at_architecture(const Finding& error) {
  const auto says = [&](std::string_view part) { return contains(error.message, part); };
  constexpr std::array signs = {"sm_",    "compute_",        "rchitecture",     "compute capab",    "cluster",
                                "wmma::", "incomplete type", "identifier \"__", "function \"atomic"};
  return error.kind == FindingKind::compile_error && std::ranges::any_of(signs, says);
}

}  // namespace

ArchitectureNeed architecture_named_in(const BuildRequest& request) {
  ArchitectureNeed need;
  for (const Sources* files : {&request.sources, &request.headers}) {
    for (const auto& file : *files) {
      std::string code = without_comments(decode_text_file(file.second));
      std::erase_if(code, [](char character) { return character == ' ' || character == '\t'; });
      for (const FeatureSpelling& known : feature_spellings()) {
        const auto is_there = [&](std::string_view spelling) { return contains(code, spelling); };
        if (known.architecture > need.architecture && std::ranges::any_of(known.spellings, is_there))
          need = {known.architecture, std::string(known.feature)};
      }
    }
  }
  return need;
}

void add_needed_flags(BuildRequest& request) {
  if (request.course && !request.course->build.empty()) return;
  constexpr std::array<std::string_view, 9> headers_of_2020 = {
      "span", "concepts", "ranges", "numbers", "bit", "compare", "format", "latch", "source_location"};
  bool includes_openmp = false;
  bool is_of_2020 = false;
  for (const auto& file : request.sources) {
    for (const Include& include : includes_of(without_comments(file.second))) {
      includes_openmp |= include.name == "omp.h";
      is_of_2020 |= std::ranges::count(headers_of_2020, include.name) > 0;
    }
  }
  const auto add = [&](std::string_view option, std::string_view value) {
    const auto decides = [&](const std::string& flag) { return flag.starts_with(option); };
    if (std::ranges::none_of(request.flags, decides))
      request.flags.push_back(std::string(option).append(value));
  };
  if (includes_openmp) add("-Xcompiler=-fopenmp", "");
  if (is_of_2020) add("--std=", "c++20");
}

FittedBuild build_for_any_of(const std::vector<unsigned>& architectures, const Toolkit& toolkit,
                             const Confinement& confinement, BuildRequest request) {
  ArchitectureNeed need = architecture_named_in(request);
  auto next = std::ranges::lower_bound(architectures.begin(), architectures.end() - 1, need.architecture);
  request.architecture = need.architecture = *next;
  FittedBuild best{build_submission(toolkit, confinement, request), need};
  while (!best.build.succeeded && std::ranges::any_of(best.build.findings, hints_at_architecture)) {
    // The minor versions add next to nothing that a compiler could miss.
    next = std::ranges::lower_bound(next, architectures.end(), request.architecture / 10 * 10 + 10);
    if (next == architectures.end()) break;
    request.architecture = *next;
    Build later = build_submission(toolkit, confinement, request);
    if (later.succeeded || later.findings.size() < best.build.findings.size())
      best = {std::move(later), {*next, "code that does not compile for an earlier one"}};
  }
  return best;
}

}  // namespace warpgrade
