// GitHub Classroom: the students' kit as a template repository, with a workflow that checks each push. The
// repository is the student's own, so it holds public cases only.
#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "authoring/platforms/platform.hpp"
#include "authoring/program_archive.hpp"
#include "authoring/templates.hpp"
#include "evidence/json.hpp"
#include "system/text/digest.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

Sources classroom_files(const AutograderParts& parts) {
  Sources files = {
      {".github/workflows/classroom.yml", from_template("github-classroom/classroom.yml", parts.values)},
      {".gitattributes", from_template("github-classroom/gitattributes")},
      {"HOWTO.md", from_template("github-classroom/HOWTO.md")}};
  // GitHub does not copy a template that has a file over 10 MB.
  constexpr std::size_t part_bytes = 8'000'000;
  for (std::size_t part = 0; part * part_bytes < parts.program.size(); ++part) {
    files[fmt::format(".github/warpgrade/{}.{:02}", program_archive_name, part)] =
        parts.program.substr(part * part_bytes, part_bytes);
  }
  return make_student_kit(parts.maker, std::move(files));
}

std::string classroom_instructions(const Task& task, const AutograderParts& /*parts*/) {
  return fmt::format(
      "Push it to a template repository, and make that the assignment's starter code.\n"
      "Each push is scored out of {} points, on the public cases. Students can change their workflow, so "
      "take marks from 'warpgrade grade'.\n",
      short_number(assessable_points(task)));
}

std::string escaped_for_command(const std::string& text) {
  return replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

// The workflow command that puts a finding beside its line.
std::string annotation_for(const Finding& finding) {
  const std::string file =
      replace_all(replace_all(escaped_for_command(finding.file), ":", "%3A"), ",", "%2C");
  return fmt::format(
      "::{} title={}{}::{}\n", finding.severity == Severity::note ? "notice" : name_of(finding.severity),
      name_of(finding.kind),
      file.empty() ? ""
                   : fmt::format(",file={},line={}", file, finding.cell > 0 ? 1 : std::max(finding.line, 1)),
      escaped_for_command(std::string(trim(finding.message + "\n" + finding.hint))));
}

// The job's log, and on the last line what autograding-grading-reporter reads.
std::string classroom_report(const std::string& text, const Json& tests, double max) {
  const bool passed = std::ranges::all_of(tests, [](const Json& test) { return test["status"] == "pass"; });
  // A line that the submission printed must not be taken for a workflow command. A text cannot hold its own
  // digest, so it cannot end the pause.
  const std::string token = Digest("log token 1").add("text", text).hex();
  return fmt::format("::stop-commands::{0}\n{1}\n::{0}::\n{2}\n", token, trim(text),
                     json_text({{"version", 1},
                                {"status", passed ? "pass" : "fail"},
                                {"max_score", json_number(max)},
                                {"tests", tests}}));
}

Json classroom_test(const std::string& name, const char* status, double score, const std::string& message) {
  return {{"name", name},
          {"status", status},
          {"score", json_number(score)},
          {"message", message},
          {"line_no", 0}};
}

std::string classroom_graded(const HostedResult& result) {
  std::string annotations;
  for (const Finding& finding : result.findings) annotations += annotation_for(finding);
  Json tests = Json::array();
  for (const HostedCriterion& criterion : result.criteria) {
    // Missing extra credit must not fail the run.
    if (!criterion.is_assessed || (criterion.max == 0 && !criterion.passed)) continue;
    const char* status = criterion.passed ? "pass" : criterion.is_settled ? "fail" : "error";
    tests.push_back(classroom_test(criterion.name, status, criterion.points, criterion.explanation));
  }
  return annotations + classroom_report(result.text, tests, result.max);
}

std::string classroom_empty_upload(const Task& task, const std::string& message) {
  return classroom_report(message, Json::array({classroom_test("Submission", "error", 0, message)}),
                          assessable_points(task));
}

}  // namespace

const HostedGrader github_classroom_platform{.name = "github-classroom",
                                             .title = "GitHub Classroom",
                                             .readers = Readers::students,
                                             .ubuntu = "24.04",
                                             .files = classroom_files,
                                             .instructions = classroom_instructions,
                                             .graded = classroom_graded,
                                             .empty_upload = classroom_empty_upload};

}  // namespace warpgrade
