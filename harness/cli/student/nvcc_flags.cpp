#include "cli/student/nvcc_flags.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "judge/compile/needs.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/text/source_code.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

enum class NvccEffect : std::uint8_t {
  none,  // it concerns warnings, debugging, optimisation or files that `run` does not make
  passed_on,
  architecture,
  host_options,
  library,
  include_folder,
  define,
  no_program,
  not_offered,
};

struct NvccOption {
  std::string_view long_name;
  std::string_view short_name;  // a value may follow a single letter directly
  NvccEffect effect = NvccEffect::none;
  bool takes_value = false;
  std::string_view values;  // those allowed, between spaces; any if empty
};

constexpr auto nvcc_options = [] {
  using enum NvccEffect;
  constexpr std::string_view truth = "true false";
  return std::to_array<NvccOption>({
      {"gpu-architecture", "arch", architecture, true},
      {"generate-code", "gencode", architecture, true},
      {"include-path", "I", include_folder, true},
      {"system-include", "isystem", include_folder, true},
      {"define-macro", "D", define, true},
      {"library", "l", library, true},
      {"compiler-options", "Xcompiler", host_options, true},
      {"undefine-macro", "U", passed_on, true},
      {"std", "std", passed_on, true, "c++03 c++11 c++14 c++17 c++20"},
      {"x", "x", passed_on, true, "cu"},
      {"relocatable-device-code", "rdc", passed_on, true, truth},
      {"default-stream", "default-stream", passed_on, true, "legacy null per-thread"},
      {"maxrregcount", "maxrregcount", passed_on, true},
      {"ftz", "ftz", passed_on, true, truth},
      {"prec-div", "prec-div", passed_on, true, truth},
      {"prec-sqrt", "prec-sqrt", passed_on, true, truth},
      {"fmad", "fmad", passed_on, true, truth},
      {"ftemplate-depth", "ftemplate-depth", passed_on, true},
      {"use_fast_math", "use_fast_math", passed_on},
      {"extended-lambda", "expt-extended-lambda", passed_on},
      {"restrict", "restrict", passed_on},
      {"extra-device-vectorization", "extra-device-vectorization", passed_on},
      {"gpu-code", "code", none, true},
      {"optimize", "O", none, true},
      {"dopt", "dopt", none, true},
      {"machine", "m", none, true},
      {"library-path", "L", none, true},
      {"compiler-bindir", "ccbin", none, true},
      {"cudart", "cudart", none, true},
      {"cudadevrt", "cudadevrt", none, true},
      {"ptxas-options", "Xptxas", none, true},
      {"linker-options", "Xlinker", none, true},
      {"nvlink-options", "Xnvlink", none, true},
      {"Xcudafe", "Xcudafe", none, true},
      {"Xfatbin", "Xfatbin", none, true},
      {"Werror", "Werror", none, true},
      {"diag-suppress", "diag-suppress", none, true},
      {"threads", "t", none, true},
      {"split-compile", "split-compile", none, true},
      {"keep-dir", "keep-dir", none, true},
      {"output-directory", "odir", none, true},
      {"output-file", "output-file", none, true},
      {"debug", "g"},
      {"device-debug", "G"},
      {"generate-line-info", "lineinfo"},
      {"source-in-ptx", "src-in-ptx"},
      {"resource-usage", "res-usage"},
      {"disable-warnings", "w"},
      {"verbose", "v"},
      {"pg", "pg"},
      {"keep", "save-temps"},
      {"run", "link"},
      {"dlink-time-opt", "dlto"},
      {"expt-relaxed-constexpr", "expt-relaxed-constexpr"},
      {"allow-unsupported-compiler", "allow-unsupported-compiler"},
      {"forward-unknown-to-host-compiler", "forward-unknown-to-host-linker"},
      {"Wno-deprecated-gpu-targets", "Wno-deprecated-declarations"},
      {"compile", "c", no_program},
      {"device-c", "dc", no_program},
      {"device-link", "dlink", no_program},
      {"preprocess", "E", no_program},
      {"ptx", "cubin", no_program},
      {"fatbin", "lib", no_program},
      {"shared", "shared", no_program},
      {"pre-include", "include", not_offered},
      {"options-file", "optf", not_offered},
      {"run-args", "run-args", not_offered},
  });
}();

