// A course's notebook, unchanged, through each command that takes a source file.
#include "authoring/kit_submission.hpp"
#include "tests/support/classroom.hpp"
#include "tests/support/notebook.hpp"

namespace warpgrade::testing {
namespace {

struct HalveCourse : Classroom {
  HalveCourse() {
    fs::copy(repository("harness/tests/notebooks/halve"), folder, fs::copy_options::recursive);
  }

  static void check_slip_is_placed(const Json& findings, const std::string& notebook) {
    REQUIRE_FALSE(findings.empty());
    CHECK(findings[0]["kind"] == "out-of-bounds");
    CHECK(findings[0]["file"] == notebook);
    CHECK(findings[0]["cell"] == 3);
    CHECK(findings[0]["line"] == 4);
  }

  const fs::path folder = path() / "assignments/halve";
  const std::string good = folder / "good.ipynb";
  const std::string bad = folder / "bad.ipynb";
};

SLOW_TEST_CASE_FIXTURE(HalveCourse, "notebook: check and grade place the slip in its cell") {
  CHECK(Json::parse(output({"check", "halve", good, "--json"}))["score"] == 100);
  check_slip_is_placed(Json::parse(output({"check", "halve", bad, "--json"}, 1))["findings"], "bad.ipynb");
  const std::string shown = output({"check", "halve", bad}, 1);
  CHECK_SAYS(shown, "bad.ipynb, cell 3, line 4");
  CHECK_SAYS(shown, "4 | half_of[at] = whole[at] / 2;");
  const std::string page = output({"check", "halve", bad, "--html"}, 1);
  CHECK_SAYS(page, "href=\"#f0-4\"");
  CHECK_SAYS(page, "bad.ipynb, cell 3, line 4");
  CHECK_SAYS(output({"check", "halve", bad, "--sarif"}, 1), "\"assignments/halve/bad.ipynb\"");

  write("class/ada/good.ipynb", read_file(good));
  write("class/bad.ipynb", read_file(bad));
  write("class/cy.ipynb", read_file(good).substr(0, 500));
  const Json grades = Json::parse(output({"grade", "halve", "class", "--json"}, 2))["grades"];
  CHECK(grades[0]["score"] == 100);
  check_slip_is_placed(grades[1]["findings"], "bad.ipynb");
  CHECK(grades[2]["status"] == "review");
  CHECK_SAYS(grades[2]["review_reason"].get<std::string>(), "JSON ends early");
  CHECK_SAYS(refusal({"check", "halve", "class/cy.ipynb"}),
             "cannot use class/cy.ipynb: the notebook's JSON ends early");
}

SLOW_TEST_CASE_FIXTURE(HalveCourse, "notebook: run takes the cell that the course's runner calls") {
  const std::string runner = folder / "halve_runner.cu";
  CHECK(output({"run", runner, good}) == "solved\n");
  check_slip_is_placed(Json::parse(output({"run", runner, bad, "--json"}, 1))["findings"], "bad.ipynb");
}

TEST_CASE_FIXTURE(HalveCourse, "notebook: a compile error is placed and no other cell is executed") {
  const std::string witness = path() / "executed";
  write("lab.ipynb",
        notebook_of({"!touch " + witness, "open('" + witness + "', 'w')", "%%cuda\n\nint main() { oops; }"}));
  const Json finding = Json::parse(output({"run", "lab.ipynb", "--json"}, 1))["findings"][0];
  CHECK(finding["kind"] == "compile-error");
  CHECK(fmt::format("{} {} {}", finding["file"].dump(), finding["cell"].dump(), finding["line"].dump()) ==
        "\"lab.ipynb\" 3 3");
  CHECK_FALSE(fs::exists(witness));
}

TEST_CASE_FIXTURE(HalveCourse, "notebook: a kit finds it beside an untouched starter") {
  write("assignments/halve/starter.cu",
        "__global__ void halve(const float* whole, float* half_of, int count) {}\n");
  output({"kit", "halve", "-o", "kit"});
  write("kit/good.ipynb", read_file(good));
  const ProcessResult result = run_warpgrade({"check"}, path() / "kit");
  CHECK_MESSAGE(result.code == 0, result.standard_error);
  CHECK_SAYS(result.standard_output, "Upload: good.ipynb\n");

  // A hosted autograder gets a folder, here with the untouched starter and another part of the homework.
  write("upload/hw/bad.ipynb", read_file(bad));
  write("upload/starter.cu", read_file(folder / "starter.cu"));
  write("upload/part2.cu", "not for this task");
  const NamedFiles uploaded = work_in_upload(load_task(path() / "kit"), {path() / "upload"});
  CHECK(uploaded.taken == std::set<std::string>{"hw/bad.ipynb"});
  CHECK(uploaded.sources.begin()->first == "halve.cu");

  write("assignments/halve/task.yaml", read_file(folder / "task.yaml") + "handouts: [good.ipynb]\n");
  CHECK_SAYS(refusal({"kit", "halve", "-o", "leaky"}), "good.ipynb holds the reference");
}

TEST_CASE("submit: a name that cannot be a file's is refused in the spec") {
  const Course course;
  for (const auto& [value, problem] : {std::pair("['*.cu']", "list each file"),
                                       {"a.cu, b.cu", "in brackets"},
                                       {"[../a.cu]", "inside the submission"},
                                       {"[lab.ipynb]", "not the notebook"},
                                       {"[a.cu, ./a.cu]", "named twice"}}) {
    course.set_spec(Course::spec + "submit: " + value + "\n");
    const std::string expected = problem;
    CHECK_SAYS(error_of([&] { course.task(); }), expected);
  }
}

}  // namespace
}  // namespace warpgrade::testing
