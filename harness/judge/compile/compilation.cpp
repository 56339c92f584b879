#include "judge/compile/compilation.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "judge/compile/course_objects.hpp"
#include "judge/compile/course_project.hpp"
#include "judge/compile/diagnostics.hpp"
#include "judge/compile/entry_point.hpp"
#include "judge/compile/extras.hpp"
#include "judge/compile/legacy.hpp"
#include "judge/compile/linking.hpp"
#include "judge/compile/optional_headers.hpp"
#include "judge/compile/stub_object.hpp"
#include "judge/compile/symbols.hpp"
#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/headers.hpp"

namespace warpgrade {
namespace {

using Arguments = std::vector<std::string>;

void append(Arguments& list, const Arguments& more) {
  list.insert(list.end(), more.begin(), more.end());
}

class Compilation {
 public:
  Compilation(fs::path scratch, const Toolkit& toolkit, const Confinement& confinement,
              const BuildRequest& request)
      : scratch_(std::move(scratch)), toolkit_(toolkit), confinement_(confinement), request_(request) {}

  Build run() {
    write_sources();
    if (units_.empty() || (sources_.empty() && !course_.files.empty())) {
      build_.findings.push_back(
          {FindingKind::missing_entry, "the submission holds no .cu file", "Hand in your CUDA source file."});
      return build_;
    }
    relocatable_ =
        std::ranges::count_if(units_, &Unit::is_cuda) > 1 || has_flag("--relocatable-device-code=true");
    build_.succeeded =
        std::ranges::all_of(units_, [&](const Unit& unit) { return reuse(unit) || compile(unit); }) && link();
    if (build_.succeeded && request_.accepts_legacy)
      note_pause_calls(sources_, build_.imports, build_.findings);
    return build_;
  }

  std::optional<CourseObject> run_alone(const std::string& source, bool relocatable) {
    write_sources();
    relocatable_ = relocatable;
    const auto unit = std::ranges::find(units_, source, &Unit::source);
    if (unit == units_.end() || !compile(*unit)) return std::nullopt;
    return CourseObject{read_file(scratch_ / unit->object), last_log_, build_.source_root, relocatable_};
  }

 private:
  bool has_flag(std::string_view flag) const { return std::ranges::count(request_.flags, flag) > 0; }

  void write_sources() {
    build_.source_root = scratch_.string() + "/";
    sources_ = decode_sources(request_.sources, request_.accepts_legacy, build_.findings);
    Sources all = sources_;
    constexpr std::size_t largest_included_data = 1 << 20;
    for (const auto& [name, content] : course_.files) {
      if (is_source_file(name) || is_ready_made(name) || content.size() <= largest_included_data)
        all.emplace(name, content);
    }
    for (const auto& [name, content] : all) write_file(scratch_ / name, content);
    for (const auto& [name, content] : request_.headers) write_file(scratch_ / header_folder / name, content);
    for (const auto& file : all) optional_headers_.keep_for(file.second);
    for (const auto& file : request_.headers) optional_headers_.keep_for(file.second);
    add_course_paths(course_, build_.source_root, build_);
    units_ = choose_units(all);
    for (Unit& unit : units_) unit.is_cuda = unit.is_cuda || has_flag("--x=cu");
  }

  // Whether the unit is the course's, and its object has been put in place.
  bool reuse(const Unit& unit) {
    if (sources_.contains(unit.source)) return false;
    const std::optional<CourseObject> object =
        course_object(toolkit_, confinement_, request_, unit.source, relocatable_ && unit.is_cuda);
    if (!object) return false;
    write_file(scratch_ / unit.object, object->code);
    relocatable_ = relocatable_ || object->relocatable;
    build_.kernels.merge(read_kernel_resources(object->log, request_.architecture));
    add_stack_frames(object->log, request_.architecture, build_.stack_frames);
    add_course_paths(course_, object->root, build_);
    reused_.insert(unit.object);
    return true;
  }

  ProcessResult run_tool(Arguments arguments) const {
    ProcessResult result =
        run_sandboxed(confinement_, toolkit_command(toolkit_, std::move(arguments), scratch_));
    throw_if_machine_failed(result);
    return result;
  }

  bool fail(const ProcessResult& result) {
    for (Finding& finding : explain_failure(result, sources_, build_.source_root)) {
      build_.findings.push_back(std::move(finding));
    }
    return false;
  }

