#include "judge/compile/missing_libraries.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct AbsentLibrary {
  std::string_view name;
  std::vector<std::string_view> prefixes;  // of its functions, before a capital or after an underscore
  std::vector<std::string_view> headers;   // parts of their paths
  std::string_view hint;
  // NVIDIA's libraries are on a GPU's machine, so a program that uses one is not at fault.
  FindingKind kind = FindingKind::compile_error;
};

const std::vector<AbsentLibrary>& absent_libraries() {
  constexpr std::string_view needs_card =
      "Run the program on a GPU, or leave these calls out to check the rest.";
  static const std::vector<AbsentLibrary> libraries = {
      {"OpenGL or GLUT",
       {"gl", "glu", "glut", "glew", "glfw", "glX"},
       {"GL/", "GLUT/", "GLFW/", "glad/"},
       "There is no display here. Leave out the drawing, and print the result or write it to a file."},
      {"SDL",
       {"SDL_"},
       {"SDL2/", "SDL.h"},
       "There is no display here. Print the result or write it to a file."},
      {"OpenCV",
       {"cv::"},
       {"opencv2/"},
       "Read and write images with code of your own, for example as PPM files, or with a library that is one "
       "header."},
      {"MPI", {"MPI_", "ompi_"}, {"mpi.h"}, "A program runs as one process here. Leave out the MPI calls."},
      {"cuDNN", {"cudnn"}, {}, needs_card, FindingKind::unsupported},
      {"NCCL", {"nccl"}, {}, needs_card, FindingKind::unsupported},
      {"NVRTC",
       {"nvrtc", "nvJitLink", "__nvJitLink", "nvPTXCompiler"},
       {},
       needs_card,
       FindingKind::unsupported},
      {"NVML", {"nvml"}, {}, needs_card, FindingKind::unsupported},
      {"NPP", {"npp", "nppi", "npps"}, {}, needs_card, FindingKind::unsupported},
      {"nvJPEG", {"nvjpeg"}, {}, needs_card, FindingKind::unsupported},
      {"CUDA's driver API",
       {"cu"},
       {},
       "Use the runtime API, whose functions begin with 'cuda', or run the program on a GPU.",
       FindingKind::unsupported},
  };
  return libraries;
}

// From "undefined reference to `glClear'".
std::string missing_symbol(const std::string& message) {
  constexpr std::string_view opening = "undefined reference to ";
  if (!message.starts_with(opening) || message.size() == opening.size()) return "";
  const std::size_t start = opening.size() + 1;
  return message.substr(start, message.find('\'', start) - start);
}

bool belongs_to(const AbsentLibrary& library, const std::string& symbol) {
  return std::ranges::any_of(library.prefixes, [&](std::string_view prefix) {
    if (!symbol.starts_with(prefix)) return false;
    if (prefix.ends_with("::")) return true;
    // The others are C libraries, so a name with parameters is the program's own.
    const char next = symbol[prefix.size()];
    return !contains(symbol, "(") && (prefix.ends_with('_') || (next >= 'A' && next <= 'Z'));
  });
}

bool lacks_header_of(const AbsentLibrary& library, const std::string& message) {
  return contains(message, "No such file") &&
         std::ranges::any_of(library.headers,
                             [&](std::string_view part) { return message.starts_with(part); });
}

}  // namespace

void name_missing_libraries(std::vector<Finding>& findings) {
  std::vector<Finding> kept;
  std::map<const AbsentLibrary*, std::size_t> positions;
  for (Finding& finding : findings) {
    const std::string symbol = missing_symbol(finding.message);
    const auto library = std::ranges::find_if(absent_libraries(), [&](const AbsentLibrary& known) {
      return belongs_to(known, symbol) || lacks_header_of(known, finding.message);
    });
    if (library == absent_libraries().end()) {
      if (!symbol.empty() && finding.hint.empty()) {
        finding.hint =
            "It is declared, but none of the files defines it. Add the file that does, and compare the "
            "parameters of the two.";
      }
      kept.push_back(std::move(finding));
      continue;
    }
    finding.kind = library->kind;
    finding.hint = library->hint;
    finding.message =
        fmt::format("the program needs {} ({}), which warpgrade does not provide", library->name,
                    symbol.empty() ? finding.message.substr(0, finding.message.find(':')) : symbol);
    const auto [position, is_new] = positions.emplace(&*library, kept.size());
    if (is_new) {
      kept.push_back(std::move(finding));
    } else if (kept[position->second].line == 0 && finding.line > 0) {
      kept[position->second] = std::move(finding);
    }
  }
  findings = std::move(kept);
}

}  // namespace warpgrade
