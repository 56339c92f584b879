#include "judge/course_build/course_build.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "judge/cases/execution.hpp"
#include "judge/compile/diagnostics.hpp"
#include "judge/compile/legacy.hpp"
#include "judge/compile/symbols.hpp"
#include "judge/course_build/toolbox.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/digest.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "system/untrusted_files.hpp"

namespace warpgrade {
namespace {

// A Makefile hands the names of files to a shell, which would run whatever they spell.
bool is_safe_for_shell(std::string_view name) {
  return !name.starts_with('-') && std::ranges::all_of(name, [](unsigned char letter) {
    return letter > 127 || std::isalnum(letter) != 0 || contains("._+-/", std::string(1, letter));
  });
}

std::string last_lines(const ProcessResult& result, const std::string& root) {
  constexpr std::size_t most_bytes = 1500;
  const std::string log(trim(replace_all(
      trim(result.standard_error).empty() ? result.standard_output : result.standard_error, root, "")));
  return printable(log.substr(log.size() - std::min(log.size(), most_bytes)));
}

class CourseBuild {
 public:
  CourseBuild(const fs::path& scratch, const Toolkit& toolkit, const BuildRequest& request,
              const Sources& precompiled)
      : scratch_(scratch),
        request_(request),
        course_(*request.course),
        precompiled_(precompiled),
        toolbox_(toolkit, request, scratch, precompiled),
        project_(toolbox_.settings().project) {}

  Build run(const Confinement& confinement) {
    build_.source_root = project_.string() + "/";
    if (!write_files()) return build_;
    const ProcessResult result = run_sandboxed(confinement, toolbox_.command_for(course_.build));
    if (!result.succeeded()) {
      explain(result);
    } else if (left_course_files_alone() && take_program()) {
      read_records();
      build_.succeeded = true;
    }
    return build_;
  }

  // The objects that came from the course's files alone, with their records.
  const Sources& course_objects() const { return course_objects_; }

 private:
  bool refuse(const std::string& message, const std::string& hint) {
    build_.findings.push_back({FindingKind::compile_error, message, hint});
    return false;
  }

  bool write_files() {
    sources_ = decode_sources(request_.sources, request_.accepts_legacy, build_.findings);
    Sources files = course_.files;
    files.insert(request_.headers.begin(), request_.headers.end());
    for (const auto& [name, content] : sources_) {
      if (!course_.is_users_own && !is_safe_for_shell(name) &&
          std::ranges::count(course_.submit, name) == 0) {
        return refuse(fmt::format("the course's build cannot take a file named '{}'", printable_line(name)),
                      "Use only letters, digits, '.', '_', '+' and '-' in the names of files.");
      }
      files[name] = content;
    }
    for (auto& [name, content] : files) {
      if (is_build_script(name)) content = with_compilers_from(content, toolbox_.settings().wrappers);
    }
    fs::create_directories(project_);
    write_project_files(files, project_);
    return true;
  }

  void explain(const ProcessResult& result) {
    // A build may run any command for any time, so here the clock is no sign of a busy machine.
    if (result.ending != Ending::wall_limit) throw_if_machine_failed(result);
    const std::string summary = fmt::format("the build ('{}') {}", course_.build, describe_ending(result));
    const std::string log = last_lines(result, build_.source_root);
    const std::string message = log.empty() ? summary : summary + ": " + log;
    switch (result.ending) {
      case Ending::wall_limit:
      case Ending::idle_limit:
      case Ending::cpu_limit:
        return build_.findings.push_back({.kind = FindingKind::timeout,
                                          .message = message,
                                          .hint = "Look for a step that waits, or that never ends.",
                                          .by_wall_clock = true});
      case Ending::output_limit:
      case Ending::disk_limit: return build_.findings.push_back({FindingKind::output_limit, message});
      case Ending::memory_limit:
      case Ending::task_limit: return build_.findings.push_back({FindingKind::memory_limit, message});
      default: break;
    }
    // A program gets the CUDA runtime from a back end, so in the build the loader stops it.
    if (contains(log, "symbol lookup error") &&
        (contains(log, "symbol: __cuda") || contains(log, "symbol: cuda"))) {
      refuse(fmt::format(
                 "the build ('{}') runs a CUDA program, which no build can do; use a target that only builds",
                 course_.build),
             "warpgrade runs the program itself, after the build.");
      return;
    }
    const Finding unexplained{
        FindingKind::compile_error, message,
        contains(log, "No rule to make target") || contains(log, "Cannot find source file")
            ? "Hand in every file that the statement asks for, under exactly that name."
            : ""};
    for (Finding& finding : explain_failure(result, sources_, build_.source_root, unexplained))
      build_.findings.push_back(std::move(finding));
  }

  bool left_course_files_alone() {
    for (const auto& [name, content] : course_.files) {
      if (is_source_file(name) && read_left_file(project_, name).value_or(content) != content)
        return refuse(fmt::format("the build has changed the course's file {}", name), "Leave it as it is.");
    }
    return true;
  }