  bool compile(const Unit& unit) {
    std::vector<const Shim*> shims;
    std::string epilogue = entry_->epilogue(unit.is_cuda);
    optional_headers_.keep_for(epilogue);
    for (const std::string& define : request_.defines) optional_headers_.keep_for(define);
    while (true) {
      write_file(scratch_ / unit.wrapper, wrapper_text(unit, shims, epilogue));
      Arguments arguments = {toolkit_.nvcc, "-ccbin", toolkit_.host_compiler};
      append(arguments, compiler_flags(request_));
      if (unit.is_cuda) append(arguments, extras_.flags());
      if (unit.is_cuda) append(arguments, optional_headers_.flags());
      append(arguments, {relocatable_ ? "-dc" : "-c", unit.wrapper, "-o", unit.object});
      const ProcessResult result = run_tool(std::move(arguments));
      const std::string log = result.standard_error + result.standard_output;
      if (result.succeeded()) {
        last_log_ = log;
        build_.kernels.merge(read_kernel_resources(log, request_.architecture));
        add_stack_frames(log, request_.architecture, build_.stack_frames);
        for (const Shim* shim : shims) build_.findings.push_back(legacy_note(*shim, sources_));
        return true;
      }
      if (unit.is_cuda && result.ending == Ending::exited && optional_headers_.keep_all()) continue;
      if (const std::vector<std::string> errors = errors_in_epilogue(log);
          !errors.empty() && !epilogue.empty()) {
        if (blames_submission(errors)) return false;
        epilogue.clear();
      } else if (!adapt_to(log, shims)) {
        return fail(result);
      }
    }
  }

  bool blames_submission(const std::vector<std::string>& epilogue_errors) {
    return std::ranges::any_of(epilogue_errors, [&](const std::string& message) {
      const std::optional<Finding> finding = entry_->explain_epilogue_error(message);
      if (finding) build_.findings.push_back(*finding);
      return finding.has_value();
    });
  }

  // Whether the errors name something that another attempt can supply.
  bool adapt_to(const std::string& log, std::vector<const Shim*>& shims) {
    if (!relocatable_ && (contains(log, "requires separate compilation mode") ||
                          contains(log, "Unresolved extern function 'cuda"))) {
      relocatable_ = true;
      return true;
    }
    if (extras_.add_named_by(log)) return true;
    if (!request_.accepts_legacy) return false;
    const std::size_t before = shims.size();
    for (const Shim* shim : shims_named_by(log)) {
      if (std::ranges::count(shims, shim) > 0) continue;
      shims.push_back(shim);
      if (!shim->header.empty()) write_file(scratch_ / header_folder / shim->header, shim->code);
    }
    return shims.size() > before;
  }

  void add_stub(const EntryBinding& binding, Arguments& objects, Symbols& symbols) {
    if (binding.stub.empty()) return;
    for (const std::string& object : objects) {
      if (!binding.local_symbol.empty())
        run_tool({"/usr/bin/env", "objcopy", "--globalize-symbol=" + binding.local_symbol, object});
    }
    objects.emplace_back(".warpgrade-call.o");
    write_file(scratch_ / objects.back(), stub_object(toolkit_, confinement_, binding.stub));
    add_symbols(scratch_ / objects.back(), symbols);
  }

  bool link_device_code(Arguments& objects) {
    Arguments arguments = {toolkit_.nvcc,      "-ccbin", toolkit_.host_compiler, "-dlink",
                           "-Xcompiler=-fPIC", "-o",     ".warpgrade-link.o"};
    append(arguments, architecture_flags(request_));
    append(arguments, objects);
    const ProcessResult result = run_tool(std::move(arguments));
    objects.emplace_back(".warpgrade-link.o");
    return result.succeeded() || fail(result);
  }

  // Reading the C++ library is most of the linker's work. Most submissions need it only for the guards that
  // nvcc puts around a launch, and those they find in the driver.
  bool link_without_cpp_library(Arguments arguments, const Symbols& symbols) const {
    // What one object lacks may be in another, as the entry is for the stub.
    const auto is_from_library = [&](const std::string& symbol) {
      return symbol.starts_with("_Z") && std::ranges::count(symbols.functions, symbol) == 0;
    };
    if (uses_device_runtime(symbols.undefined) || std::ranges::any_of(symbols.undefined, is_from_library))
      return false;
    for (const char* symbol :
         {"__cxa_guard_acquire", "__cxa_guard_release", "__cxa_guard_abort", "__gxx_personality_v0"})
      arguments.push_back(fmt::format("-Wl,--ignore-unresolved-symbol={}", symbol));
    append(arguments, {"-nodefaultlibs", "-lm", "-lgcc_s", "-lc", "-lgcc"});
    return run_tool(std::move(arguments)).succeeded();
  }

