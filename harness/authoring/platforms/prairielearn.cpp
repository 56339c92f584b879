// PrairieLearn: a question with an external grader, which writes results.json, and the grader's image.
#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "authoring/platforms/autograder.hpp"
#include "authoring/program_archive.hpp"
#include "authoring/templates.hpp"
#include "evidence/json.hpp"
#include "system/archive_writer.hpp"
#include "system/text/digest.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// PrairieLearn knows a question by this, so it stays the same whenever the course makes the question again.
std::string question_uuid(const Task& task) {
  const std::string hex =
      Digest("question uuid 1").add("course", task.secret_seed).add("task", task.name).hex();
  return fmt::format("{}-{}-4{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                     hex.substr(15, 3), hex.substr(18, 12));
}

std::string question_info(const AutograderParts& parts) {
  const Task& task = parts.maker.task;
  Json info = Json::parse(from_template("prairielearn/info.json"));
  info.update({{"uuid", question_uuid(task)}, {"title", task.title}});
  info["externalGradingOptions"]["image"] = parts.values.at("image");
  return json_text(info, 2) + "\n";
}

Sources prairielearn_files(const AutograderParts& parts) {
  const Task& task = parts.maker.task;
  // Making the students' kit also checks that the statement does not hold the reference.
  const Sources student_kit = make_student_kit(parts.maker, {});
  const std::string statement =
      student_kit.contains("README.md") ? decode_text_file(student_kit.at("README.md")) : task.title;
  // The program is in the image, because tests/ is copied for every submission.
  Sources files = {
      {"image/Dockerfile", from_template("prairielearn/Dockerfile", parts.values)},
      {fmt::format("image/{}", program_archive_name), parts.program},
      {"question/info.json", question_info(parts)},
      {"question/question.html",
       from_template("prairielearn/question.html",
                     {{"statement", replace_all(statement, "markdown>", "markdown#>")}})},
      {"question/clientFilesQuestion/kit.zip", make_archive(ArchiveFormat::zip, task.name, student_kit)},
      {"question/.gitattributes", from_template("prairielearn/gitattributes")},
      {"question/tests/run.sh", from_template("prairielearn/run.sh", parts.values)}};
  add_below("question/tests/task", parts.kit, files);
  return files;
}

std::string prairielearn_instructions(const Task& task, const AutograderParts& parts) {
  return fmt::format(
      "Build the image in its folder image/ and push it to Docker Hub as {} (--image names another).\n"
      "Copy its folder question/ into your course's questions/, and give the question {} auto points.\n",
      parts.values.at("image"), short_number(assessable_points(task)));
}

// Such a submission gains and loses nothing, and does not use up an attempt.
std::string not_gradable(const std::string& reason, const std::string& output = "") {
  return json_text({{"gradable", false}, {"format_errors", reason}, {"output", output}}, 2) + "\n";
}

std::string prairielearn_graded(const HostedResult& result) {
  if (result.needs_staff && result.score == 0)
    return not_gradable("The grader cannot judge this submission; ask staff to look at it.", result.text);
  if (!result.built) return not_gradable("The submission does not build.", result.text);
  // One test without points would hide the points of all.
  Json tests = Json::array();
  for (const HostedCriterion& criterion : result.criteria) {
    tests.push_back({{"name", criterion.name},
                     {"message", criterion.explanation},
                     {"points", json_number(criterion.points)},
                     {"max_points", json_number(criterion.max)}});
  }
  const double share = result.max > 0 ? std::min(1.0, result.score / result.max) : 0;
  return json_text({{"gradable", true},
                    {"score", share},
                    {"output", result.text},
                    {"tests", tests},
                    {"needs_staff", result.needs_staff}},
                   2) +
         "\n";
}

std::string prairielearn_ungraded(const Task& /*task*/, const std::string& message) {
  return not_gradable(message);
}

}  // namespace

const HostedGrader prairielearn_platform{.name = "prairielearn",
                                         .title = "PrairieLearn",
                                         .has_staff_log = true,
                                         .memory_mb = 2048,
                                         .ubuntu = "24.04",
                                         .default_image = "your-account/warpgrade-grader:" WARPGRADE_VERSION,
                                         .files = prairielearn_files,
                                         .instructions = prairielearn_instructions,
                                         .graded = prairielearn_graded,
                                         .empty_upload = prairielearn_ungraded,
                                         .grader_failed = prairielearn_ungraded};

}  // namespace warpgrade
