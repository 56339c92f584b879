// What `warpgrade report` says about a graded class, read from the pages' HTML.
#include "tests/support/term.hpp"

namespace warpgrade::testing {
namespace {

struct ReportedClass : Term {
  std::string page(const std::string& address) const { return read_file(path() / "site" / address); }

  // From the text that first follows `start` up to `end`.
  static std::string part_of(const std::string& html, const std::string& start, const std::string& end) {
    const std::size_t at = html.find(start);
    REQUIRE_MESSAGE(at != std::string::npos, start);
    return html.substr(at, html.find(end, at) - at);
  }
};

TEST_CASE_FIXTURE(ReportedClass, "report: a zero is put down to whatever took the last points") {
  write("course.yaml", edited(policy_text, "10%", "10%, zero_after: 2"));
  for (const char* student : {"tardy", "fined", "overruled", "zeroed"}) hand_in("class", student, "careless");
  grade("class", "tardy,2026-03-09 12:00\nfined,2026-03-03 12:00\n");
  output({"adjust", "scale", "fined", "--add", "-100", "--why", "copied"});
  output({"adjust", "scale", "overruled", "--criterion", "correct=0", "--why", "hard-coded"});
  output({"adjust", "scale", "zeroed", "--score", "0", "--why", "copied"});
  output({"report", "-o", "site"});

  const std::string zeros = part_of(page("scale/index.html"), "id=\"zeros\"", "</section>");
  CHECK_SAYS(part_of(zeros, "too late", "</tr>"), "tardy");
  CHECK_SAYS(part_of(zeros, "set by staff", "</tr>"), "zeroed");
  for (const char* student : {"fined", "overruled"})
    CHECK_SAYS(part_of(zeros, "deducted by staff", "</tr>"), student);
  CHECK_FALSE(contains(zeros, "out-of-bounds"));
  CHECK_SAYS(page("scale/students/zeroed.html"), "Staff set this mark");
}

SLOW_TEST_CASE_FIXTURE(ReportedClass,
                       "report: a page gives the reason for a review and no teammate's login") {
  write("roster.csv", "login,team\nauthor,Red\nmate,Red\nforgetful,\n");
  write("class/author.cu", careless);
  write("class/forgetful/report.pdf", "%PDF");
  output({"roster", "roster.csv"});
  run({"grade", "scale", "class"});
  output({"report", "-o", "site"});

  CHECK_SAYS(page("scale/students/author.html"), "author.cu:3");
  CHECK_SAYS(page("scale/students/mate.html"), "submission.cu:3");
  CHECK_FALSE(contains(page("scale/students/mate.html"), "author"));
  CHECK_SAYS(page("scale/students/forgetful.html"),
             "because the files could not be graded as they were handed in");
  for (const char* staff_page : {"index.html", "scale/index.html"})
    CHECK_SAYS(part_of(page(staff_page), "id=\"reviews\"", "</section>"), "no source file");
}

TEST_CASE_FIXTURE(ReportedClass, "report: staff are told whose marks need a look") {
  hand_in("first", "slipped", "broken");
  hand_in("first", "idler", "idle");
  hand_in("first", "adjusted", "careless");
  hand_in("first", "plain", "right");
  grade("first");
  output({"adjust", "scale", "adjusted", "--add", "5", "--why", "neat"});
  hand_in("second", "adjusted", "careless again");
  grade("second");
  output({"report", "-o", "site"});

  for (const char* staff_page : {"index.html", "scale/index.html"}) {
    const std::string listed = part_of(page(staff_page), "id=\"reviews\"", "</section>");
    CHECK_SAYS(part_of(listed, "slipped", "</li>"), "real work on the GPU and still scores under 40%");
    CHECK_SAYS(part_of(listed, "adjusted", "</li>"), "needs another look");
    for (const char* student : {"idler", "plain"}) CHECK_FALSE(contains(listed, student));
  }
  CHECK_FALSE(contains(page("scale/students/slipped.html"), "real work"));
}

TEST_CASE_FIXTURE(ReportedClass, "report: late days and dropped tasks and withdrawn attempts are shown") {
  write("assignments/again/task.yaml", untimed_spec);
  write("course.yaml", "late_days: 3\ndrop_lowest: 1\n" + policy_text + "  again: {deadline: 2026-04-02}\n");
  write("roster.csv", "login\nada\nben\n");
  output({"roster", "roster.csv"});
  hand_in("first", "ada", "right");
  hand_in("first", "ben", "right too");
  grade("first", "ada,2026-03-04 12:00\n");
  task_name = "again";
  hand_in("second", "ada", "careless");
  grade("second");
  output({"withdraw", "scale", "ben", "--attempt", "1", "--apply", "--why", "another task's"});
  output({"report", "-o", "site"});

  const std::string overview = page("index.html");
  CHECK(overview.find("scale/index.html") < overview.find("again/index.html"));
  const std::string row = part_of(overview, "<td>ada", "</tr>");
  CHECK_SAYS(row, R"(data-label="late days left" data-sort="1")");
  CHECK_SAYS(row, R"(dropped" href="again/students/ada.html">70<)");
  CHECK_SAYS(page("scale/index.html"), "(2 free)");
  CHECK_SAYS(page("scale/students/ada.html"), "2 used here, 1 left");
  CHECK_SAYS(page("scale/students/ben.html"), "Staff withdrew what was handed in");
  CHECK_SAYS(page("scale/students/ben.html"), "attempt 1, by staff");
}

SLOW_TEST_CASE_FIXTURE(ReportedClass, "report: a wrong image has thumbnails unless its case is hidden") {
  const std::string invert = read_file(repository("harness/tests/output/invert.cu"));
  write("reference/invert.cu", invert);
  write("assignments/invert/task.yaml", read_file(repository("harness/tests/output/invert.yaml")));
  write("class/ada.cu", edited(invert, "x >= width", "x >= width - 1"));
  output({"grade", "invert", "class"});

  const std::string revealed = output({"report", "invert", "ada", "--reveal"});
  const std::string shown = part_of(revealed, "in the case <b>shown</b>", "</figure>");
  CHECK_SAYS(shown, "20 \u00d7 12 pixels, 12 wrong");
  for (const char* role : {"expected", "actual", "difference"})
    CHECK_SAYS(shown, fmt::format("alt=\"out, {}\"", role));
  const std::string secret = part_of(revealed, "in the case <b>secret</b>", "</figure>");
  CHECK_SAYS(secret, "<svg");
  CHECK_FALSE(contains(secret, "<img"));
}

}  // namespace
}  // namespace warpgrade::testing
