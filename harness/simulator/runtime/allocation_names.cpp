#include "simulator/runtime/allocation_names.hpp"

#include <algorithm>
#include <vector>

#include "system/text/source_code.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::sim {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// Where the identifiers start that the test accepts.
std::vector<std::size_t> find_identifiers(std::string_view code, bool (*accepts)(std::string_view)) {
  std::vector<std::size_t> starts;
  for (std::size_t start = 0, end = 0; start < code.size(); start = end + 1) {
    for (end = start; end < code.size() && is_identifier_character(code[end]);) ++end;
    if (end > start && accepts(code.substr(start, end - start))) starts.push_back(start);
  }
  return starts;
}

// The variable whose address is the first argument of the call that the code starts with.
std::string first_argument_of(std::string_view call) {
  const std::size_t ampersand = call.find_first_of("&,;");
  if (ampersand == nowhere || call[ampersand] != '&') return "";
  const std::string_view rest = call.substr(ampersand + 1);
  const std::string_view name = trim(rest.substr(0, rest.find_first_of(",)")));
  return std::string(name.find_first_of(" (&") == nowhere ? name : "");
}

bool is_control_keyword(std::string_view word) {
  return word == "if" || word == "else" || word == "for" || word == "while" || word == "case";
}

// Whether the calls from `first` to `last` run equally often.
bool run_together(std::string_view code, std::size_t first, std::size_t last) {
  const std::string_view between = code.substr(first, last - first);
  if (contains(code.substr(0, last), "?") || between.find_first_of("{}") != nowhere ||
      !find_identifiers(between, is_control_keyword).empty())
    return false;
  const std::vector<std::size_t> keywords = find_identifiers(code.substr(0, first), is_control_keyword);
  if (keywords.empty()) return true;
  // They are in its braces or its condition, or its statement has ended.
  const std::string_view head = code.substr(keywords.back(), first - keywords.back());
  const std::string_view body = head.substr(head.find(')') == nowhere ? 0 : head.find(')'));
  return body.find_first_of("{;") != nowhere || !contains(between, ";");
}

}  // namespace

bool is_allocation_call(std::string_view name) {
  return name.starts_with("cudaMalloc") || name == "cudaHostAlloc";
}

std::string variable_allocated_in(std::string_view line, std::size_t earlier_calls) {
  const std::string code = without_comments(line);
  std::vector<std::size_t> calls = find_identifiers(code, is_allocation_call);
  // A macro may make the call.
  if (calls.empty() && std::ranges::count(code, '&') == 1)
    calls = find_identifiers(code, [](std::string_view word) { return contains(lower_case(word), "alloc"); });
  if (calls.empty() || (calls.size() > 1 && !run_together(code, calls.front(), calls.back()))) return "";
  return first_argument_of(std::string_view(code).substr(calls[earlier_calls % calls.size()]));
}

std::string host_variable_allocated_in(std::string_view line) {
  const std::string code = without_comments(line);
  const std::vector<std::size_t> calls = find_identifiers(code, [](std::string_view word) {
    return word == "new" || word == "malloc" || word == "calloc" || word == "realloc" ||
           word == "aligned_alloc";
  });
  const std::size_t equals = calls.size() == 1 ? code.find_last_of("=;{,", calls.front()) : nowhere;
  if (equals == nowhere || code[equals] != '=') return "";
  const std::string_view target = trim(std::string_view(code).substr(0, equals));
  const std::string_view name = target.substr(target.find_last_of(" *(),;{") + 1);
  return std::string(std::ranges::count(name, '[') == std::ranges::count(name, ']') ? name : "");
}

}  // namespace warpgrade::sim
