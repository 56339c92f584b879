#include "judge/course_build/invocation.hpp"

#include <algorithm>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>

#include "judge/compile/build.hpp"
#include "protocol/libraries.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using Words = std::vector<std::string>;
using Names = std::set<std::string_view>;

struct Option {
  std::string name;  // the short form; empty for a file
  std::string value;
  Words words;  // as given
};

std::string short_form(const std::string& name) {
  static const std::map<std::string, std::string> forms = {{"--output-file", "-o"},
                                                           {"--output-directory", "-odir"},
                                                           {"--pre-include", "-include"},
                                                           {"--library", "-l"},
                                                           {"--library-path", "-L"},
                                                           {"--include-path", "-I"},
                                                           {"--system-include", "-isystem"},
                                                           {"--define-macro", "-D"},
                                                           {"--undefine-macro", "-U"},
                                                           {"--compiler-bindir", "-ccbin"},
                                                           {"--compiler-options", "-Xcompiler"},
                                                           {"--linker-options", "-Xlinker"},
                                                           {"--ptxas-options", "-Xptxas"},
                                                           {"--gpu-architecture", "-arch"},
                                                           {"--gpu-code", "-code"},
                                                           {"--generate-code", "-gencode"},
                                                           {"--options-file", "-optf"},
                                                           {"--relocatable-device-code", "-rdc"},
                                                           {"--dependency-output", "-MF"},
                                                           {"--dependency-target-name", "-MT"},
                                                           {"--machine", "-m"},
                                                           {"--compile", "-c"},
                                                           {"--device-c", "-dc"},
                                                           {"--device-w", "-dw"},
                                                           {"--device-link", "-dlink"},
                                                           {"--device-debug", "-G"},
                                                           {"--generate-line-info", "-lineinfo"},
                                                           {"--generate-dependencies", "-M"},
                                                           {"--preprocess", "-E"},
                                                           {"--optimize", "--optimize"}};
  if (const auto found = forms.find(name); found != forms.end()) return found->second;
  return name.starts_with("--") ? name.substr(1) : name;
}

bool takes_value(std::string_view name) {
  static const Names names = {"-o",
                              "-odir",
                              "-include",
                              "-l",
                              "-L",
                              "-I",
                              "-isystem",
                              "-iquote",
                              "-idirafter",
                              "-D",
                              "-U",
                              "-ccbin",
                              "-Xcompiler",
                              "-Xlinker",
                              "-Xptxas",
                              "-Xnvlink",
                              "-Xcudafe",
                              "-Xfatbin",
                              "-arch",
                              "-code",
                              "-gencode",
                              "-optf",
                              "-rdc",
                              "-MF",
                              "-MT",
                              "-MQ",
                              "-m",
                              "-x",
                              "-std",
                              "-cudart",
                              "-cudadevrt",
                              "-maxrregcount",
                              "-default-stream",
                              "-Werror",
                              "-threads",
                              "-t",
                              "-keep-dir",
                              "-diag-suppress",
                              "-diag-warn",
                              "-diag-error",
                              "-ftz",
                              "-prec-div",
                              "-prec-sqrt",
                              "-fmad",
                              "-dopt",
                              "--optimize",
                              "-compress-mode",
                              "-param",
                              "-z",
                              "-u"};
  return names.contains(name);
}

// As a response file holds them: separated by white space, and perhaps in double quotes.
Words words_in(const std::string& text) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; stream >> std::quoted(word);) {
    // A quote may also open in the middle of a word: -I"my folder".
    for (std::string rest; std::ranges::count(word, '"') % 2 == 1 && stream >> rest;) word += " " + rest;
    words.push_back(replace_all(word, "\"", ""));
  }
  return words;
}

