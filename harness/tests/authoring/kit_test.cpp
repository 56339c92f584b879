#include "task/kit.hpp"
#include "authoring/kit_output.hpp"
#include "authoring/kit_submission.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

// The hidden case shares a mapping with a public one, and its size stands in a comment too.
class KitCourse : public Course {
 public:
  KitCourse() {
    set_spec(
        edited(edited(spec, "factor: 0.5}", "factor: 0.5, fill: &small {in: 'integers(1, 3)'}}"), "  large:",
               "  # 7919 is prime\n  unseen: {n: 7919, factor: 6173, fill: *small, hidden: true}\n  large:"));
    write("assignments/scale/README.md", "# Scale\n");
    write("assignments/scale/starter.cu", "void scale(const float*, float*, float, int) {}\n");
    write("secret-seed", "0123secret4567\n");
    const ProcessResult made = run({"kit", "scale"});
    REQUIRE_MESSAGE(made.code == 0, made.standard_error);
  }

  fs::path kit() const { return path() / "kits/scale"; }
};

TEST_CASE("kit: it holds no reference or hidden case or secret seed") {
  const KitCourse course;
  std::set<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(course.kit())) {
    if (entry.is_directory()) continue;
    const std::string content = read_file(entry);
    names.insert(entry.path().lexically_relative(course.kit()));
    for (const char* secret : {"multiply", "in[i] * factor", ".entry", "\177ELF", "\x50\xED\x55\xBA",
                               "n: 7919", "is prime", "factor: 6173", "0123secret4567", "reference/"})
      CHECK_MESSAGE(!contains(content, secret), entry.path().string(), " holds ", secret);
  }
  CHECK(names == std::set<std::string>{"HOWTO.md", "README.md", "colab.ipynb", "expected/0.bin",
                                       "expected/1.bin", "expected/kit.json", "starter.cu", "task.yaml"});
  CHECK(find_case(load_task(course.kit()), "unseen")->sizes.empty());
  CHECK(find_case(load_task(course.kit()), "large")->sizes.at("n") == 1 << 24);
  const std::string notebook = read_file(course.kit() / "colab.ipynb");
  CHECK(Json::parse(notebook)["nbformat"] == 4);
  CHECK_SAYS(notebook, "prepare-host " + machine().toolkit.release());

  course.write("assignments/scale/README.md",
               "# Scale\n\n    " + replace_all(Course::solution, "\n", "\n    "));
  CHECK_SAYS(course.run({"kit", "scale"}).standard_error, "README.md holds the reference");
}

SLOW_TEST_CASE("kit: plain check gives the verdicts of staff on the public cases") {
  const KitCourse course;
  const TempFolder home;
  fs::copy(course.kit(), home.path(), fs::copy_options::recursive);
  for (const std::string& source : {Course::solution, edited(Course::solution, "if (i < n) ", "")}) {
    write_file(home.path() / "scale.cu", source);
    const Result own = decode_result(run_warpgrade({"check", "--json"}, home.path()).standard_output);
    const Result staff =
        decode_result(course.run({"check", "scale", home.path() / "scale.cu", "--json", "--backend", "sim"})
                          .standard_output);
    CHECK(own.task == "scale");
    CHECK(kinds_in(own.findings) == kinds_in(staff.findings));
    CHECK(own.has_lost_points() == staff.has_lost_points());
    CHECK(criterion(own, "lean").status == Verdict::passed);
    for (const int index : {0, 1}) {
      CHECK(own.cases[index].status == staff.cases[index].status);
      CHECK(own.cases[index].counters == staff.cases[index].counters);
    }
    CHECK(own.cases[2].status == Verdict::pending);
  }
  write_file(home.path() / "scale.cu", Course::solution);
  const ProcessResult plain = run_warpgrade({"check"}, home.path() / "expected");
  CHECK(plain.code == 0);
  CHECK(plain.standard_error.empty());
  CHECK_SAYS(plain.standard_output,
             "cannot assess: 20 for correct, 20 for clean, 10 for speed.\nUpload: scale.cu\n");
  CHECK(run_warpgrade({"check", "scale.cu"}, home.path()).standard_output == plain.standard_output);
  CHECK(run_warpgrade({"check", "scale", "scale.cu"}, home.path()).standard_output == plain.standard_output);
}

