// What `warpgrade report` says about a graded class, read from the pages' HTML.
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

struct ReportedClass : Classroom {
  std::string page(const std::string& address) const { return read_file(path() / "site" / address); }

  // From the text that first follows `start` up to `end`.
  static std::string part_of(const std::string& html, const std::string& start, const std::string& end) {
    const std::size_t at = html.find(start);
    REQUIRE_MESSAGE(at != std::string::npos, start);
    return html.substr(at, html.find(end, at) - at);
  }
};

TEST_CASE_FIXTURE(ReportedClass, "report: a zero is put down to whatever took the last points") {
  write("course.yaml",
        "time_zone: UTC\nlate: {per_day: 10%, zero_after: 2}\ntasks: {scale: {deadline: 2026-03-01}}\n");
  write("times.csv", "student,time\ntardy,2026-03-09 12:00\nfined,2026-03-02 12:00\n");
  for (const char* student : {"tardy", "fined", "overruled", "zeroed"})
    write(fmt::format("class/{}.cu", student), careless);
  output({"grade", "scale", "class", "--times", "times.csv"});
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

TEST_CASE_FIXTURE(ReportedClass, "report: a page gives the reason for a review and no teammate's login") {
  write("roster.csv", "login,team\nauthor,Red\nmate,Red\nforgetful,\n");
  write("class/author.cu", careless);
  write("class/forgetful/report.pdf", "%PDF");
  output({"roster", "roster.csv"});
  run({"grade", "scale", "class"});
  output({"report", "-o", "site"});

  CHECK_SAYS(page("scale/students/author.html"), "author.cu:3");
  CHECK_SAYS(page("scale/students/mate.html"), "submission.cu:3");
  CHECK_FALSE(contains(page("scale/students/mate.html"), "author"));
  CHECK_SAYS(page("scale/students/forgetful.html"), "no source file");
  for (const char* staff_page : {"index.html", "scale/index.html"})
    CHECK_SAYS(part_of(page(staff_page), "id=\"reviews\"", "</section>"), "no source file");
}

}  // namespace
}  // namespace warpgrade::testing