void add_options(const Words& words, bool is_nvcc, const fs::path& folder, unsigned depth,
                 std::vector<Option>& options) {
  for (std::size_t next = 0; next < words.size();) {
    const std::string& word = words[next++];
    if (word.empty()) continue;
    Option option{.value = word, .words = {word}};
    if (word.starts_with('@')) {
      option = {"-optf", word.substr(1)};
    } else if (word.starts_with('-')) {
      const std::size_t equals = word.find('=');
      option.name = short_form(word.substr(0, equals));
      option.value = equals == std::string::npos ? "" : word.substr(equals + 1);
      // The host compiler's -Werror stands alone, and nvcc's names what it is about.
      const bool has_value = takes_value(option.name) && (is_nvcc || option.name != "-Werror");
      if (has_value && equals == std::string::npos && next < words.size()) {
        option.value = option.words.emplace_back(words[next++]);
      } else if (!has_value && word.size() > 2 && contains("ILlDU", word.substr(1, 1)) &&
                 word != "-lineinfo" && word != "-lib" && word != "-link") {
        option = {word.substr(0, 2), word.substr(2), {word}};
      }
    }
    constexpr unsigned deepest = 8;
    if (option.name != "-optf") {
      options.push_back(std::move(option));
    } else if (depth < deepest) {
      add_options(words_in(read_file(folder / option.value)), is_nvcc, folder, depth + 1, options);
    }
  }
}

bool is_runtime_library(const std::string& name) {
  static const Names names = {"cudart", "cudart_static", "cudadevrt", "cuda", "culibos", "nvToolsExt"};
  return names.contains(name) || std::ranges::any_of(simulated_libraries, [&](std::string_view library) {
           return name.starts_with(library) && name != "cufftw";
         });
}

bool is_left_out(const Option& option) {
  static const Names names = {"-ccbin",
                              "-m",
                              "-m32",
                              "-m64",
                              "-G",
                              "-lineinfo",
                              "-dopt",
                              "-debug",
                              "-s",
                              "-pg",
                              "-pie",
                              "-no-pie",
                              "-fPIE",
                              "-fpie",
                              "-flto",
                              "-dlto",
                              "-MD",
                              "-MMD",
                              "-MP",
                              "-MT",
                              "-MQ",
                              "-keep",
                              "-run",
                              "-link",
                              "-Werror",
                              "-cudart",
                              "-cudadevrt",
                              "-rdynamic",
                              "-compress-mode",
                              "-keep-dir",
                              "-fsanitize",
                              "-fvisibility",
                              "-pedantic-errors"};
  return names.contains(option.name) || option.name.starts_with("-static") ||
         option.name.starts_with("-ggdb") || (option.name.starts_with("-g") && option.name.size() <= 3) ||
         (option.name == "-l" && is_runtime_library(option.value));
}

class InvocationReader {
 public:
  InvocationReader(bool is_nvcc, fs::path folder) : is_nvcc_(is_nvcc), folder_(std::move(folder)) {}

  Invocation read(const Words& arguments) {
    std::vector<Option> options;
    add_options(arguments, is_nvcc_, folder_, 0, options);
    for (const Option& option : options) {
      if (is_nvcc_ && (option.name == "-arch" || option.name == "-code" || option.name == "-gencode"))
        continue;
      if (option.name != "-ccbin") append(call_.without_architecture, option.words);
      if (option.name.empty()) {
        take_file(option.value);
      } else if (!is_left_out(option) && !take_action(option) && !take_path(option)) {
        take_flag(option);
      }
    }
    if (!has_input_) call_.action = Invocation::Action::other;
    return std::move(call_);
  }

 private:
  static void append(Words& list, const Words& more) { list.insert(list.end(), more.begin(), more.end()); }

  fs::path absolute(const std::string& path) const { return (folder_ / path).lexically_normal(); }

  void take_file(const std::string& path) {
    const std::string name = fs::path(path).filename();
    if (name.starts_with("lib") && is_runtime_library(name.substr(3, name.find('.') - 3))) return;
    // CMake names a file without an ending, to see what nvcc prints before it refuses that.
    has_input_ = has_input_ || fs::path(path).has_extension();
    if (is_compiled_file(path)) {
      call_.sources.push_back(absolute(path));
    } else if (!is_header_file(path)) {
      call_.link_arguments.push_back(path);
    }
  }

