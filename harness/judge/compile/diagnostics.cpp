#include "judge/compile/diagnostics.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "judge/compile/legacy.hpp"
#include "judge/compile/missing_libraries.hpp"
#include "judge/compile/toolkit_headers.hpp"
#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::size_t most_errors = 20;
constexpr std::size_t most_errors_read = 500;

// std::regex recurses for every character, so lines are cut to a length that it can take.
std::vector<std::string> log_lines(const std::string& log) {
  constexpr std::size_t longest = 600;
  std::vector<std::string> lines = split(log, '\n');
  for (std::string& line : lines) line.resize(std::min(line.size(), longest));
  return lines;
}

std::optional<Finding> read_error(const std::string& line) {
  static const std::regex front_end(R"(^(\S.*?)\((\d{1,9})\): (?:catastrophic )?error(?: #[\w-]+)?: (.*)$)");
  static const std::regex host_compiler(R"(^(\S.*?):(\d{1,9}):(?:\d+:)? (?:fatal )?error: (.*)$)",
                                        std::regex::icase);
  static const std::regex linker(
      R"(^(?:\S*ld: )?(.*?):(\d{1,9})[^ ]* ((?:undefined reference|multiple definition) .*)$)");
  static const std::regex lineless(
      R"(^(?:(?:ptxas|nvlink) (?:.*; )?(?:error|fatal) *: (?!Ptx assembly aborted|merge_elf failed)|.*: (?=undefined reference|multiple definition))([^;]*).*$)");
  std::smatch match;
  for (const std::regex* form : {&front_end, &host_compiler, &linker}) {
    if (std::regex_match(line, match, *form))
      return Finding{FindingKind::compile_error, match[3], "", match[1], std::stoi(match[2])};
  }
  if (std::regex_match(line, match, lineless)) return Finding{FindingKind::compile_error, match[1]};
  return std::nullopt;
}

std::string own_name(const std::string& file) {
  return fs::path(file).lexically_normal().string();
}

// An error inside a template of a library is placed where the student's code instantiates it.
void place_at_instantiation(const std::string& line, const Sources& sources, Finding& finding) {
  static const std::regex origin(R"(at line (\d{1,9}) of (.*)$)");
  std::smatch match;
  if (sources.contains(finding.file) || !std::regex_search(line, match, origin)) return;
  if (!sources.contains(own_name(match[2]))) return;
  finding.file = own_name(match[2]);
  finding.line = std::stoi(match[1]);
}

void finish(Finding& finding, const Sources& sources) {
  std::string_view source_line;
  if (const auto source = sources.find(finding.file); source != sources.end()) {
    source_line = line_of(source->second, finding.line);
  } else {
    const std::string name = fs::path(finding.file).filename();
    // These are warpgrade's and nvcc's temporary files.
    if (!name.empty() && !name.starts_with(own_file_prefix) && !name.starts_with("tmpxft_")) {
      finding.message += fmt::format(" (in {})", name);
    }
    finding.file.clear();
    finding.line = 0;
  }
  finding.hint = hint_for_error(finding.message, source_line);
  static const std::regex own_object(R"(\.warpgrade-\d+\.o:(\./)?)");
  finding.message = printable_line(std::regex_replace(finding.message, own_object, ""));
}

// How the shell, g++, collect2 and nvcc each say that a program of theirs was killed from outside.
bool tells_of_interruption(const std::string& line) {
  static const std::regex report(
      R"(^(Killed|Terminated|Hangup)$|: (Killed|Terminated|Hangup|Interrupt) signal )"
      R"(|(terminated with|died due to) signal (1|2|3|9|15)\b)");
  return std::regex_search(line, report);
}

unsigned number_before(const std::string& line, std::string_view unit) {
  const std::size_t end = line.find(unit);
  if (end == std::string::npos || end == 0) return 0;
  return std::strtoul(line.c_str() + line.find_last_not_of("0123456789", end - 1) + 1, nullptr, 10);
}

}  // namespace

void throw_if_machine_failed(const ProcessResult& result) {
  if (result.succeeded()) return;
  if (result.ending == Ending::wall_limit)
    throw GraderFault("the compiler did not end in time; the machine may be overloaded");
  if (result.was_interrupted()) throw GraderFault("the compiler " + describe_ending(result));
  // A limit that the supervisor enforced is the cause, whatever the tools have said as they were killed.
  if (result.ending != Ending::exited) return;
  for (const std::string& line : log_lines(result.standard_error)) {
    // An indented line quotes the source.
    if (line.starts_with(' ') || (contains(line, "#error") && !contains(line, "host_config.h"))) continue;
    if (const auto header = missing_toolkit_header(line)) {
      throw GraderFault(fmt::format("this machine's CUDA toolkit lacks {}; {}, then try again", *header,
                                    how_to_install(*header)));
    }
    if (tells_of_interruption(line))
      throw GraderFault("the compiler was interrupted: " + printable_line(line));
    for (const char* sign :
         {"No space left on device", "Disk quota exceeded", "unsupported GNU version", "nvcc fatal",
          "cannot find -l", "cannot execute", "Cannot allocate memory", ": not found", "Input/output error",
          "Stale file handle", "Resource temporarily unavailable", "Cannot fork"}) {
      if (contains(line, sign)) throw GraderFault("the compiler cannot work here: " + printable_line(line));
    }
  }
}

