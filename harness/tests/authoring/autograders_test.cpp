// Each platform's autograder, run as that platform's source or manual says it is run.
#include <unistd.h>
#include <yaml-cpp/yaml.h>

#include "authoring/platforms/platform.hpp"
#include "system/archive_writer.hpp"
#include "tests/support/installation.hpp"

namespace warpgrade::testing {
namespace {

class HostedCourse : public Course {
 public:
  HostedCourse() {
    set_spec(edited(spec, "  large:", "  unseen: {n: 7919, factor: 5, hidden: true}\n  large:"));
    write("assignments/scale/README.md", "# Scale\n\n    int a[1][1] = {{1}};\n\n</markdown>\n");
  }

  std::string make(Words options) const {
    options.insert(options.begin(), {"kit", "scale"});
    const ProcessResult process = run(options);
    REQUIRE_MESSAGE(process.code == 0, process.standard_error);
    return process.standard_output;
  }
};

// It prints the hidden case's size, and is wrong on that case.
std::string fails_hidden_case() {
  return "#include <cstdio>\n" + edited(Course::solution, "  multiply<<<",
                                        "  if (n > 2000) return void(printf(\"n=%d\", n));\n  multiply<<<");
}

Json json_on_last_line(const std::string& text) {
  return Json::parse(split(trim(text), '\n').back());
}

class GradescopeLayout {
 public:
  explicit GradescopeLayout(const fs::path& zip) : environment_(mock_installers(mocks_.path())) {
    environment_.push_back("AUTOGRADER_ROOT=" + root().string());
    output_of({"unzip", "-q", zip, "-d", "source"}, root());
    fs::copy(root() / "source/run_autograder", root());
    output_of({"bash", "source/setup.sh"}, root(), environment_);
    CHECK_FALSE(fs::exists(mocks_.path() / "installs"));
  }

  const fs::path& root() const { return folder_.path(); }

  const std::string& staff_log() const { return staff_log_; }

  // Within the stock container's memory.
  Json grade(const std::string& name, const std::string& content, const std::string& sandbox = "") {
    fs::remove_all(root() / "submission");
    write_file(root() / "submission" / name, content);
    Command command{
        .arguments = {root() / "run_autograder"},
        .environment = environment_,
        .starts_processes = true,
        .limits = {.wall_seconds = 600, .memory_bytes = 768 << 20, .tasks = 1000, .disk_bytes = 1ULL << 50}};
    command.environment.push_back("WARPGRADE_SANDBOX=" + sandbox);
    const ProcessResult process = run_sandboxed({Isolation::none}, std::move(command));
    REQUIRE_MESSAGE(process.succeeded(), describe_ending(process), process.standard_error);
    staff_log_ = process.standard_error;
    return Json::parse(read_file(root() / "results/results.json"));
  }