  bool take_action(const Option& option) {
    using Action = Invocation::Action;
    static const std::map<std::string, Action> actions = {{"-c", Action::compile},
                                                          {"-dc", Action::compile},
                                                          {"-dw", Action::compile},
                                                          {"-lib", Action::library},
                                                          {"-shared", Action::library},
                                                          {"-dlink", Action::device_link},
                                                          {"-E", Action::other},
                                                          {"-S", Action::other},
                                                          {"-M", Action::other},
                                                          {"-MM", Action::other},
                                                          {"-ptx", Action::other},
                                                          {"-cubin", Action::other},
                                                          {"-fatbin", Action::other},
                                                          {"-cuda", Action::other},
                                                          {"-dryrun", Action::other},
                                                          {"-r", Action::other},
                                                          {"-fsyntax-only", Action::other},
                                                          {"-version", Action::other}};
    if (option.name == "-rdc") call_.relocatable = option.value != "false";
    if (option.name == "-dc") call_.relocatable = true;
    const auto found = actions.find(option.name);
    // -shared also stands beside -c and -dlink, where it means nothing.
    if (found != actions.end() && call_.action != Action::other &&
        (found->second != Action::library || call_.action == Action::link)) {
      call_.action = found->second;
    }
    return found != actions.end() || option.name == "-rdc";
  }

  bool take_path(const Option& option) {
    if (option.name == "-o") {
      call_.output = absolute(option.value);
    } else if (option.name == "-odir") {
      call_.output_folder = absolute(option.value);
    } else if (option.name == "-MF") {
      call_.dependency_file = absolute(option.value);
    } else if (option.name == "-I" || option.name == "-isystem") {
      for (const std::string& path : values_of(option))
        append(call_.compile_flags, {option.name, absolute(path)});
    } else if (option.name == "-L" || option.name == "-l") {
      for (const std::string& value : values_of(option)) call_.link_arguments.push_back(option.name + value);
    } else {
      return false;
    }
    return true;
  }

  // nvcc takes a list where the host compiler takes one value.
  Words values_of(const Option& option) const {
    return is_nvcc_ ? split(option.value, ',') : Words{option.value};
  }

  void take_host_flags(const Option& option) {
    const bool is_for_linker = option.name == "-Xlinker";
    for (const std::string& flag : words_in(replace_all(option.value, ",", " "))) {
      if (is_for_linker) append(call_.link_arguments, {"-Xlinker", flag});
      if (is_for_linker || is_left_out({flag.substr(0, flag.find('='))})) continue;
      call_.compile_flags.push_back("-Xcompiler=" + flag);
      if (flag == "-fopenmp") call_.link_arguments.push_back(flag);
    }
  }

  void take_flag(const Option& option) {
    if (is_nvcc_ && (option.name == "-Xcompiler" || option.name == "-Xlinker")) {
      take_host_flags(option);
    } else if (option.name.starts_with("-Wl,") || Names{"-Xlinker", "-z", "-u"}.contains(option.name)) {
      append(call_.link_arguments, option.words);
    } else if (is_nvcc_ && option.name == "-std") {
      // The toolkit's own headers need C++17, which is the default.
      if (option.value.starts_with("c++2")) call_.compile_flags.push_back("-std=" + option.value);
    } else {
      append(call_.compile_flags, option.words);
      if (option.name == "-fopenmp") call_.link_arguments.push_back(option.name);
    }
  }

  bool is_nvcc_;
  fs::path folder_;
  bool has_input_ = false;
  Invocation call_;
};

}  // namespace

Invocation read_invocation(const std::vector<std::string>& arguments, bool is_nvcc, const fs::path& folder) {
  return InvocationReader(is_nvcc, folder).read(arguments);
}

}  // namespace warpgrade
