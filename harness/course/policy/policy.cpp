#include "course/policy/policy.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/spec_reader.hpp"

namespace warpgrade {
namespace {

using namespace std::chrono_literals;

bool has_keys(const std::string& text) {
  return std::ranges::any_of(split(replace_all(text, "\r", "\n"), '\n'), [](const std::string& line) {
    const std::string_view content = trim(line);
    return !content.empty() && !content.starts_with('#') && content != "---" && content != "...";
  });
}

constexpr double most_days = 10'000;

std::optional<double> number_before_percent_sign(const std::string& text) {
  return typed_number(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
}

void read_percent(const SpecValue& value, PolicyFormat format, double& percent) {
  value.convert([&](const std::string& text) {
    const auto number = number_before_percent_sign(text);
    if (!number || *number < 0 || *number > 100)
      throw InputError(fmt::format("'{}' is no percentage between 0 and 100", text));
    if (*number > 0 && *number < 1 && !text.ends_with('%') && format != PolicyFormat::first) {
      throw InputError(fmt::format("'{0}' could mean {1}% or {0}%; write it with a percent sign", text,
                                   short_number(*number * 100)));
    }
    percent = *number;
  });
}

void read_days(const SpecValue& value, std::optional<unsigned>& days) {
  if (value) days = static_cast<unsigned>(value.whole_number(0, 0, most_days));
}

void read_late(const SpecValue& spec, PolicyFormat format, LatePenalty& late) {
  spec.expect_keys({"per_day", "most", "of", "zero_after"});
  read_percent(spec["per_day"], format, late.per_day);
  read_percent(spec["most"], format, late.most);
  if (spec["of"]) late.of_score = spec["of"].choice({"max", "score"}) == 1;
  if (lower_case(spec["zero_after"].text()) == "never") {
    late.zero_after.reset();
  } else {
    read_days(spec["zero_after"], late.zero_after);
  }
  if (format == PolicyFormat::first && late.zero_after == 0U) late.zero_after.reset();
}

// Only their ratios matter, so 20% is 20, and must not stand beside a 0.2 that is meant to equal it.
void read_weights(const std::vector<SpecValue>& tasks, CoursePolicy& course) {
  const auto is_percent = [](const SpecValue& task) { return task["weight"].text().ends_with('%'); };
  course.has_percent_weights = std::ranges::any_of(tasks, is_percent);
  for (const SpecValue& task : tasks) {
    const SpecValue spec = task["weight"];
    if (!spec) continue;
    double& weight = course.weights[task.key()];
    if (is_percent(task)) {
      read_percent(spec, PolicyFormat::current, weight);
      continue;
    }
    weight = spec.number(1, 0, 1e6);
    if (course.has_percent_weights && weight != 0)
      spec.complain("weight: other weights are percentages, so write this one with a percent sign too");
  }
}

// The keys that a task may set for itself.
void read_rules(const SpecValue& spec, PolicyFormat format, TaskPolicy& policy) {
  spec["time_zone"].convert([&](const std::string& zone) {
    policy.time_zone = zone;
    check_zone(zone);
  });
  spec["grace"].convert([&](const std::string& text) {
    const auto grace = duration_in(text);
    if (!grace) throw InputError(fmt::format("'{}' is no length of time, such as 15 min or 2 hours", text));
    policy.grace = *grace;
  });
  read_late(spec["late"], format, policy.late);
  read_days(spec["max_late_days"], policy.max_late_days);
  read_percent(spec["flag_below"], format, policy.flag_below);
  if (spec["attempt"])
    policy.attempt = static_cast<CountedAttempt>(spec["attempt"].choice({"latest", "best", "first"}));
}

}  // namespace

const TaskPolicy& CoursePolicy::of(const std::string& task) const {
  const auto found = tasks.find(task);
  return found == tasks.end() ? usual : found->second;
}

double CoursePolicy::weight_of(const std::string& task) const {
  const auto found = weights.find(task);
  return found == weights.end() ? 1 : found->second;
}

CoursePolicy parse_policy(const std::string& text, const fs::path& file, PolicyFormat format) {
  CoursePolicy course;
  course.usual.keeps_first_of_identical = format != PolicyFormat::first;
  if (!has_keys(decode_text_file(text))) return course;
  const SpecValue spec = SpecValue::parse(text, file, "the course's policy");
  spec.expect_keys({"time_zone", "scale", "count_bonus", "attempt", "grace", "late", "late_days",
                    "max_late_days", "drop_lowest", "flag_below", "tasks"});
  course.scale = spec["scale"].number(course.scale, 1, 1e6);
  course.counts_bonus = spec["count_bonus"].flag();
  course.late_days = static_cast<unsigned>(spec["late_days"].whole_number(0, 0, most_days));
  course.drop_lowest = static_cast<unsigned>(spec["drop_lowest"].whole_number(0, 0, 1000));
  read_rules(spec, format, course.usual);
  read_weights(spec["tasks"].entries(), course);
  for (const SpecValue& task : spec["tasks"].entries()) {
    task.expect_keys({"deadline", "weight", "time_zone", "attempt", "grace", "late", "max_late_days",
                      "droppable", "flag_below"});
    TaskPolicy& policy = course.tasks[task.key()] = course.usual;
    read_rules(task, format, policy);
    if (!task["droppable"].flag(true)) course.never_dropped.insert(task.key());
    task["deadline"].convert([&](const std::string& deadline) {
      policy.deadline = parse_moment(deadline);
      if (policy.time_zone.empty())
        throw InputError("a deadline needs a time_zone, such as Europe/Rome or UTC");
    });
  }
  spec.throw_problems();
  return course;
}

Lateness lateness_of(const Moment& handed_in, const Moment& deadline, const TaskPolicy& policy) {
  Moment last_second = deadline;
  last_second.clock += deadline.precision - 1s;
  const Seconds due = utc_of(last_second, policy.time_zone, Repeat::later);
  const Seconds arrived = utc_of(handed_in, policy.time_zone, Repeat::earlier);
  if (arrived <= due) return {};
  // Across a change of the clocks, whichever count is kinder holds: that of the wall or that of a stopwatch.
  const Seconds on_the_wall = clock_at(arrived, policy.time_zone) - clock_at(due, policy.time_zone);
  const Seconds past_grace = std::min(arrived - due, std::max(on_the_wall, 1s)) - policy.grace;
  return {arrived - due + std::min<Seconds>(deadline.precision, 1min) - 1s,
          static_cast<unsigned>(std::chrono::ceil<std::chrono::days>(std::max(past_grace, 0s)).count())};
}

double late_penalty(const LatePenalty& rule, unsigned days, double score, double max) {
  if (rule.zero_after && days > *rule.zero_after) return score;
  return std::min(score, std::min(rule.per_day * days, rule.most) / 100 * (rule.of_score ? score : max));
}

std::optional<Moment> extended_deadline(const TaskPolicy& policy, const std::string& extension) {
  const std::optional<Seconds> length = duration_in(extension);
  if (!length) return parse_moment(extension);
  if (!policy.deadline) return std::nullopt;
  Moment later = *policy.deadline;
  if (later.precision == 24h) later = {later.clock + 24h - 1min, later.offset, 1min};
  // On the course's own clock, two days after 23:59 is 23:59 again.
  if (later.offset)
    later = {clock_at(later.clock - *later.offset, policy.time_zone), std::nullopt, later.precision};
  later.clock += *length;
  return later;
}

}  // namespace warpgrade
