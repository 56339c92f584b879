#include "workflows/extensions.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/marks/mark.hpp"
#include "course/policy/policy.hpp"

namespace warpgrade {
namespace {

constexpr std::string_view platform_name = "Moodle";

bool is_after(const Moment& first, const Moment& second, const TaskPolicy& policy) {
  const auto last_minute = [&](Moment moment) {
    moment.clock += moment.precision - Seconds(1);
    return std::chrono::floor<std::chrono::minutes>(utc_of(moment, policy.time_zone, Repeat::later));
  };
  return last_minute(first) > last_minute(second);
}

// The due date of those who have no override: the course's own if anybody has it, else the commonest.
Moment usual_due_date(const std::vector<PlatformDeadline>& deadlines, const TaskPolicy& policy) {
  std::map<Seconds, std::vector<Moment>> by_clock;
  for (const PlatformDeadline& own : deadlines) {
    if (!own.due) continue;
    if (!is_after(*own.due, *policy.deadline, policy) && !is_after(*policy.deadline, *own.due, policy))
      return *policy.deadline;
    by_clock[own.due->clock].push_back(*own.due);
  }
  if (by_clock.empty()) return *policy.deadline;
  return std::ranges::max_element(by_clock, {}, [](const auto& entry) { return entry.second.size(); })
      ->second.front();
}

// What to say of it; empty if the gradebook has seen this date before.
std::string record_extension(Gradebook& gradebook, const std::string& task, const Adjustment& extension,
                             const TaskPolicy& policy) {
  const std::vector<Adjustment> earlier =
      gradebook.records(task, extension.student)[extension.student].adjustments;
  const auto is_the_same = [&](const Adjustment& one) {
    return one.action == Action::extend && one.value == extension.value;
  };
  if (std::ranges::any_of(earlier, is_the_same)) return "";
  for (const Adjustment* one : in_force(earlier)) {
    if (one->action == Action::extend && one->who != platform_name)
      return fmt::format("it is not used, as staff's extension ({}) holds", one->value);
  }
  if (!is_after(parse_moment(extension.value), *policy.deadline, policy))
    return "it is not used, as the course's deadline is no earlier";
  gradebook.add_adjustment(task, extension);
  return "it is entered as an extension";
}

}  // namespace

void record_extensions(Gradebook& gradebook, const std::string& task,
                       const std::vector<PlatformDeadline>& deadlines, std::vector<Remark>& remarks) {
  if (deadlines.empty()) return;
  const TaskPolicy policy = parse_policy(gradebook.task(task)->policy, "course.yaml").of(task);
  if (!policy.deadline) {
    if (std::ranges::any_of(deadlines, [](const PlatformDeadline& own) { return own.extension.has_value(); }))
      remarks.push_back({"",
                         "the worksheet has extensions, and course.yaml no deadline; if you add one, grade "
                         "again with --sheet"});
    return;
  }
  const Moment usual = usual_due_date(deadlines, policy);
  if (usual != policy.deadline)
    remarks.push_back({"", fmt::format("Moodle's due date is {}, but the deadline in course.yaml holds: {}",
                                       to_text(usual), to_text(*policy.deadline))});
  const Directory directory = gradebook.directory();
  for (const PlatformDeadline& own : deadlines) {
    const bool has_override =
        own.due && (is_after(*own.due, usual, policy) || is_after(usual, *own.due, policy));
    if ((!own.extension && !has_override) || !directory.students().contains(own.student)) continue;
    const Adjustment extension{
        .action = Action::extend,
        .value = to_text(own.extension ? *own.extension : *own.due),
        .who = std::string(platform_name),
        .why = own.extension ? "extension granted in Moodle" : "own due date in Moodle",
        .student = own.student};
    const std::string outcome = record_extension(gradebook, task, extension, policy);
    if (!outcome.empty())
      remarks.push_back({"", fmt::format("Moodle gives {} until {}; {}", directory.at(own.student).handle,
                                         extension.value, outcome)});
  }
}

}  // namespace warpgrade