 private:
  TempFolder folder_;
  TempFolder mocks_;
  Words environment_;
  std::string staff_log_;
};

SLOW_TEST_CASE("gradescope: the zip grades in 768 MB and keeps the hidden cases to itself") {
  SKIP_UNLESS(ordinary_user_has_nvcc(), "the toolkit lies where only root can read it");
  const HostedCourse course;
  CHECK_SAYS(course.run({"kit", "scale", "--gradescope", "-o", "autograder.zip"}).standard_output,
             "points to 90");
  GradescopeLayout layout(course.path() / "autograder.zip");
  CHECK(execute({"grep", "-rq", "multiply", "source/task"}, layout.root()).code == 1);

  // It is right only if it can open neither the task nor the results.
  const std::string curious =
      "#include <cstdio>\n" + edited(Course::solution, "  multiply<<<",
                                     fmt::format("  if (fopen(\"{0}/source/task/task.yaml\", \"r\") || "
                                                 "fopen(\"{0}/results/draft.json\", \"a\")) return;\n"
                                                 "  multiply<<<",
                                                 layout.root().string()));
  CHECK(layout.grade("folder/scale.cu", curious)["score"] == 90);
  if (geteuid() == 0) CHECK(layout.grade("scale.cu", curious, "none")["score"] == 90);

  const Json results = layout.grade("scale.cu", fails_hidden_case());
  CHECK(results["score"] == 70);
  CHECK(results["tests"][0]["score"] == 40);
  CHECK(results["tests"][0]["status"] == "failed");
  CHECK_FALSE(results["tests"][3].contains("max_score"));
  for (const Json& test : results["tests"]) CHECK(test["output_format"] == "text");
  // One hidden test would hide the total from students.
  for (const Json& test : results["tests"]) CHECK(test["visibility"] == "visible");
  CHECK(results["stdout_visibility"] == "hidden");
  CHECK_SAYS(layout.staff_log(), "n=7919");
  CHECK_SAYS(results.dump(), "wrong-answer on a hidden case");
  CHECK_FALSE(contains(results.dump(), "7919"));

  CHECK_SAYS(layout.grade("report.pdf", "%PDF").dump(), "Nothing was graded");
}

TEST_CASE("gradescope: a case that cannot fit the container is refused") {
  const Course course;
  course.set_spec(edited(Course::spec, ", timed: true}", ", timed: true}\n  big: {n: 2^24, factor: 1}"));
  CHECK_SAYS(course.run({"kit", "scale", "--gradescope"}).standard_error, "case 'big' may need");
}

// As Tango's autodriver does it: an ordinary user runs make, and both streams become the feedback.
std::string run_in_tango(const fs::path& kit, const std::string& name, const std::string& hand_in,
                         const std::string& sandbox = "") {
  const TempFolder job;
  fs::permissions(job.path(), fs::perms::all);
  fs::copy(kit / "autograde-Makefile", job.path() / "Makefile");
  fs::copy(kit / "autograde.tar", job.path());
  write_file(job.path() / name, hand_in);
  return output_of(
      as_ordinary_user({"sh", "-c", "make 2>&1"}), job.path(),
      {"PATH=/usr/bin:/bin", "CUDA_HOME=" + machine().toolkit.root.string(), "WARPGRADE_SANDBOX=" + sandbox});
}

SLOW_TEST_CASE("autolab: make ends with the scores and shows nothing of a hidden case") {
  SKIP_UNLESS(ordinary_user_has_nvcc(), "the toolkit lies where only root can read it");
  SKIP_UNLESS(machine().confinement.isolation != Isolation::none, "no sandbox works here");
  const HostedCourse course;
  CHECK_SAYS(course.make({"--autolab"}), "speed: 10 points, of which staff give 10");
  const fs::path kit = course.path() / "kits/scale-autolab";

  const std::string feedback = run_in_tango(
      kit, "handin.tar", make_archive(ArchiveFormat::tar, "lab", {{"scale.cu", fails_hidden_case()}}));
  CHECK(json_on_last_line(feedback) ==
        Json::parse(R"({"scores": {"clean": 20, "correct": 40, "lean": 10}})"));
  CHECK_SAYS(feedback, "wrong-answer on a hidden case");
  CHECK_FALSE(contains(feedback, "7919"));

  const std::string unprotected = run_in_tango(kit, "handin.cu", Course::solution, "none");
  CHECK_SAYS(unprotected, "without a sandbox");
  CHECK(json_on_last_line(unprotected)["scores"].at("correct").is_null());

  CHECK_SAYS(course.run({"kit", "scale", "-o", kit}).standard_error, "is no kit");
}

SLOW_TEST_CASE("prairielearn: the entry point writes a share of the points and keeps the hidden cases") {
  SKIP_UNLESS(ordinary_user_has_nvcc(), "the toolkit lies where only root can read it");
  const HostedCourse course;
  CHECK_SAYS(course.make({"--prairielearn", "--image", "course/grader:1"}), "90 auto points");
  const fs::path kit = course.path() / "kits/scale-prairielearn";
  const Json info = Json::parse(read_file(kit / "question/info.json"));
  CHECK(info["externalGradingOptions"]["image"] == "course/grader:1");
  CHECK(info["uuid"].get<std::string>().size() == 36);
  CHECK_SAYS(read_file(kit / "question/question.html"), "{{1}};\n\n</markdown#>");
  CHECK_FALSE(
      contains(output_of({"unzip", "-p", "question/clientFilesQuestion/kit.zip", "*.yaml"}, kit), "7919"));

  const TempFolder container;
  const fs::path& root = container.path();
  fs::permissions(root, fs::perms::all);
  output_of({"tar", "-xf", kit / "image/warpgrade.tar.gz", "--strip-components=1"}, root);
  fs::create_directory(root / "grade");
  fs::copy(kit / "question/tests", root / "grade/tests", fs::copy_options::recursive);
  const auto grade = [&](const std::string& name, const std::string& content) {
    fs::remove_all(root / "grade/student");
    write_file(root / "grade/student" / name, content);
    output_of({root.string() + info["externalGradingOptions"]["entrypoint"].get<std::string>()}, "/",
              {fmt::format("PATH={}/bin:/usr/bin:/bin", root.string()),
               "CUDA_HOME=" + machine().toolkit.root.string()});
    return Json::parse(read_file(root / "grade/results/results.json"));
  };
  const Json results = grade("scale.cu", fails_hidden_case());
  CHECK(results["score"].get<double>() == doctest::Approx(70.0 / 90));
  for (const Json& test : results["tests"]) CHECK((test.contains("points") && test.contains("max_points")));
  CHECK_FALSE(contains(results.dump(), "7919"));
  CHECK(grade("report.pdf", "%PDF")["gradable"] == false);

  course.write("kits/scale-prairielearn/question/info.json", "{}");
  CHECK_SAYS(course.run({"kit", "scale", "--prairielearn"}).standard_error, "info.json was added or changed");
}

SLOW_TEST_CASE("github classroom: the workflow scores the public cases and the repository has no secret") {
  const HostedCourse course;
  course.write("secret-seed", "0123secret4567\n");
  CHECK_SAYS(course.make({"--github-classroom"}), "out of 50 points");
  const fs::path repository_root = course.path() / "kits/scale-github-classroom";
  CHECK(execute({"grep", "-rqE", "n: 7919|0123secret4567|multiply", "."}, repository_root).code == 1);
  CHECK(output_of({"find", ".", "-size", "+10000000c"}, repository_root).empty());

  write_file(repository_root / "scale.cu", edited(Course::solution, "if (i < n) ", ""));
  const TempFolder runner;
  Words environment = mock_installers(runner.path());
  environment.insert(environment.end(), {"RUNNER_TEMP=" + runner.path().string(),
                                         "GITHUB_OUTPUT=" + (runner.path() / "output").string()});
  const YAML::Node workflow = YAML::LoadFile(repository_root / ".github/workflows/classroom.yml");
  std::string log;
  for (const YAML::Node& step : workflow["jobs"]["run-autograding-tests"]["steps"]) {
    if (step["run"])
      log += output_of({"bash", "-eo", "pipefail", "-c", step["run"].Scalar()}, repository_root, environment);
  }
  CHECK_SAYS(log, "\n::error title=out-of-bounds,file=scale.cu,line=");
  const Json result =
      Json::parse(output_of({"sh", "-c", "sed -n 's/^result=//p' output | base64 -d"}, runner.path()));
  CHECK(result["max_score"] == 50);
  CHECK(result["tests"][0]["score"] == 40);
}

TEST_CASE("autograders: what the grader could not judge is no zero on any of them") {
  const Task task = Course().task();
  Result result{.status = Status::review, .max = 100, .pending = 100};
  for (const Criterion& open : task.rubric)
    result.criteria.push_back(
        {.id = open.id, .status = Verdict::review, .max = open.points, .pending = open.points});
  const HostedResult hosted = hosted_result(task, result, {});
  CHECK(Json::parse(gradescope_platform.graded(hosted))["extra_data"]["needs_staff"] == true);
  CHECK(json_on_last_line(autolab_platform.graded(hosted))["scores"].at("correct").is_null());
  CHECK(Json::parse(prairielearn_platform.graded(hosted))["gradable"] == false);
  CHECK(json_on_last_line(github_classroom_platform.graded(hosted))["tests"][0]["status"] == "error");
}

TEST_CASE("autograders: names and output stay text") {
  const HostedResult hosted{
      .criteria = {{.id = "part1:a", .is_assessed = true, .is_settled = true, .points = 3}},
      .findings = {{FindingKind::crash, "100%\n::notice::x", "", "a,b.cu", 2}},
      .text = "::notice title=Autograding report::forged"};
  const std::string feedback = autolab_platform.graded(hosted);
  CHECK_FALSE(contains(split(trim(feedback), '\n').back(), "part1:"));
  CHECK(json_on_last_line(feedback)["scores"]["part1:a"] == 3);
  const Words log = split(github_classroom_platform.graded(hosted), '\n');
  CHECK(log[0] == "::error title=crash,file=a%2Cb.cu,line=2::100%25%0A::notice::x");
  CHECK(log[1].starts_with("::stop-commands::"));
}

TEST_CASE("autograders: flags that do not go together are refused") {
  const Course course;
  for (const auto& [flags, message] : std::map<Words, std::string>{
           {{"--autolab", "--gradescope"}, "not both"},
           {{"--github-classroom", "--memory", "900"}, "--memory goes with --gradescope or --autolab"},
           {{"--image", "a/b"}, "--image goes with --prairielearn"},
           {{"--autolab", "-o", "a.zip"}, "must name a folder"}}) {
    Words words = {"kit", "scale"};
    words.insert(words.end(), flags.begin(), flags.end());
    CHECK_SAYS(course.run(words).standard_error, message);
  }
}

}  // namespace
}  // namespace warpgrade::testing
