// Gradescope: a zip with setup.sh and run_autograder, which writes results.json.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "authoring/platforms/autograder.hpp"
#include "authoring/program_archive.hpp"
#include "authoring/templates.hpp"
#include "evidence/json.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

Sources gradescope_files(const AutograderParts& parts) {
  Sources files = {{"setup.sh", from_template("gradescope/setup.sh", parts.values)},
                   {"run_autograder", from_template("gradescope/run_autograder", parts.values)},
                   {program_archive_name, parts.program}};
  add_below("task", parts.kit, files);
  return files;
}

std::string gradescope_instructions(const Task& task, const AutograderParts& /*parts*/) {
  return fmt::format("In Gradescope, set the autograder's points to {}.\n",
                     short_number(assessable_points(task)));
}

// Without a format, Gradescope would render the text as HTML.
Json gradescope_output(const std::string& output) {
  return {{"output", output}, {"output_format", "text"}};
}

// Every test is visible, because Gradescope hides the total from students as soon as one is not.
Json gradescope_test(const HostedCriterion& criterion) {
  Json test = gradescope_output(criterion.explanation);
  test.update({{"name", criterion.name}, {"name_format", "text"}, {"visibility", "visible"}});
  if (!criterion.is_assessed) return test;
  test.update({{"score", json_number(criterion.points)}, {"max_score", json_number(criterion.max)}});
  if (criterion.is_settled) test["status"] = criterion.passed ? "passed" : "failed";
  return test;
}

std::string gradescope_graded(const HostedResult& result) {
  Json results = gradescope_output(result.text);
  results.update(
      {{"score", json_number(result.score)},
       {"stdout_visibility", "hidden"},
       {"tests", Json::array()},
       {"extra_data", {{"needs_staff", result.needs_staff}, {"pending", json_number(result.pending)}}}});
  for (const HostedCriterion& criterion : result.criteria)
    results["tests"].push_back(gradescope_test(criterion));
  return json_text(results, 2) + "\n";
}

std::string gradescope_empty_upload(const Task& /*task*/, const std::string& message) {
  Json results = gradescope_output(message);
  results["score"] = 0;
  return json_text(results, 2) + "\n";
}

}  // namespace

const HostedGrader gradescope_platform{.name = "gradescope",
                                       .title = "Gradescope",
                                       .is_zip = true,
                                       .has_staff_log = true,
                                       .memory_mb = 768,
                                       .ubuntu = "22.04",
                                       .files = gradescope_files,
                                       .instructions = gradescope_instructions,
                                       .graded = gradescope_graded,
                                       .empty_upload = gradescope_empty_upload};

}  // namespace warpgrade
