#include "judge/scoring/rule_message.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "evidence/counters.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct CounterPhrase {
  std::string subject;
  std::string unit;
};

CounterPhrase phrase_for(Counter counter) {
  using enum Counter;
  constexpr const char* microseconds = " \u00b5s";
  switch (counter) {
    case makespan: return {"the time from the first copy or kernel to the end of the last", microseconds};
    case serial_time: return {"the time of all copies and kernels together", microseconds};
    case kernel_time: return {"the time in which a kernel runs", microseconds};
    case overlapped_kernel_time: return {"the time in which a kernel and a copy run together", microseconds};
    case bytes_to_device: return {"the data copied to the device", " bytes"};
    case bytes_to_host: return {"the data copied to the host", " bytes"};
    case busiest_block_load_bytes: return {"the data that the busiest block loads", " bytes"};
    case busiest_thread_instructions: return {"the number of instructions of the busiest thread"};
    case max_block_threads: return {"the largest block", " threads"};
    case max_grid_blocks: return {"the largest grid", " blocks"};
    case occupancy: return {"the occupancy"};
    default: return {"the number of " + replace_all(std::string(name_of(counter)), "_", " ")};
  }
}

struct Relation {
  std::string_view sign;
  std::string_view words;
};

// A sign comes before any that it starts with.
constexpr auto relations = std::to_array<Relation>(
    {{"<=", "at most "}, {">=", "at least "}, {"==", ""}, {"<", "under "}, {">", "over "}});

// Nothing unless the clause is COUNTER SIGN BOUND, or FACTOR * COUNTER SIGN BOUND with a positive number
// first.
std::optional<std::string> plain_words_for(std::string_view clause, const Formula& condition,
                                           const Variables& variables) {
  const std::size_t at = std::min(clause.find_first_of("<>="), clause.size());
  const std::vector<std::string> factors = split(clause.substr(0, at), '*');
  if (factors.empty() || factors.size() > 2) return std::nullopt;
  const double factor = factors.size() == 1 ? 1 : typed_number(trim(factors.front())).value_or(0);
  const std::string name(trim(factors.back()));
  const std::optional<Counter> counter = counter_named(name);
  const auto* relation = std::ranges::find_if(
      relations, [&](const Relation& one) { return clause.substr(at).starts_with(one.sign); });
  if (!counter || factor <= 0 || relation == relations.end()) return std::nullopt;
  const std::string bound(clause.substr(at + relation->sign.size()));
  if (bound.find_first_of("<>=") != std::string::npos) return std::nullopt;
  const CounterPhrase phrase = phrase_for(*counter);
  return fmt::format("{0} is {1}{2}, but must be {3}{4}{2}", phrase.subject, short_number(variables.at(name)),
                     phrase.unit, relation->words,
                     short_number(Formula(bound, condition.names()).evaluate(variables) / factor));
}

// The parts between "&&". None if the condition is not a plain conjunction of them.
std::vector<std::string> clauses_of(const Formula& condition) {
  if (condition.text().find_first_of("|?") != std::string::npos) return {};
  std::vector<std::string> clauses = split(replace_all(condition.text(), "&&", "&"), '&');
  const bool are_whole = std::ranges::all_of(clauses, [](const std::string& clause) {
    return std::ranges::count(clause, '(') == std::ranges::count(clause, ')');
  });
  return are_whole ? clauses : std::vector<std::string>();
}

}  // namespace

std::string unmet_rule_message(const std::string& criterion, const Formula& condition,
                               const Variables& variables) {
  std::vector<std::string> values;
  for (const std::string& name : condition.names())
    values.push_back(fmt::format("{} = {}", name, short_number(variables.at(name))));
  std::string stated =
      fmt::format("{} requires {}, but {}", criterion, condition.text(), fmt::join(values, ", "));
  for (const std::string& clause : clauses_of(condition)) {
    if (Formula(clause, condition.names()).evaluate(variables) != 0) continue;
    if (const auto words = plain_words_for(clause, condition, variables)) return *words + "\n" + stated;
  }
  return stated;
}

}  // namespace warpgrade
