#include "judge/compile/compilation.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "judge/compile/diagnostics.hpp"
#include "judge/compile/entry_point.hpp"
#include "judge/compile/extras.hpp"
#include "judge/compile/legacy.hpp"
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

Arguments architecture_flags(const BuildRequest& request) {
  Arguments flags;
  for (const unsigned code :
       std::set{request.architecture, std::max(request.architecture, request.card_architecture)}) {
    flags.push_back(fmt::format("-gencode=arch=compute_{},code=sm_{}", request.architecture, code));
  }
  flags.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", request.architecture));
  return flags;
}

class Compilation {
 public:
  Compilation(fs::path scratch, const Toolkit& toolkit, const Confinement& confinement,
              const BuildRequest& request)
      : scratch_(std::move(scratch)), toolkit_(toolkit), confinement_(confinement), request_(request) {}

  Build run() {
    build_.source_root = scratch_.string() + "/";
    sources_ = decode_sources(request_.sources, request_.accepts_legacy, build_.findings);
    for (const auto& [name, content] : sources_) write_file(scratch_ / name, content);
    for (const auto& [name, content] : request_.headers) write_file(scratch_ / header_folder / name, content);
    units_ = choose_units(sources_);
    if (units_.empty()) {
      build_.findings.push_back(
          {FindingKind::missing_entry, "the submission holds no .cu file", "Hand in your CUDA source file."});
      return build_;
    }
    relocatable_ = std::ranges::count_if(units_, &Unit::is_cuda) > 1;
    build_.succeeded = std::ranges::all_of(units_, [&](const Unit& unit) { return compile(unit); }) && link();
    if (build_.succeeded && request_.accepts_legacy)
      note_pause_calls(sources_, build_.imports, build_.findings);
    return build_;
  }

