#include "task/type_probe.hpp"

#include <algorithm>
#include <array>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"
#include "system/toolkit.hpp"
#include "task/headers.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view probe_template =
#include "task/type_probe.cu.in.inc"
    ;

// The names in the declaration's types that are not C++'s own.
std::set<std::string> type_words(const Declaration& declaration) {
  static const std::regex word(R"([A-Za-z_]\w*)");
  static const std::regex parameter_name(R"(\w+\s*(?=(\[.*)?$))");
  static const std::set<std::string> keywords = {"const",  "volatile", "void", "bool",         "signed",
                                                 "struct", "enum",     "std",  "__restrict__", "__restrict"};
  std::string types = return_type_of(declaration);
  for (const std::string& parameter : split_parameters(declaration.parameters))
    types += " " + std::regex_replace(parameter, parameter_name, "", std::regex_constants::format_first_only);
  std::set<std::string> words(std::sregex_token_iterator(types.begin(), types.end(), word), {});
  std::erase_if(words, [](const std::string& name) { return keywords.contains(name) || scalar_named(name); });
  return words;
}

// Only the headers that can matter are included, since a course's others may not compile by themselves.
std::string include_lines(const Declaration& declaration, const Sources& headers) {
  constexpr std::array<std::pair<const char*, const char*>, 3> toolkit_headers = {
      {{"half", "cuda_fp16.h"}, {"bfloat16", "cuda_bf16.h"}, {"Complex", "cuComplex.h"}}};
  const std::set<std::string> words = type_words(declaration);
  std::string lines;
  for (const auto& header : toolkit_headers) {
    if (std::ranges::any_of(words, [&](const std::string& word) { return contains(word, header.first); }))
      lines += fmt::format("#include <{}>\n", header.second);
  }
  Sources relevant = headers;
  std::erase_if(relevant, [&](const auto& header) {
    return std::ranges::none_of(words,
                                [&](const std::string& word) { return contains(header.second, word); });
  });
  for (const auto& header : relevant) {
    // It may lack an include guard.
    const std::string file = fs::path(header.first).filename();
    const bool is_included = std::ranges::any_of(relevant, [&](const auto& other) {
      return other.first != header.first &&
             std::ranges::any_of(std::array{"\"", "/", "<"}, [&](const char* before) {
               return contains(other.second, before + file + "\"") ||
                      contains(other.second, before + file + ">");
             });
    });
    if (!is_included) lines += fmt::format("#include \"include/{}\"\n", header.first);
  }
  return lines;
}

// In the entry's namespace, its types need no prefix. The last part of the scope may be a class instead,
// which only the compiler can tell: then the second source works.
std::vector<std::string> probe_sources(const Declaration& declaration, const Sources& headers) {
  std::string text =
      replace_all(std::string(probe_template), "@INCLUDES@", include_lines(declaration, headers));
  text = replace_all(text, "@RETURNS@", return_type_of(declaration));
  text = replace_all(text, "@PARAMETERS@", declaration.parameters);
  const auto in_scope = [&](const std::string& scope) {
    return replace_all(text, "@SCOPE@", scope.empty() ? "warpgrade" : scope);
  };
  const std::string scope = declaration.scope();
  if (scope.empty()) return {in_scope(scope)};
  return {in_scope(scope), in_scope(Declaration{.name = scope}.scope())};
}

[[noreturn]] void throw_compiler_error(const ProcessResult& result) {
  static const std::regex unknown_type(R"re(^probe\.cu.*error: identifier "(\w+)" is undefined)re");
  static const std::regex error(
      R"(^(?:(?:\./)?include/(.*?)|.*?): (?:catastrophic |fatal )?error[^:]*: (.*)$)");
  std::string first_error;
  for (const std::string& whole_line : split(result.standard_error + result.standard_output, '\n')) {
    const std::string line = whole_line.substr(0, 600);
    std::smatch match;
    // The compiler may first read the declaration as a variable's, and complain of that.
    if (std::regex_search(line, match, unknown_type)) {
      const std::string name = match[1];
      const std::string close =
          suggest(name, {"char", "short", "int", "unsigned", "long", "size_t", "float", "double"});
      throw InputError(fmt::format(
          "unknown type '{}'{}", name,
          contains(close, "did you mean") ? close : "; list the header that defines it under 'headers'"));
    }
    if (first_error.empty() && std::regex_match(line, match, error))
      first_error = (match[1].matched ? match.str(1) + ": " : "") + match.str(2);
  }
  if (!first_error.empty()) throw InputError("its types do not compile: " + first_error);
  throw GraderFault(fmt::format("nvcc {} while reading the entry's types: {}", describe_ending(result),
                                trim(result.standard_error)));
}

std::string compile_probe(const std::vector<std::string>& sources, const Sources& headers) {
  const Confinement confinement{detect_isolation()};
  const Toolkit toolkit = find_toolkit(confinement);
  const TempFolder scratch;
  for (const auto& [name, content] : headers) write_file(scratch.path() / "include" / name, content);
  std::vector<std::string> arguments = {toolkit.nvcc,
                                        "-ccbin",
                                        toolkit.host_compiler,
                                        "-std=c++17",
                                        "-g",
                                        "-w",
                                        "--expt-relaxed-constexpr",
                                        "-c",
                                        "probe.cu",
                                        "-o",
                                        "probe.o"};
  for (std::string& flag : include_flags(headers, "include")) arguments.push_back(std::move(flag));
  ProcessResult result;
  for (const std::string& source : sources) {
    write_file(scratch.path() / "probe.cu", source);
    result = run_sandboxed(confinement, toolkit_command(toolkit, arguments, scratch.path()));
    if (result.succeeded()) return read_file(scratch.path() / "probe.o");
  }
  throw_compiler_error(result);
}

}  // namespace

void probe_types(const Declaration& declaration, const Sources& headers, Signature& signature) {
  const std::vector<std::string> sources = probe_sources(declaration, headers);
  // Layouts are fixed by the platform's ABI, so the key leaves out the toolkit, which is slow to find.
  Digest digest("type probe 1");
  digest.add("source", sources.front());
  for (const auto& [name, content] : headers) digest.add("header", name).add("content", content);
  const fs::path object = cache_folder("types") / digest.hex();
  const FileLock lock(object.string() + ".lock");
  if (!fs::exists(object)) publish_file(object, compile_probe(sources, headers));
  read_probe_types(object, signature);
}

}  // namespace warpgrade