TEST_CASE("kit: other versions and changed or damaged files are reported") {
  const KitCourse course;
  const fs::path record = course.kit() / kit_record_name;
  course.write("kits/scale/scale.cu", Course::solution);
  write_file(record, edited(edited(read_file(record), machine().toolkit.version, "11.8.89"),
                            WARPGRADE_VERSION, "0.0.1"));
  write_file(course.kit() / "task.yaml",
             edited(read_file(course.kit() / "task.yaml"), "points: 60", "points: 99"));
  const std::string notes = run_warpgrade({"check"}, course.kit()).standard_error;
  CHECK_SAYS(notes, "the course has warpgrade 0.0.1");
  CHECK_SAYS(notes, "the course has CUDA 11.8.89");
  CHECK_SAYS(notes, "task.yaml has been changed");
  CHECK_SAYS(run_warpgrade({"check", "--backend", "gpu"}, course.kit()).standard_error,
             "no reference to run");
  course.write("kits/scale/expected/0.bin", "cut short");
  const ProcessResult damaged = run_warpgrade({"check"}, course.kit());
  CHECK(damaged.code == 2);
  CHECK_SAYS(damaged.standard_error, "0.bin is missing or damaged");
}

TEST_CASE("kit: it replaces an untouched kit and nothing else") {
  const KitCourse course;
  CHECK(course.run({"kit", "scale"}).code == 0);
  CHECK_SAYS(run_warpgrade({"kit", "scale"}, course.kit()).standard_error, "a kit already");
  course.write("kits/scale/starter.cu", "// my work");
  CHECK_SAYS(course.run({"kit", "scale"}).standard_error, "starter.cu was added or changed");
  CHECK(read_file(course.kit() / "starter.cu") == "// my work");
  CHECK_SAYS(course.run({"kit", "scale", "-o", "reference"}).standard_error, "is no kit");
  course.write("class.zip", "PK");
  CHECK(course.run({"kit", "scale", "-o", "class.zip/kit"}).code == 2);
  CHECK_SAYS(course.run({"kit", "scale", "-o", "class.zip"}).standard_error, "is no kit");
  for (int time = 0; time < 2; ++time) CHECK(course.run({"kit", "scale", "-o", "kit.zip"}).code == 0);
  CHECK_SAYS(execute({"unzip", "-t", "kit.zip"}, course.path()).standard_output, "scale/expected/kit.json");
  CHECK_SAYS(course.run({"kit", "scale", "-o", "kit.tar.gz"}).standard_error, "a folder or a .zip");
  CHECK_SAYS(error_of([&] {
               write_kit_zip(course.path() / "kit.zip", "", {{"run_autograder", ""}});
             }),
             "is a students' kit");
  course.write("kits/scale/one.cu", Course::solution);
  course.write("kits/scale/two.cu", Course::solution);
  CHECK_SAYS(run_warpgrade({"check"}, course.kit()).standard_error, "one.cu and two.cu each define scale");
}

TEST_CASE("kit: an untouched starter is left out only beside the student's own entry") {
  const Sources given = {{"a.cu", "void scale() {}"}, {"tools.cu", "int tool;"}, {"try.cu", "scale();"}};
  Kit kit;
  for (const auto& [name, content] : given) kit.files[name] = text_digest(content);
  Task task = Course().task();
  task.kit = std::make_shared<Kit>(kit);
  task.starter_paths = {"a.cu", "tools.cu"};
  task.handout_paths = {"try.cu"};
  const auto names_with = [&](Sources own) {
    own.insert(given.begin(), given.end());
    std::string names;
    for (const auto& file : without_kit_files(task, own)) names += file.first + " ";
    return names;
  };
  CHECK(names_with({}) == "a.cu tools.cu ");
  CHECK(names_with({{"mine.cu", "void scale() { work(); }"}}) == "mine.cu tools.cu ");
  CHECK(names_with({{"a.cu", "void scale() { work(); }"}, {"b.cu", "// for scale"}}) ==
        "a.cu b.cu tools.cu ");
}

}  // namespace
}  // namespace warpgrade::testing
