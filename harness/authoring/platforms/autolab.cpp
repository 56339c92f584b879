// Autolab: autograde-Makefile and autograde.tar. Students read all that `make` prints, and its last line
// gives the scores, with one Autolab problem for each criterion.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "authoring/platforms/autograder.hpp"
#include "authoring/program_archive.hpp"
#include "authoring/templates.hpp"
#include "evidence/json.hpp"
#include "system/archive_writer.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

Sources autolab_files(const AutograderParts& parts) {
  Sources packed = {{"run.sh", from_template("autolab/run.sh", parts.values)},
                    {program_archive_name, parts.program}};
  add_below("task", parts.kit, packed);
  return {{"autograde-Makefile", from_template("autolab/Makefile")},
          {"autograde.tar", make_archive(ArchiveFormat::tar, ".warpgrade", packed)},
          {"image/Dockerfile", from_template("autolab/Dockerfile", parts.values)},
          {"image/autodriver", from_template("autolab/autodriver")},
          {"image/prepare-host", prepare_host_script()}};
}

std::string autolab_instructions(const Task& task, const AutograderParts& /*parts*/) {
  std::string text =
      "Build the image in its folder image/ on Tango's machine, and name it in the assessment's autograder.\n"
      "Upload autograde-Makefile and autograde.tar there, and add these problems, with exactly these "
      "names:\n";
  for (const Criterion& criterion : task.rubric) {
    const double assessable = assessable_points(task, criterion);
    text +=
        fmt::format("  {}: {} points{}{}\n", criterion.id, short_number(criterion.points),
                    criterion.bonus ? ", optional" : "",
                    assessable < criterion.points
                        ? fmt::format(", of which staff give {}", short_number(criterion.points - assessable))
                        : "");
  }
  return text;
}

// Autolab quotes every word before a colon in this line, even inside a string, so a name's own are escaped.
std::string with_autoresult(const std::string& feedback, const std::map<std::string, Json>& scores) {
  std::vector<std::string> entries;
  entries.reserve(scores.size());
  for (const auto& [problem, score] : scores)
    entries.push_back(replace_all(json_text(problem), ":", "\\u003a") + ": " + score.dump());
  return fmt::format("{}\n\n{{\"scores\": {{{}}}}}\n", trim(feedback), fmt::join(entries, ", "));
}

// Null leaves a score blank. A problem that staff mark is not named at all, so that a regrade keeps its mark.
std::string autolab_graded(const HostedResult& result) {
  std::map<std::string, Json> scores;
  for (const HostedCriterion& criterion : result.criteria) {
    if (criterion.is_assessed)
      scores[criterion.id] = criterion.is_settled ? json_number(criterion.points) : Json();
  }
  return with_autoresult(result.text, scores);
}

std::string with_one_score(const Task& task, const std::string& message, const Json& score) {
  std::map<std::string, Json> scores;
  for (const Criterion& criterion : task.rubric) {
    if (assessable_points(task, criterion) > 0) scores[criterion.id] = score;
  }
  return with_autoresult(message, scores);
}

}  // namespace

const HostedGrader autolab_platform{
    .name = "autolab",
    .title = "Autolab",
    .memory_mb = 2048,
    .ubuntu = "24.04",
    .files = autolab_files,
    .instructions = autolab_instructions,
    .graded = autolab_graded,
    .empty_upload = [](const Task& task,
                       const std::string& message) { return with_one_score(task, message, 0); },
    // Autolab records 0 for a run that gives no scores.
    .grader_failed = [](const Task& task,
                        const std::string& message) { return with_one_score(task, message, nullptr); }};

}  // namespace warpgrade