 private:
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
    while (true) {
      write_file(scratch_ / unit.wrapper, wrapper_text(unit, shims, epilogue));
      Arguments arguments = {toolkit_.nvcc, "-ccbin", toolkit_.host_compiler};
      append(arguments, compiler_flags(request_));
      if (unit.is_cuda) append(arguments, extras_.flags());
      append(arguments, {relocatable_ ? "-dc" : "-c", unit.wrapper, "-o", unit.object});
      const ProcessResult result = run_tool(std::move(arguments));
      const std::string log = result.standard_error + result.standard_output;
      if (result.succeeded()) {
        build_.kernels.merge(read_kernel_resources(log, request_.architecture));
        for (const Shim* shim : shims) build_.findings.push_back(legacy_note(*shim, sources_));
        return true;
      }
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
    if (!relocatable_ && contains(log, "requires separate compilation mode")) {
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

  bool compile_stub(const EntryBinding& binding, Arguments& objects, Symbols& symbols) {
    if (binding.stub.empty()) return true;
    for (const std::string& object : objects) {
      if (!binding.local_symbol.empty())
        run_tool({"/usr/bin/env", "objcopy", "--globalize-symbol=" + binding.local_symbol, object});
    }
    write_file(scratch_ / ".warpgrade-call.cpp", binding.stub);
    objects.emplace_back(".warpgrade-call.o");
    const ProcessResult result = run_tool({toolkit_.host_compiler, "-std=c++17", "-O1", "-fPIC", "-w", "-c",
                                           ".warpgrade-call.cpp", "-o", objects.back()});
    if (!result.succeeded()) return fail(result);
    add_symbols(scratch_ / objects.back(), symbols);
    return true;
  }

  // The runtime's functions stay undefined, for each back end to supply its own.
  Arguments library_flags(const std::vector<std::string>& undefined) const {
    std::set<std::string> flags;
    for (const std::string& symbol : undefined) {
      if (!is_identifier(symbol)) continue;
      if (symbol.starts_with("cuda") || symbol.starts_with("__cuda"))
        flags.insert("-Wl,--ignore-unresolved-symbol=" + symbol);
      if (symbol.starts_with("omp_")) flags.insert("-lgomp");
      if (!library_of(symbol).empty()) flags.insert(fmt::format("-l{}", library_of(symbol)));
    }
    const std::string folder = toolkit_.runtime_library.parent_path().string();
    Arguments arguments = {"-L" + folder + "/", "-Wl,-rpath," + folder + "/", "-Wl,--as-needed", "-pthread"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    // The device runtime's own calls into the runtime cannot be listed beforehand.
    arguments.emplace_back(uses_device_runtime(undefined) ? "-lcudadevrt" : "-Wl,-z,defs");
    return arguments;
  }

  static bool uses_device_runtime(const std::vector<std::string>& undefined) {
    return std::ranges::any_of(undefined, [](const std::string& symbol) {
      return symbol.starts_with("__fatbinwrap") && contains(symbol, "cuda_device_runtime");
    });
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
  bool link_without_cpp_library(Arguments arguments, const std::vector<std::string>& undefined) const {
    const auto is_cpp = [](const std::string& symbol) { return symbol.starts_with("_Z"); };
    if (uses_device_runtime(undefined) || std::ranges::any_of(undefined, is_cpp)) return false;
    for (const char* symbol :
         {"__cxa_guard_acquire", "__cxa_guard_release", "__cxa_guard_abort", "__gxx_personality_v0"})
      arguments.push_back(fmt::format("-Wl,--ignore-unresolved-symbol={}", symbol));
    append(arguments, {"-nodefaultlibs", "-lm", "-lgcc_s", "-lc", "-lgcc"});
    return run_tool(std::move(arguments)).succeeded();
  }

  bool link() {
    Arguments objects;
    for (const Unit& unit : units_) {
      objects.push_back(unit.object);
      // Each file may bring a main of its own.
      if (entry_->ignores_main() && units_.size() > 1)
        run_tool({"/usr/bin/env", "objcopy", "--weaken-symbol=main", unit.object});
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
    if (!compile_stub(binding, objects, symbols)) return false;

    write_file(scratch_ / ".warpgrade-exports",
               fmt::format("{{ global: \"{}\"; local: *; }};\n", binding.exported));
    build_.module = scratch_ / ".warpgrade-module.so";
    Arguments arguments = {
        toolkit_.host_compiler, "-shared", "-o", build_.module,
        "-Wl,--version-script=.warpgrade-exports,--gc-sections,-Bsymbolic,-z,lazy,-z,noexecstack"};
    // The debug information of discarded code, such as an unused main, claims the addresses from 0 up.
    arguments.emplace_back("-Wl,-Ttext-segment=0x10000000");
    append(arguments, objects);
    append(arguments, library_flags(symbols.undefined));
    if (!link_without_cpp_library(arguments, symbols.undefined)) {
      const ProcessResult result = run_tool(std::move(arguments));
      if (!result.succeeded()) return fail(result);
    }
    Symbols linked;
    add_symbols(build_.module, linked);
    build_.imports = std::move(linked.undefined);
    return true;
  }

  fs::path scratch_;
  const Toolkit& toolkit_;
  const Confinement& confinement_;
  const BuildRequest& request_;
  std::unique_ptr<EntryPoint> entry_ = EntryPoint::make(request_.entry);
  Sources sources_;
  std::vector<Unit> units_;
  bool relocatable_ = false;
  Extras extras_;
  Build build_;
};

}  // namespace

std::vector<std::string> compiler_flags(const BuildRequest& request) {
  // The PTX stays readable and carries lines. Host code keeps a frame for every runtime call, to find its
  // line.
  Arguments flags = {"-std=c++17",
                     "-O2",
                     "--no-compress",
                     "-lineinfo",
                     "-Xptxas=-v",
                     "--expt-relaxed-constexpr",
                     "-w",
                     "-I.",
                     "-Xcompiler=-fPIC,-g1,-ffunction-sections,-fdata-sections,-fno-optimize-sibling-calls",
                     "-Xcompiler=-fno-crossjumping,-fno-tree-tail-merge"};
  append(flags, include_flags(request.headers, header_folder));
  append(flags, architecture_flags(request));
  for (const std::string& define : request.defines) flags.push_back("-D" + define);
  return flags;
}

Build compile_in(const fs::path& scratch, const Toolkit& toolkit, const Confinement& confinement,
                 const BuildRequest& request) {
  return Compilation(scratch, toolkit, confinement, request).run();
}

}  // namespace warpgrade
