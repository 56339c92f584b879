#include "judge/course_build/wrapper.hpp"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include <fmt/format.h>
#include <boost/process/args.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>
#include <boost/process/system.hpp>

#include "judge/compile/extras.hpp"
#include "judge/compile/legacy.hpp"
#include "judge/compile/linking.hpp"
#include "judge/compile/optional_headers.hpp"
#include "judge/compile/symbols.hpp"
#include "judge/course_build/invocation.hpp"
#include "system/errors.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"
#include "system/untrusted_files.hpp"

namespace warpgrade {
namespace {

using CommandLine = std::vector<std::string>;

CommandLine operator+(CommandLine line, const CommandLine& more) {
  line.insert(line.end(), more.begin(), more.end());
  return line;
}

[[noreturn]] void become(CommandLine line) {
  std::vector<char*> words;
  for (std::string& word : line) words.push_back(word.data());
  words.push_back(nullptr);
  execv(words.front(), words.data());
  throw system_fault("start " + line.front());
}

// CMake learns about a compiler from what it prints for small programs, so those go to the real one.
bool is_cmake_probe(const fs::path& folder) {
  return std::ranges::any_of(folder, [](const fs::path& part) {
    return part == "CMakeScratch" || part == "CMakeTmp" || part.string().starts_with("CompilerId");
  });
}

// The project's files in a rule that a compiler has written for make.
std::vector<std::string> inputs_in(const std::string& rule, const fs::path& project) {
  std::vector<std::string> inputs;
  const std::string names = replace_all(rule.substr(rule.find(':') + 1), "\\ ", "\t");
  for (const std::string& name : split(replace_all(replace_all(names, "\\\n", " "), "\n", " "), ' ')) {
    if (trim(name).empty()) continue;
    const fs::path path = fs::absolute(replace_all(name, "\t", " ")).lexically_normal();
    if (is_within(path, project)) inputs.push_back(path.lexically_relative(project));
  }
  return inputs;
}

class WrappedTool {
 public:
  WrappedTool(const ToolSettings& settings, const std::string& tool, const CommandLine& arguments)
      : settings_(settings),
        is_nvcc_(tool == "nvcc"),
        is_c_(!is_nvcc_ && !tool.ends_with("++")),
        arguments_(arguments),
        call_(read_invocation(arguments, is_nvcc_, fs::current_path())) {}

  bool run() {
    using Action = Invocation::Action;
    if (call_.action == Action::other || is_cmake_probe(fs::current_path())) pass_on();
    work_.emplace();
    CommandLine objects;
    for (const fs::path& source : call_.sources) {
      objects.push_back(call_.action == Action::compile
                            ? output_or(fs::path(source.filename()).replace_extension(".o"))
                            : temporary(fmt::format("{}.o", objects.size())));
      if (!compile(source, objects.back())) return false;
    }
    if (!call_.dependency_file.empty()) write_file(call_.dependency_file, "");
    const CommandLine inputs = objects + call_.link_arguments;
    if (call_.action == Action::device_link) return link_device_code(inputs, output_or("a_dlink.o"));
    if (call_.action == Action::library) return archive(inputs);
    return call_.action == Action::compile || link(inputs);
  }

 private:
  std::string temporary(const std::string& name) const { return work_->path() / name; }

  std::string output_or(const fs::path& usual) const {
    return call_.output.empty() ? fs::absolute(call_.output_folder / usual) : call_.output;
  }

  CommandLine real_compiler() const {
    if (is_nvcc_) return {settings_.nvcc, "-ccbin", settings_.host_compiler};
    const fs::path host = settings_.host_compiler;
    const fs::path for_c = host.parent_path() / replace_all(host.filename(), "g++", "gcc");
    return {is_c_ && fs::exists(for_c) ? for_c : host};
  }

  [[noreturn]] void pass_on() const {
    if (!is_nvcc_) become(real_compiler() + arguments_);
    // CMake links with the host compiler that it sees nvcc use.
    become(CommandLine{settings_.nvcc, "-ccbin", settings_.wrappers + "/g++",
                       fmt::format("-arch=sm_{}", settings_.architecture)} +
           call_.without_architecture);
  }

  // What it prints is left in log_.
  bool try_to_run(const CommandLine& line) {
    namespace process = boost::process;
    const std::string file = temporary("log");
    fs::remove(file);
    const int status = process::system(process::exe = line.front(),
                                       process::args = CommandLine(line.begin() + 1, line.end()),
                                       (process::std_out & process::std_err) > file);
    log_ = read_file(file);
    return status == 0;
  }

  bool fail() const {
    fmt::print(stderr, "{}", log_);
    return false;
  }

  CommandLine own_flags() const {
    if (is_nvcc_) return settings_.flags + CommandLine{"-Xcompiler=" + macro_prefix_flag()};
    // A Makefile often names the headers of a toolkit that is long gone.
    CommandLine flags = {"-w", "-idirafter", settings_.include_folder, macro_prefix_flag()};
    constexpr std::string_view for_host = "-Xcompiler=";
    for (const std::string& flag : settings_.flags) {
      if (flag.starts_with(for_host)) flags = flags + split(flag.substr(for_host.size()), ',');
    }
    return flags;
  }

  // A program that prints __FILE__ must print the same in every build.
  std::string macro_prefix_flag() const { return fmt::format("-fmacro-prefix-map={}/=", settings_.project); }

  std::string key_of(const fs::path& source) const {
    Digest digest("course object 1");
    for (const std::string& word :
         real_compiler() + call_.compile_flags +
             CommandLine{source, fs::current_path(), call_.relocatable ? "-dc" : "-c"}) {
      digest.add("word", replace_all(word, settings_.project, ""));
    }
    return digest.hex();
  }