  std::set<std::string> linked_programs() const {
    std::set<std::string> names;
    const fs::path list = fs::path(toolbox_.settings().records) / linked_programs_file;
    for (const std::string& path : split(read_left_file(scratch_, list).value_or(""), '\n')) {
      if (!path.empty()) names.insert(printable_line(replace_all(path, build_.source_root, "")));
    }
    return names;
  }

  bool take_program() {
    const std::set<std::string> linked = linked_programs();
    const std::string name =
        course_.program.empty() && linked.size() == 1 ? *linked.begin() : course_.program;
    const std::string made = linked.empty() ? "it has linked no program"
                                            : fmt::format("it has linked {}", fmt::join(linked, ", "));
    if (name.empty())
      return refuse("the build must make one program, and " + made, "Name the program to run.");
    const std::optional<std::string> image = read_left_file(project_, name);
    if (!image) return refuse(fmt::format("the build has not made {}; {}", name, made), "");
    // The build can no longer reach the folder, but it may have left a link in this file's place.
    build_.module = scratch_ / "module.so";
    fs::remove_all(build_.module);
    write_file(build_.module, *image);
    Symbols symbols;
    if (image->starts_with("\177ELF") && image->size() > 64) add_symbols(build_.module, symbols);
    if (symbols.functions != std::vector<std::string>{"main"}) {
      return refuse(
          fmt::format("{} is not a program that was linked by the nvcc or g++ on PATH; {}", name, made),
          "Name the program itself, and not a script that starts it.");
    }
    build_.imports = std::move(symbols.undefined);
    return true;
  }

  void read_records() {
    std::set<std::string> roots = {project_};
    std::set<std::size_t> shims;
    std::vector<std::string> used_by_submission;
    Sources records = precompiled_;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(toolbox_.settings().records, error))
      records.emplace(entry.path().filename(), read_left_file(scratch_, entry.path()).value_or(""));
    for (const auto& [name, text] : records) {
      CompileRecord record;
      if (!name.ends_with(".json") || !decode(text, record)) continue;
      build_.kernels.merge(read_kernel_resources(record.log, request_.architecture));
      add_stack_frames(record.log, request_.architecture, build_.stack_frames);
      if (is_course_only(record)) {
        roots.insert(record.project);
        const std::string object = fs::path(name).replace_extension(".o");
        if (records.contains(object)) course_objects_.insert({{name, text}, {object, records.at(object)}});
      } else {
        shims.insert(record.shims.begin(), record.shims.end());
        used_by_submission.insert(used_by_submission.end(), record.undefined.begin(), record.undefined.end());
      }
    }
    for (const std::string& root : roots) add_course_paths(course_, root + "/", build_);
    set_course_imports(used_by_submission, build_);
    for (const std::size_t shim : shims) {
      if (shim < all_shims().size()) build_.findings.push_back(legacy_note(all_shims()[shim], sources_));
    }
  }

  // Such an object is the same for every submission, and tells nothing of the one that it was built with.
  bool is_course_only(const CompileRecord& record) const {
    return !record.inputs.empty() && std::ranges::all_of(record.inputs, [&](const std::string& name) {
      return course_.files.contains(name) || request_.headers.contains(name);
    });
  }

  const fs::path& scratch_;
  const BuildRequest& request_;
  const CourseProject& course_;
  const Sources& precompiled_;
  Toolbox toolbox_;
  fs::path project_;
  Sources sources_;
  Sources course_objects_;
  Build build_;
};

}  // namespace

Build run_course_build(const fs::path& scratch, const Toolkit& toolkit, const Confinement& confinement,
                       const BuildRequest& request) {
  std::optional<Sources> precompiled;
  if (!request.course->reference.empty()) {
    // Only the reference's build fills the cache: a submission's could put anything there.
    BuildRequest trusted = request;
    trusted.sources = request.course->reference;
    std::vector<Finding> notes;
    remove_course_files(trusted, notes);
    const fs::path file = cache_folder("course-objects") / build_key(toolkit, confinement, trusted);
    const FileLock lock(file.string() + ".lock");
    if (const auto packed = read_file_if_present(file)) precompiled = unpack_files(*packed);
    if (!precompiled) {
      const bool is_reference = request.sources == trusted.sources;
      const TempFolder own_scratch;
      const Sources none;
      CourseBuild first(is_reference ? scratch : own_scratch.path(), toolkit, trusted, none);
      Build build = first.run(confinement);
      precompiled = first.course_objects();
      if (build.succeeded) publish_file(file, pack_files(*precompiled));
      if (is_reference) return build;
      // Otherwise a broken Makefile would be every student's compile error.
      if (!build.succeeded)
        throw InputError("the task's reference does not build" + list_findings(build.findings));
    }
  }
  if (!precompiled) precompiled.emplace();
  return CourseBuild(scratch, toolkit, request, *precompiled).run(confinement);
}

}  // namespace warpgrade
