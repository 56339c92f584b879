// Reads a spec's rubric.
#include <algorithm>

#include <fmt/format.h>

#include "evidence/counters.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "task/load_parts.hpp"

namespace warpgrade {
namespace {

enum class Accepts : std::uint8_t { simulated, simulated_or_timed, simulated_or_fallback };

std::vector<std::string> read_case_list(const SpecValue& list, const Task& task, Accepts accepts) {
  std::vector<std::string> names;
  const std::vector<SpecValue> items = list.items();
  if (list && items.empty()) list.complain(fmt::format("'{}' names no case", list.key()));
  for (const SpecValue& item : items) {
    if (item.text() == "all") {
      for (const Case& test_case : task.cases) {
        if (!test_case.timed && !test_case.fallback) names.push_back(test_case.name);
      }
      continue;
    }
    const Case* named = find_case(task, read_case_name(item, task));
    if (named == nullptr) continue;
    if (named->timed && accepts != Accepts::simulated_or_timed) {
      item.complain(fmt::format("case '{}' is timed, so the simulator never runs it", named->name));
    }
    if (named->fallback && accepts != Accepts::simulated_or_fallback) {
      item.complain(fmt::format("case '{}' is a fallback, which only a rule can use", named->name));
    }
    names.push_back(named->name);
  }
  return names;
}

RuleTest read_rule(const SpecValue& entry, const SizeTypes& sizes, const Task& task) {
  std::vector<std::string> names = keys_of(sizes);
  for (const Counter counter : all_counters) {
    names.emplace_back(name_of(counter));
    names.push_back(fmt::format("{}{}", reference_prefix, name_of(counter)));
  }
  RuleTest rule{.cases = read_case_list(entry.required("case"), task, Accepts::simulated_or_fallback)};
  for (const SpecValue& condition : entry["require"].items()) {
    rule.conditions.push_back(read_formula(condition, names));
    if (condition.text("=").find_first_of("<>=") == std::string::npos) {
      condition.complain(fmt::format("require: '{:.200}' compares nothing", condition.text()));
    }
  }
  if (rule.conditions.empty()) entry["require"].complain("'require' holds no condition");
  rule.kind = entry["kind"].choice({"rule", "slow"}) == 0 ? FindingKind::rule : FindingKind::slow;
  rule.tight = entry["tight"].flag();
  return rule;
}

SpeedTest read_speed(const SpecValue& entry, const Task& task) {
  const SpecValue ratios = entry["time_vs_reference"];
  ratios.expect_keys({"full", "zero", "estimate"});
  SpeedTest speed{.case_name = read_case_name(entry["case"], task)};
  speed.full = ratios.required("full").number(1e-6, 1e-6, 1e6);
  speed.zero = ratios.required("zero").number(2e6, 1e-6, 1e6);
  if (speed.zero <= speed.full) ratios.complain("'zero' must be greater than 'full'");
  speed.estimated_on = ratios["estimate"].text();
  const std::string card = lower_case(speed.estimated_on);
  if (ratios["estimate"] &&
      (card.empty() || card == "true" || card == "false" || card.find_first_of("./") != std::string::npos))
    ratios["estimate"].complain(
        "'estimate' takes the name of a card, such as H100; leave it out to wait for a GPU");
  if (entry["case"]) {
    const Case* named = find_case(task, speed.case_name);
    if (named != nullptr && !named->timed)
      entry["case"].complain(fmt::format("case '{}' is not timed", named->name));
  } else if (std::ranges::count_if(task.cases, &Case::timed) == 1) {
    speed.case_name = std::ranges::find_if(task.cases, &Case::timed)->name;
  } else {
    entry.complain("time_vs_reference needs exactly one case with 'timed: true', or 'case' to choose one");
  }
  return speed;
}

void read_test(const SpecValue& entry, const SizeTypes& sizes, const Task& task, Criterion& criterion) {
  const std::vector<std::string> tests = {"correct", "clean", "require", "time_vs_reference", "manual"};
  if (std::ranges::count_if(tests, [&](const std::string& key) { return static_cast<bool>(entry[key]); }) !=
      1) {
    entry.complain(fmt::format("{} needs exactly one of: {}", entry.key(), fmt::join(tests, ", ")));
    return;
  }
  if (entry["correct"])
    criterion.test = CorrectTest{read_case_list(entry["correct"], task, Accepts::simulated_or_timed)};
  if (entry["clean"]) criterion.test = CleanTest{read_case_list(entry["clean"], task, Accepts::simulated)};
  if (entry["require"]) criterion.test = read_rule(entry, sizes, task);
  if (entry["time_vs_reference"]) criterion.test = read_speed(entry, task);
  if (entry["manual"]) criterion.test = ManualTest{};
  if (!entry["manual"].flag(true)) entry["manual"].complain("'manual' is either true or left out");
  for (const char* key : {"kind", "tight"}) {
    if (entry[key] && !entry["require"])
      entry[key].complain(fmt::format("'{}' goes with 'require' only", key));
  }
  if (entry["case"] && (entry["correct"] || entry["clean"] || entry["manual"])) {
    entry["case"].complain("'case' goes with 'require' or 'time_vs_reference' only");
  }
}

std::vector<std::string> read_needs(const SpecValue& list, const Task& task) {
  std::vector<std::string> valid;
  for (const Case& test_case : task.cases) {
    if (!test_case.fallback) valid.push_back(test_case.name);
  }
  for (const Criterion& earlier : task.rubric) {
    if (!std::holds_alternative<ManualTest>(earlier.test)) valid.push_back(earlier.id);
  }
  std::vector<std::string> needs;
  for (const SpecValue& item : list.items()) {
    needs.push_back(item.text());
    if (std::ranges::count(valid, needs.back()) == 0) {
      item.complain(fmt::format("needs: '{}' is no case and no earlier criterion that the grader marks{}",
                                needs.back(), suggest(needs.back(), valid)));
    }
  }
  return needs;
}

}  // namespace

void read_rubric(const SpecValue& spec, const SizeTypes& sizes, Task& task) {
  for (const std::string& name : keys_of(sizes)) {
    if (counter_named(name))
      spec["entry"].complain(fmt::format("the size '{}' has the name of a counter; rename it", name));
  }
  const SpecValue section = spec.required("rubric");
  for (const SpecValue& entry : section.entries()) {
    entry.expect_keys({"points", "title", "needs", "bonus", "hint", "correct", "clean", "case", "require",
                       "kind", "tight", "time_vs_reference", "manual"});
    Criterion criterion{.id = entry.key(), .title = entry["title"].text()};
    criterion.points = entry.required("points").number(0, 0, 1e6);
    criterion.bonus = entry["bonus"].flag();
    criterion.hint = entry["hint"].text();
    criterion.needs = read_needs(entry["needs"], task);
    read_test(entry, sizes, task, criterion);
    task.rubric.push_back(std::move(criterion));
  }
  if (section && task.rubric.empty()) section.complain("there must be at least one criterion");
}

}  // namespace warpgrade