std::vector<Finding> explain_failure(const ProcessResult& result, const Sources& sources,
                                     const std::string& source_root,
                                     const std::optional<Finding>& otherwise) {
  const std::string log = replace_all(result.standard_error + result.standard_output, source_root, "");
  if (result.ending == Ending::memory_limit || contains(log, "out of memory allocating")) {
    return {{FindingKind::memory_limit, "the compiler used more memory than allowed",
             "Look for a runaway template, macro or #include."}};
  }
  if (result.ending == Ending::cpu_limit || contains(log, "CPU time limit exceeded")) {
    return {{.kind = FindingKind::timeout,
             .message = "the compiler used up its processor time",
             .hint = "Look for a runaway template, macro or unrolled loop.",
             .by_wall_clock = true}};
  }
  if (result.ending == Ending::idle_limit) {
    return {{.kind = FindingKind::timeout,
             .message = "the compiler " + describe_ending(result),
             .hint = "Look for an #include of a device or a pipe.",
             .by_wall_clock = true}};
  }
  if (result.ending == Ending::disk_limit || contains(log, "File size limit exceeded")) {
    return {{FindingKind::output_limit, "the compiler wrote more to disk than allowed",
             "Look for a huge initialised array or a runaway macro."}};
  }
  std::vector<Finding> findings;
  for (const std::string& line : log_lines(log)) {
    if (auto finding = read_error(line)) {
      if (findings.size() == most_errors_read) break;
      finding->file = own_name(finding->file);
      findings.push_back(std::move(*finding));
    } else if (!findings.empty()) {
      place_at_instantiation(line, sources, findings.back());
    }
  }
  std::erase_if(findings, [](const Finding& finding) { return finding.file.ends_with(epilogue_name); });
  for (Finding& finding : findings) finish(finding, sources);
  name_missing_libraries(findings);
  if (findings.size() > most_errors) findings.resize(most_errors);
  if (findings.empty() && otherwise) return {*otherwise};
  if (findings.empty()) {
    findings.push_back(
        {FindingKind::compile_error,
         fmt::format("the compiler {}: {}", describe_ending(result), printable(trim(log.substr(0, 2000))))});
  }
  return fold_repeats(findings);
}

std::vector<std::string> errors_in_epilogue(const std::string& log) {
  std::vector<std::string> messages;
  for (const std::string& line : log_lines(log)) {
    const std::optional<Finding> error = read_error(line);
    if (!error) continue;
    if (!error->file.ends_with(epilogue_name)) return {};
    messages.push_back(error->message);
  }
  return messages;
}

void add_stack_frames(const std::string& log, unsigned architecture,
                      std::map<std::string, unsigned>& frames) {
  // There is a report for each architecture, and only its kernels say for which.
  constexpr std::string_view opening = " bytes gmem";
  const std::size_t kernel = log.find(fmt::format("' for 'sm_{}'", architecture));
  const std::size_t start = kernel == std::string::npos ? log.find(opening) : log.rfind(opening, kernel);
  if (start == std::string::npos) return;
  constexpr std::string_view heading = "Function properties for ";
  std::string function;
  for (const std::string& line : split(log.substr(start, log.find(opening, start + 1) - start), '\n')) {
    if (!function.empty() && contains(line, " bytes stack frame")) {
      const unsigned bytes = number_before(line, " bytes stack frame");
      unsigned& least = frames.try_emplace(function, bytes).first->second;
      least = std::min(least, bytes);
    }
    function.clear();
    if (contains(line, heading)) function = trim(line.substr(line.find(heading) + heading.size()));
  }
}

std::map<std::string, KernelResources> read_kernel_resources(const std::string& log, unsigned architecture) {
  std::map<std::string, KernelResources> kernels;
  KernelResources* current = nullptr;
  for (const std::string& line : split(log, '\n')) {
    if (contains(line, "Compiling entry function '")) {
      const std::vector<std::string> parts = split(line, '\'');
      current =
          parts.size() > 3 && parts[3] == fmt::format("sm_{}", architecture) ? &kernels[parts[1]] : nullptr;
    } else if (current != nullptr && contains(line, " bytes stack frame")) {
      current->local_bytes = number_before(line, " bytes stack frame");
      current->spill_bytes = number_before(line, " bytes spill stores");
    } else if (current != nullptr && contains(line, " registers")) {
      current->registers = number_before(line, " registers");
      current->shared_bytes = number_before(line, " bytes smem");
      current = nullptr;
    }
  }
  return kernels;
}

}  // namespace warpgrade
