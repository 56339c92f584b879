#include "authoring/advice.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "course/intake/definitions.hpp"
#include "judge/cases/layout.hpp"
#include "judge/estimate/model.hpp"
#include "judge/scoring/speed.hpp"
#include "system/text/strings.hpp"
#include "task/course_files.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

constexpr double least_margin = 0.1;
constexpr double least_time_ratio = 1.25;
constexpr double naive_factor = 10;
// Only solutions with the intended structure need to pass a fallback case.
constexpr double honest_factor = 2;

// Where one of the letters first stands outside parentheses.
std::size_t find_outermost(std::string_view text, std::string_view letters) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (depth == 0 && contains(letters, text.substr(at, 1))) return at;
    if (text[at] == '(') ++depth;
    if (text[at] == ')') --depth;
  }
  return std::string_view::npos;
}

// The share by which a true condition's closest inequality holds: 1 if it has none, and -1 if it is false.
double margin_of(std::string_view text, const Formula& whole, const Variables& variables) {
  const auto value = [&](std::string_view part) {
    return Formula(std::string(part), whole.names()).evaluate(variables);
  };
  const auto margin = [&](std::string_view part) { return margin_of(part, whole, variables); };
  text = trim(text);
  if (value(text) == 0) return -1;
  if (find_outermost(text, "?") != std::string_view::npos) return 1;
  if (const std::size_t at = find_outermost(text, "|"); at != std::string_view::npos)
    return std::max(margin(text.substr(0, at)), margin(text.substr(at + 2)));
  if (const std::size_t at = find_outermost(text, "&"); at != std::string_view::npos)
    return std::min(margin(text.substr(0, at)), margin(text.substr(at + 2)));
  if (const std::size_t at = find_outermost(text, "<>"); at != std::string_view::npos) {
    const double left = value(text.substr(0, at));
    const double right = value(text.substr(at + (text[at + 1] == '=' ? 2 : 1)));
    const double larger = std::max(std::abs(left), std::abs(right));
    // "None at all" and "at least one" are exact by intent.
    return larger <= 1 && left == right ? 1 : std::abs(left - right) / larger;
  }
  const bool is_wrapped = text.starts_with('(') && find_outermost(text.substr(1), ")") == text.size() - 2;
  return is_wrapped ? margin(text.substr(1, text.size() - 2)) : 1;
}

void advise_on_rule(const Task& task, const Criterion& criterion, const RuleTest& rule,
                    const Evidence& reference, Warnings& warnings) {
  for (const Formula& condition : rule.conditions) {
    double widest = -1;
    std::string where;
    for (const std::string& name : rule.cases) {
      const auto run = reference.simulated.find(name);
      if (run == reference.simulated.end()) continue;
      const double margin =
          margin_of(condition.text(), condition, rule_variables(*find_case(task, name), run->second));
      if (margin > widest) where = name;
      widest = std::max(widest, margin);
    }
    if (widest < 0 || widest >= least_margin) continue;
    warnings.push_back(
        fmt::format("{}: on case '{}' the reference meets '{}' with only {:.0f}% to spare, so another honest "
                    "solution may "
                    "miss it; loosen it, or say 'tight: true'",
                    criterion.id, where, condition.text(), 100 * widest));
  }
}

void advise_on_slope(const Criterion& criterion, const SpeedTest& speed, const Evidence& reference,
                     Warnings& warnings) {
  constexpr double least_milliseconds = 0.1;
  const auto run = reference.on_gpu.find(speed.case_name);
  if (run == reference.on_gpu.end() || !run->second.timing) return;
  const double room = (speed.full - 1) * run->second.timing->reference_milliseconds;
  if (room < 0 || room >= least_milliseconds) return;
  warnings.push_back(
      fmt::format("{}: full points leave only {:.3f} ms beyond the reference's time, which a few honest "
                  "calls of the runtime can take; enlarge case '{}', or raise 'full'",
                  criterion.id, room, speed.case_name));
}

void advise_on_estimated_slope(const Criterion& criterion, const SpeedTest& speed, Warnings& warnings) {
  const CardDescription card = find_card_description(speed.estimated_on);
  if (!card.is_validated) {
    warnings.push_back(fmt::format(
        "{}: estimates for the {} have not been compared with timed kernels, so their error is unknown",
        criterion.id, card.name));
  }
  if (speed.zero > speed.full * estimate_error_factor) return;
  warnings.push_back(
      fmt::format("{}: 'full' and 'zero' lie within the estimate's error of {} times of each other, so that "
                  "error alone can "
                  "decide all the points; widen the slope",
                  criterion.id, estimate_error_factor));
}

}  // namespace

Warnings advise_on_support(const Task& task) {
  std::set<std::string> solved;
  for (const auto& file : task.reference) {
    for (const FunctionDefinition& function : outline_of(file.second).definitions)
      solved.insert(function.name);
  }
  Warnings warnings;
  for (const auto& [name, content] : task.support) {
    // A backup, such as scan.cu.old, counts too.
    if (!is_compiled_file(name) && !contains(name, ".cu")) continue;
    const std::vector<FunctionDefinition> functions = outline_of(content).definitions;
    // A driver has a main too, but no kernel.
    const bool has_kernel = std::ranges::any_of(functions, &FunctionDefinition::is_kernel);
    const auto shared = std::ranges::find_if(functions, [&](const FunctionDefinition& function) {
      return solved.contains(function.name) &&
             (function.name == "main" ? has_kernel : function.is_global_symbol || function.is_kernel);
    });
    if (shared == functions.end()) continue;
    warnings.push_back(
        fmt::format("{0} defines {1}, as the reference does, and students get it with 'support'; if it is a "
                    "solution, add "
                    "\"!{0}\" to that list",
                    name, shared->name));
  }
  return warnings;
}