struct NvccWord {
  const NvccOption* option = nullptr;
  std::optional<std::string> value;
};

NvccWord read_nvcc_word(std::string_view word) {
  if (word.size() < 2 || word.front() != '-') return {};
  const bool is_long = word[1] == '-';
  const std::string_view rest = word.substr(is_long ? 2 : 1);
  const std::string_view name = rest.substr(0, rest.find('='));
  for (const NvccOption& option : nvcc_options) {
    if (name != option.long_name && name != option.short_name) continue;
    if (name == rest) return {&option};
    return {&option, std::string(rest.substr(name.size() + 1))};
  }
  if (is_long || std::string_view("IDULlO").find(rest.front()) == std::string_view::npos) {
    if (rest != "m64" && !(rest.starts_with('t') && is_digits(rest.substr(1)))) return {};
  }
  return {&*std::ranges::find(nvcc_options, rest.substr(0, 1), &NvccOption::short_name),
          std::string(rest.substr(1))};
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> beginnings) {
  return std::ranges::any_of(beginnings, [&](std::string_view start) { return word.starts_with(start); });
}

// nvcc hands its options to a shell.
const std::string& require_plain(const std::string& value, std::string_view option) {
  const auto is_plain = [](char character) {
    return is_identifier_character(character) || contains("+-.=", {&character, 1});
  };
  if (value.empty() || !std::ranges::all_of(value, is_plain))
    throw InputError(fmt::format("{} takes only letters, digits and + - . = _, and got '{}'", option, value));
  return value;
}

class NvccReader {
 public:
  NvccFlags read(std::vector<std::string>& words) {
    for (std::size_t index = 0; index < words.size(); ++index) {
      const std::string& word = words[index];
      const bool has_next = index + 1 < words.size();
      // --arch with a plain number is the option of `run` itself.
      const bool is_own = word == "--arch" ? has_next && is_digits(words[index + 1])
                                           : word.starts_with("--arch=") && is_digits(word.substr(7));
      NvccWord read = is_own ? NvccWord{} : read_nvcc_word(word);
      if (read.option == nullptr) {
        take_other(word, index);
        continue;
      }
      if (read.option->takes_value && !read.value) {
        if (!has_next) throw InputError(fmt::format("{} needs a value", word));
        read.value = words[++index];
      }
      take(*read.option, word.substr(0, word.find('=')), read.value.value_or(""));
    }
    drop_name_of_executable();
    words = std::move(kept_);
    result_.architectures.assign(architectures_.begin(), architectures_.end());
    return std::move(result_);
  }

 private:
  void take_other(const std::string& word, std::size_t index) {
    // A whole command may have been pasted.
    const bool is_compiler = index == 1 && word == "nvcc" && !fs::is_directory(word);
    const bool is_for_host = starts_with_any(word, {"-f", "-W", "-march=", "-mavx", "-pthread", "-pedantic"});
    if (is_for_host) take_host_option(word);
    if (!is_compiler && !is_for_host) return kept_.push_back(word);
    is_nvcc_line_ = true;
  }

  void take(const NvccOption& option, const std::string& typed, const std::string& value) {
    const bool run_has_it = starts_with_any(typed, {"-I", "-D"});
    is_nvcc_line_ = is_nvcc_line_ || !run_has_it;
    switch (option.effect) {
      case NvccEffect::none: return;
      case NvccEffect::passed_on: return pass_on(option, typed, value);
      case NvccEffect::architecture: return take_architecture(typed, value);
      case NvccEffect::include_folder: return take_folders(value);
      case NvccEffect::define: kept_.insert(kept_.end(), {"-D", value}); return;
      case NvccEffect::host_options:
        for (const std::string& part : split(replace_all(value, " ", ","), ',')) take_host_option(part);
        return;
      case NvccEffect::library:
        for (const std::string& name : split(value, ',')) {
          // NVIDIA's libraries are found by the functions that the program calls.
          if (!starts_with_any(require_plain(name, "-l"), {"cu", "nv", "npp", "nccl"}) || name == "curl")
            result_.libraries.push_back(name);
        }
        return;
      case NvccEffect::no_program:
        throw InputError(
            fmt::format("with {} nvcc makes no program; leave it out, and name all source files", typed));
      case NvccEffect::not_offered: break;
    }
    throw InputError(
        fmt::format("run does not take nvcc's {}; give --build and the whole command, as in: --build 'nvcc "
                    "{} ... -o app' "
                    "-- ./app",
                    typed, typed));
  }

