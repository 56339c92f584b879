#include "authoring/gradescope.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "authoring/templates.hpp"
#include "evidence/json.hpp"
#include "judge/scoring/redaction.hpp"
#include "output/terminal/results.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// The simulator takes up to 8 times the buffers' size, and the data file and the answers hold them again.
double megabytes_to_run(const Task& task, const Case& test_case) {
  constexpr double copies = 11;
  constexpr double programs_mb = 128;
  double bytes = 0;
  for (const Buffer& buffer : task.buffers)
    bytes += static_cast<double>(element_count(buffer, test_case) * size_of(buffer.type));
  return programs_mb + copies * bytes / 0x1p20;
}

// The share of a criterion that a container can assess.
double assessable_share(const Task& task, const Criterion& criterion) {
  const auto is_timed = [&](const std::string& name) {
    const Case* named = find_case(task, name);
    if (named != nullptr) return named->timed;
    return assessable_share(task, *std::ranges::find(task.rubric, name, &Criterion::id)) < 1;
  };
  if (std::holds_alternative<SpeedTest>(criterion.test) ||
      std::holds_alternative<ManualTest>(criterion.test) || std::ranges::any_of(criterion.needs, is_timed))
    return 0;
  const auto* correct = std::get_if<CorrectTest>(&criterion.test);
  if (correct == nullptr) return 1;
  return 1 - static_cast<double>(std::ranges::count_if(correct->cases, is_timed)) /
                 static_cast<double>(correct->cases.size());
}

// Without a format, Gradescope would render the text as HTML.
Json text_entry(const std::string& output) {
  return {{"output", output}, {"output_format", "text"}};
}

Json test_entry(const std::string& name, const std::string& output, const char* visibility) {
  Json entry = text_entry(output);
  entry.update({{"name", name}, {"name_format", "text"}, {"visibility", visibility}});
  return entry;
}

Json criterion_entry(const CriterionResult& criterion, double share) {
  std::string name = criterion.title.empty() ? criterion.id : criterion.title;
  if (criterion.bonus) name += " (extra credit)";
  if (share == 0) {
    return test_entry(name, fmt::format("Staff assess these {} points.", short_number(criterion.max)),
                      "visible");
  }
  std::string output = criterion.reason;
  if (criterion.pending > 0)
    output += fmt::format("; {} points are not lost, and wait for staff", short_number(criterion.pending));
  Json entry = test_entry(name, output, "visible");
  entry["score"] = json_number(criterion.points);
  entry["max_score"] = json_number(criterion.bonus ? 0 : share * criterion.max);
  if (criterion.pending == 0) entry["status"] = criterion.status == Verdict::passed ? "passed" : "failed";
  return entry;
}

}  // namespace

Autograder make_autograder(const KitMaker& maker, unsigned container_mb) {
  const Task& task = maker.task;
  Autograder autograder;
  // The submission must meet its own limit before the container does.
  KitSpecPlan plan{.memory_mb = std::min(task.limits.memory_mb, container_mb / 2)};
  for (const Case& test_case : task.cases) {
    const double needed = megabytes_to_run(task, test_case);
    if (!test_case.timed && needed <= container_mb) continue;
    plan.withheld.insert(test_case.name);
    if (test_case.timed) continue;
    if (!test_case.fallback) {
      throw InputError(
          fmt::format("case '{}' may need {:.0f} MB and the container has {}; shrink the case, or choose a "
                      "larger container "
                      "and give its size with --memory",
                      test_case.name, needed, container_mb));
    }
    autograder.too_large.push_back(test_case.name);
  }
  for (auto& [name, content] : make_kit(maker, plan, {}))
    autograder.files["task/" + name] = std::move(content);
  autograder.files["setup.sh"] = from_template("setup.sh", {{"cuda", maker.toolkit.release()}});
  autograder.files["run_autograder"] = from_template("run_autograder", {{"cuda", maker.toolkit.release()}});
  autograder.files[program_archive_name] = program_archive();
  return autograder;
}

double autograder_points(const Task& task) {
  double points = 0;
  for (const Criterion& criterion : task.rubric)
    points += criterion.bonus ? 0 : assessable_share(task, criterion) * criterion.points;
  return points;
}

std::string gradescope_results(const Task& task, const Result& result, const Sources& sources) {
  const Result shown = without_hidden_details(result);
  Json tests = Json::array();
  bool needs_staff = result.status == Status::review;
  for (const CriterionResult& criterion : shown.criteria) {
    const double share =
        assessable_share(task, *std::ranges::find(task.rubric, criterion.id, &Criterion::id));
    tests.push_back(criterion_entry(criterion, share));
    needs_staff |= share == 1 && criterion.pending > 0;
  }
  tests.push_back(
      test_entry("For staff: the result with hidden cases", render_result(result, sources, {}), "hidden"));
  Json results =
      text_entry((needs_staff ? "This score is not final: staff must look at the submission.\n\n" : "") +
                 render_result(shown, sources, {}));
  results.update({{"score", json_number(result.score + result.bonus)},
                  {"stdout_visibility", "hidden"},
                  {"tests", tests},
                  {"extra_data", {{"needs_staff", needs_staff}, {"pending", json_number(result.pending)}}}});
  return json_text(results, 2) + "\n";
}

std::string gradescope_refusal(const std::string& cause) {
  Json results = text_entry(fmt::format("Nothing was graded: {}. Upload your .cu file again.", cause));
  results["score"] = 0;
  return json_text(results, 2) + "\n";
}

}  // namespace warpgrade