  // As in warpgrade's own build, a shim or an extra is added only after an error has named it.
  bool compile_with_retries(const fs::path& source, const std::string& object, CompileRecord& record) {
    const bool is_cuda = is_nvcc_ && source.extension() == ".cu";
    Extras extras;
    OptionalHeaders headers;
    headers.keep_all();  // which files it includes is not known yet
    std::string prelude;
    while (true) {
      CommandLine line = real_compiler() + call_.compile_flags + own_flags();
      if (is_cuda) line = line + extras.flags() + headers.flags();
      if (!prelude.empty()) line = line + CommandLine{"-include", temporary("legacy.h")};
      if (try_to_run(line + CommandLine{"-I", work_->path(), "-MD", "-MF", temporary("rule"),
                                        call_.relocatable ? "-dc" : "-c", source, "-o", object})) {
        return true;
      }
      if (is_cuda && extras.add_named_by(log_)) continue;
      const std::size_t before = record.shims.size();
      for (const Shim* shim : shims_named_by(log_)) {
        const auto position = static_cast<std::size_t>(shim - all_shims().data());
        if (!settings_.accepts_legacy || std::ranges::count(record.shims, position) > 0) continue;
        record.shims.push_back(position);
        if (shim->header.empty()) write_file(temporary("legacy.h"), prelude += shim->code);
        if (!shim->header.empty()) write_file(temporary(std::string(shim->header)), shim->code);
      }
      if (record.shims.size() == before) return fail();
    }
  }

  bool compile(const fs::path& source, const std::string& object) {
    const std::string key = key_of(source);
    if (const auto ready = read_file_if_present(fs::path(settings_.precompiled) / (key + ".o"))) {
      write_file(object, *ready);
      return true;
    }
    CompileRecord record{.project = settings_.project};
    if (!compile_with_retries(source, object, record)) return false;
    Symbols symbols;
    add_symbols(object, symbols);
    record.inputs = inputs_in(read_file(temporary("rule")), settings_.project);
    record.undefined = std::move(symbols.undefined);
    record.log = log_;
    write_file(fs::path(settings_.records) / (key + ".o"), read_file(object));
    write_file(fs::path(settings_.records) / (key + ".json"), encode(record));
    return true;
  }

  static bool is_file_argument(const std::string& word) {
    return !word.starts_with('-') && fs::is_regular_file(word);
  }

  bool link_device_code(const CommandLine& inputs, const std::string& output) {
    CommandLine line = {settings_.nvcc, "-ccbin", settings_.host_compiler, "-dlink", "-Xcompiler=-fPIC",
                        "-o",           output};
    std::ranges::copy_if(inputs, std::back_inserter(line), [](const std::string& word) {
      return word.starts_with("-l") || word.starts_with("-L") ||
             (is_file_argument(word) && (word.ends_with(".o") || word.ends_with(".a")));
    });
    return try_to_run(line + settings_.architecture_flags) || fail();
  }

  // A shared library becomes an archive under the same name, so that all of the program is in one module.
  bool archive(const CommandLine& inputs) {
    const std::string output = output_or("a.a");
    fs::remove(output);
    CommandLine line = {"/usr/bin/env", "ar", "qcs", output};
    std::ranges::copy_if(inputs, std::back_inserter(line), [](const std::string& word) {
      return is_file_argument(word) && word.ends_with(".o");
    });
    return try_to_run(line) || fail();
  }

  // With start-up code and a loader's name, a shared object is a program too. A build can then run a tool
  // that it has made, such as a generator of data.
  CommandLine start_up_arguments() const {
    Dl_info loader{};
    if (dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &loader) == 0) return {"-l:Scrt1.o"};
    write_file(temporary("loader.s"),
               fmt::format(".section .interp,\"aR\"\n.asciz \"{}\"\n", loader.dli_fname));
    return {"-l:Scrt1.o", temporary("loader.s"), "-Wl,-e,_start"};
  }

  bool link(const CommandLine& inputs) {
    const std::string module = temporary("module.so");
    write_file(temporary("exports"), exports_script({"main"}));
    CommandLine line = CommandLine{settings_.host_compiler, "-o", module} +
                       module_flags(settings_.host_compiler, temporary("exports")) + start_up_arguments() +
                       inputs + settings_.link_flags + CommandLine{"-L" + settings_.library_folder};
    // Archives hide what the program needs until it has been linked once.
    if (!try_to_run(line)) return fail();
    Symbols symbols;
    add_symbols(module, symbols);
    const auto awaits_device_link = [](const std::string& name) {
      return name.starts_with("__cudaRegisterLinkedBinary");
    };
    if (std::ranges::any_of(symbols.undefined, awaits_device_link)) {
      line.push_back(temporary("device.o"));
      if (!link_device_code(inputs, line.back())) return false;
      add_symbols(line.back(), symbols);
    }
    if (!try_to_run(line + library_flags(symbols.undefined, settings_.library_folder))) return fail();
    const std::string output = output_or("a.out");
    fs::remove(output);
    write_program(output, read_file(module));
    std::ofstream(fs::path(settings_.records) / linked_programs_file, std::ios::app) << output + "\n";
    return true;
  }

  const ToolSettings& settings_;
  bool is_nvcc_;
  bool is_c_;
  const CommandLine& arguments_;
  Invocation call_;
  std::optional<TempFolder> work_;
  std::string log_;
};

}  // namespace

int run_wrapped_tool(const ToolSettings& settings, const std::string& tool,
                     const std::vector<std::string>& arguments) {
  return WrappedTool(settings, tool, arguments).run() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace warpgrade
