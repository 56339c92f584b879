// The cache around the compiler.
#include <algorithm>

#include "judge/compile/build.hpp"

#include <fmt/format.h>

#include "evidence/json_fields.hpp"
#include "judge/compile/compilation.hpp"
#include "judge/compile/entry_point.hpp"
#include "judge/compile/legacy.hpp"
#include "judge/compile/units.hpp"
#include "judge/course_build/course_build.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

void to_json(Json& json, const KernelResources& value);
void from_json(const Json& json, KernelResources& value);
WARPGRADE_JSON_FIELDS(Build, succeeded, findings, source_root, imports, kernels, course_imports, course_files,
                      stack_frames)

namespace {

std::optional<Finding> refuse_size(const Sources& sources, bool has_own_build) {
  constexpr std::size_t most_megabytes = 8;
  constexpr std::size_t most_files = 2000;
  constexpr std::size_t most_units = 32;
  const auto refusal = [](const std::string& message) {
    return Finding{FindingKind::compile_error, message, "Hand in only the sources that the task needs."};
  };
  std::size_t bytes = 0;
  for (const auto& [name, content] : sources) bytes += content.size();
  if (bytes > most_megabytes << 20)
    return refusal(fmt::format("the sources are larger than the limit of {} MB", most_megabytes));
  if (sources.size() > most_files)
    return refusal(fmt::format("there are {} source files, and the limit is {}", sources.size(), most_files));
  if (const std::size_t units = choose_units(sources).size(); units > most_units && !has_own_build)
    return refusal(fmt::format("there are {} files to compile, and the limit is {}", units, most_units));
  return std::nullopt;
}

std::optional<Build> read_cached(const fs::path& record, const fs::path& module) {
  const auto text = read_file_if_present(record);
  if (!text) return std::nullopt;
  try {
    auto build = Json::parse(*text).get<Build>();
    if (!build.succeeded || fs::exists(module)) return build;
  } catch (const Json::exception&) {
    // A damaged entry is built again.
  }
  return std::nullopt;
}

Build cached_build(const Toolkit& toolkit, const Confinement& confinement, const BuildRequest& request) {
  const bool has_own_build = request.course && !request.course->build.empty();
  if (const auto refusal = refuse_size(request.sources, has_own_build)) return {.findings = {*refusal}};
  const std::string key = build_key(toolkit, confinement, request);
  const fs::path folder = cache_folder("builds");
  const fs::path record = folder / (key + ".json");
  const fs::path module = folder / (key + ".so");
  // Identical submissions compile once, and the module and its record always belong together.
  const FileLock lock(folder / (key + ".lock"));
  std::optional<Build> build = read_cached(record, module);
  // A course's build may have failed for want of something that has been installed since.
  if (!build || (has_own_build && !build->succeeded)) {
    const TempFolder scratch;
    build = (has_own_build ? run_course_build : compile_in)(scratch.path(), toolkit, confinement, request);
    if (build->succeeded) publish_file(module, read_file(build->module));
    // What a limit decided may come out otherwise next time.
    const auto is_limit = [](const Finding& finding) {
      return group_of(finding.kind) == FindingGroup::process;
    };
    if (std::ranges::none_of(build->findings, is_limit)) publish_file(record, json_text(*build));
  }
  build->key = key;
  build->module = module;
  build->library_folder = toolkit.runtime_library.parent_path();
  return *build;
}

}  // namespace

std::string build_key(const Toolkit& toolkit, const Confinement& confinement, const BuildRequest& request) {
  Digest digest("build 4");
  // What compiles without a sandbox may have included anything.
  digest.add("sandbox", name_of(confinement.isolation));
  digest.add("grader", WARPGRADE_VERSION)
      .add("toolkit", toolkit.description())
      .add("nvcc", toolkit.nvcc.string());
  digest.add("host compiler", toolkit.host_compiler.string());
  for (const std::string& flag : compiler_flags(request)) digest.add("flag", flag);
  for (const std::string& library : request.libraries) digest.add("library", library);
  for (const auto& [name, content] : request.sources) digest.add("source", name).add("content", content);
  for (const auto& [name, content] : request.headers) digest.add("header", name).add("content", content);
  if (request.course) digest.add("course", request.course->identity);
  for (const Shim& shim : all_shims()) digest.add("shim", request.accepts_legacy ? shim.code : "");
  return digest.add("entry", EntryPoint::make(request.entry)->identity()).hex();
}

Build build_submission(const Toolkit& toolkit, const Confinement& confinement, const BuildRequest& request) {
  BuildRequest own = request;
  std::vector<Finding> notes;
  remove_course_files(own, notes);
  Build build = cached_build(toolkit, confinement, own);
  build.findings.insert(build.findings.end(), notes.begin(), notes.end());
  return build;
}

std::string_view library_of(std::string_view symbol) {
  for (const std::string_view library : {"cublas", "curand", "cufft", "cusparse", "cusolver"}) {
    if (symbol.starts_with(library)) return library;
  }
  return {};
}

bool calls_library(const Build& build, std::string_view library) {
  return std::ranges::count(build.imports, library, library_of) > 0;
}

}  // namespace warpgrade