Warnings advise_on_spec(const Task& task) {
  Warnings warnings = advise_on_support(task);
  const std::optional<std::string> statement = read_file_if_present(task.folder / "README.md");
  if (entry_of(task) != nullptr && statement && !contains(*statement, entry_name(task)))
    warnings.push_back(
        fmt::format("the statement, README.md, never names the function {}", entry_name(task)));
  if (task.starter_paths.empty()) warnings.emplace_back("there is no starter.cu beside the spec");
  if (!fs::exists(task.folder / "README.md"))
    warnings.emplace_back("there is no statement: a kit takes it from README.md beside the spec");
  if (!task.sequential.empty() && std::ranges::none_of(task.cases, &Case::timed))
    warnings.emplace_back("no case is timed, so the sequential version gives no speed-up");

  const auto* program = std::get_if<ProgramShape>(&task.shape->form);
  if (program != nullptr && program->expected_line) {
    warnings.push_back(fmt::format(
        "a student could forge the line that 'expect' looks for, '{}': their code runs in the driver's "
        "process and can print it without solving anything; to rule that out, let the driver write the "
        "answer itself, "
        "and compare that with 'outputs' or a 'checker'",
        program->expected_line->text()));
  }

  const Case* judged = find_case(task, task.device_case);
  if (judged == nullptr) {
    warnings.emplace_back("without 'on_device', a result that the CPU computes earns points");
  } else if (entry_of(task) != nullptr && !has_random_input(task, *judged)) {
    warnings.push_back(fmt::format(
        "on_device: case '{}' has no random input, so a CPU result that a kernel only copies goes unnoticed",
        judged->name));
  }
  for (const Case& test_case : task.cases) {
    // Each run of a whole program is a new process, which remembers nothing.
    if (!test_case.timed || program != nullptr || has_random_input(task, test_case)) continue;
    warnings.push_back(
        fmt::format("the timed case '{}' has no random input, so its answer can be remembered between calls",
                    test_case.name));
  }
  for (const Criterion& criterion : task.rubric) {
    const auto* speed = std::get_if<SpeedTest>(&criterion.test);
    if (speed == nullptr || criterion.bonus || speed->full >= least_time_ratio) continue;
    warnings.push_back(fmt::format(
        "{}: full points need {} times the reference's time, and times vary by up to a fifth; allow at least "
        "{}, or make it a bonus",
        criterion.id, speed->full, least_time_ratio));
  }
  return warnings;
}

Warnings advise_on_thresholds(const Task& task, const Evidence& reference) {
  Warnings warnings;
  for (const Criterion& criterion : task.rubric) {
    const auto* rule = std::get_if<RuleTest>(&criterion.test);
    if (rule != nullptr && !rule->tight && !criterion.bonus)
      advise_on_rule(task, criterion, *rule, reference, warnings);
    const auto* speed = std::get_if<SpeedTest>(&criterion.test);
    if (speed != nullptr && !speed->estimated_on.empty())
      advise_on_estimated_slope(criterion, *speed, warnings);
    if (speed != nullptr && !criterion.bonus) advise_on_slope(criterion, *speed, reference, warnings);
  }
  return warnings;
}

Warnings advise_on_estimates(const Task& task, const std::string& name, const Evidence& evidence) {
  Warnings warnings;
  for (const Criterion& criterion : task.rubric) {
    const auto* speed = std::get_if<SpeedTest>(&criterion.test);
    const CaseEstimate* estimate = speed != nullptr ? estimate_for(evidence, *speed) : nullptr;
    if (estimate == nullptr || estimate->ratio() == 0) continue;
    const double ratio = estimate->ratio();
    for (const auto& [key, threshold] : {std::pair("full", speed->full), {"zero", speed->zero}}) {
      if (std::max(ratio / threshold, threshold / ratio) >= estimate_error_factor) continue;
      warnings.push_back(
          fmt::format("{}: '{}' is {}, within the estimate's error of {} times of the {} estimated for {}; a "
                      "GPU could put "
                      "such a solution on either side of it",
                      criterion.id, key, threshold, estimate_error_factor, rough_number(ratio), name));
    }
  }
  return warnings;
}

Warnings advise_on_budget(const Task& task, const Case& test_case, const Counters& reference) {
  const double used = reference[Counter::instructions] * test_case.calls;
  const double factor = test_case.fallback ? honest_factor : naive_factor;
  if (factor * used <= static_cast<double>(task.limits.instructions)) return {};
  return {fmt::format(
      "on case '{}' the reference takes {:.3g} of the {:.3g} instructions allowed, and a naive correct "
      "solution may take {} times as many; shrink the case or raise limits.instructions",
      test_case.name, used, static_cast<double>(task.limits.instructions), factor)};
}

Warnings advise_on_example(const Task& task, const std::string& name, const Evidence& evidence) {
  const auto allowed = static_cast<double>(task.limits.instructions);
  for (const auto& [case_name, run] : evidence.simulated) {
    const Case& test_case = *find_case(task, case_name);
    const double used = run.profile.totals[Counter::instructions] * test_case.calls;
    if (run.outcome != Outcome::right || test_case.fallback || honest_factor * used <= allowed) continue;
    return {fmt::format(
        "{} is right on case '{}' but takes {:.3g} of the {:.3g} instructions allowed, so a slower correct "
        "solution would be stopped; shrink the case or raise limits.instructions",
        name, case_name, used, allowed)};
  }
  return {};
}

}  // namespace warpgrade