  void pass_on(const NvccOption& option, const std::string& typed, const std::string& value) {
    std::string flag = fmt::format("--{}", option.long_name);
    if (option.takes_value) {
      const std::vector<std::string> allowed = split(option.values, ' ');
      if (!option.values.empty() && std::ranges::count(allowed, value) == 0)
        throw InputError(fmt::format("{} does not take '{}'{}", typed, value, suggest(value, allowed)));
      const bool is_count = option.values.empty() && option.short_name != "U";
      if (is_count && !is_digits(value))
        throw InputError(fmt::format("{} takes a whole number, and got '{}'", typed, value));
      flag += '=';
      if (option.short_name != "U")
        std::erase_if(result_.flags, [&](const std::string& given) { return given.starts_with(flag); });
      flag += require_plain(value, typed);
    }
    result_.flags.push_back(std::move(flag));
  }

  // "sm_80", "compute_90a", "arch=compute_80,code=sm_80" or "native".
  void take_architecture(const std::string& typed, const std::string& value) {
    if (value == "native" || value.starts_with("all")) return;
    const std::size_t start = std::min(value.find("compute_"), value.find("sm_"));
    const unsigned named =
        start == std::string::npos ? 0 : std::strtoul(&value[value.find('_', start) + 1], nullptr, 10);
    if (named < 10 || named > 999) {
      throw InputError(fmt::format("{} takes a name such as {}, and got '{}'", typed,
                                   contains(typed, "gen") ? "arch=compute_80,code=sm_80" : "sm_80", value));
    }
    unsigned nearest = simulated_architectures.front();
    for (const unsigned simulated : simulated_architectures) {
      if (simulated <= named) nearest = simulated;
    }
    architectures_.insert(nearest);
    if (nearest == named || contains(typed, "gen")) return;
    result_.notes.push_back(
        fmt::format("there is no simulated sm_{}, so the program is built for sm_{}", named, nearest));
  }

  void take_folders(const std::string& value) {
    for (const std::string& folder : fs::is_directory(value) ? std::vector{value} : split(value, ',')) {
      // The compiler has its own toolkit's headers, and the system's.
      const bool is_implied = fs::exists(fs::path(folder) / "cuda_runtime.h") || folder == "/usr/include" ||
                              (folder.starts_with("/usr/local/cuda") && !fs::exists(folder));
      if (!is_implied) kept_.insert(kept_.end(), {"-I", folder});
    }
  }

  void take_host_option(const std::string& option) {
    if (option.starts_with("-I") && option.size() > 2) return take_folders(option.substr(2));
    if (starts_with_any(option, {"-fopenmp", "-ffast-math", "-ffp-contract", "-fpermissive", "-fwrapv", "-D",
                                 "-U", "-fsigned-char", "-funsigned-char", "-fno-strict-aliasing",
                                 "-march=", "-mavx", "-msse", "-mfma", "-mf16c"})) {
      result_.flags.push_back("-Xcompiler=" + require_plain(option, "-Xcompiler"));
    } else if (!option.empty() &&
               !starts_with_any(option, {"-W", "-w", "-O", "-g", "-fPI", "-fpi", "-pthread", "-pedantic",
                                         "-std=", "-m64", "-mtune="})) {
      result_.notes.push_back(fmt::format("the host compiler's option {} is left out", option));
    }
  }

  // For `run` itself, -o names a folder for the files that the program writes.
  void drop_name_of_executable() {
    const auto flag = std::ranges::find(kept_, "-o");
    if (flag == kept_.end() || flag + 1 == kept_.end()) return;
    const std::string& name = flag[1];
    if (fs::is_directory(name) || name.ends_with('/')) return;
    if (is_nvcc_line_ || fs::is_regular_file(name)) kept_.erase(flag, flag + 2);
  }

  std::vector<std::string> kept_;
  std::set<unsigned> architectures_;
  bool is_nvcc_line_ = false;  // it has an option that only nvcc has
  NvccFlags result_;
};

}  // namespace

NvccFlags take_nvcc_flags(std::vector<std::string>& words) {
  return NvccReader().read(words);
}

}  // namespace warpgrade::cli