  // Each file may bring a main of its own where the task has an entry. Otherwise only the course's main takes
  // the place of a student's.
  void weaken_mains() const {
    Symbols of_course;
    for (const Unit& unit : units_) {
      if (!sources_.contains(unit.source)) add_symbols(scratch_ / unit.object, of_course);
    }
    const bool course_has_main = std::ranges::count(of_course.functions, "main") > 0;
    for (const Unit& unit : units_) {
      if (entry_->ignores_main() ? units_.size() > 1 : course_has_main && sources_.contains(unit.source))
        run_tool({"/usr/bin/env", "objcopy", "--weaken-symbol=main", unit.object});
    }
  }

  // Whether any of the libraries that the request names is on this machine.
  bool add_installed_libraries(Arguments& arguments) const {
    const std::size_t before = arguments.size();
    for (const std::string& name : request_.libraries) {
      const ProcessResult found =
          run_tool({toolkit_.host_compiler, fmt::format("-print-file-name=lib{}.so", name)});
      if (found.standard_output.starts_with('/')) arguments.push_back("-l" + name);
    }
    return arguments.size() > before;
  }

  bool link() {
    weaken_mains();
    Arguments objects;
    Symbols of_submission;
    for (const Unit& unit : units_) {
      objects.push_back(unit.object);
      if (!reused_.contains(unit.object)) add_symbols(scratch_ / unit.object, of_submission);
    }
    if (relocatable_ && !link_device_code(objects)) return false;
    Symbols symbols;
    for (const std::string& object : objects) add_symbols(scratch_ / object, symbols);
    const std::variant<EntryBinding, Finding> bound = entry_->bind(symbols, build_.kernels);
    if (const auto* missing = std::get_if<Finding>(&bound)) {
      build_.findings.push_back(*missing);
      return false;
    }
    const auto& binding = std::get<EntryBinding>(bound);
    add_stub(binding, objects, symbols);

    write_file(scratch_ / ".warpgrade-exports", exports_script({binding.exported}));
    build_.module = scratch_ / ".warpgrade-module.so";
    Arguments arguments = {toolkit_.host_compiler, "-o", build_.module};
    append(arguments, module_flags(toolkit_.host_compiler, ".warpgrade-exports"));
    append(arguments, objects);
    append(arguments, ready_made_libraries(course_.files, scratch_, symbols));
    append(arguments, library_flags(symbols.undefined, toolkit_.runtime_library.parent_path()));
    if (!link_without_cpp_library(arguments, symbols)) {
      ProcessResult result = run_tool(arguments);
      // A library that was named but is not needed may as well be missing.
      if (!result.succeeded() && add_installed_libraries(arguments)) result = run_tool(std::move(arguments));
      if (!result.succeeded()) return fail(result);
    }
    Symbols linked;
    add_symbols(build_.module, linked);
    build_.imports = std::move(linked.undefined);
    if (!reused_.empty()) set_course_imports(of_submission.undefined, build_);
    return true;
  }

  fs::path scratch_;
  const Toolkit& toolkit_;
  const Confinement& confinement_;
  const BuildRequest& request_;
  std::unique_ptr<EntryPoint> entry_ = EntryPoint::make(request_.entry);
  const CourseProject no_course_;
  const CourseProject& course_ = request_.course ? *request_.course : no_course_;
  Sources sources_;               // the submission's own
  std::set<std::string> reused_;  // objects
  std::string last_log_;
  std::vector<Unit> units_;
  bool relocatable_ = false;
  Extras extras_;
  OptionalHeaders optional_headers_;
  Build build_;
};

}  // namespace

std::optional<CourseObject> compile_alone(const fs::path& scratch, const Toolkit& toolkit,
                                          const Confinement& confinement, const BuildRequest& request,
                                          const std::string& source, bool relocatable) {
  return Compilation(scratch, toolkit, confinement, request).run_alone(source, relocatable);
}

Build compile_in(const fs::path& scratch, const Toolkit& toolkit, const Confinement& confinement,
                 const BuildRequest& request) {
  return Compilation(scratch, toolkit, confinement, request).run();
}

}  // namespace warpgrade
