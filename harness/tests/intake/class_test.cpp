#include "intake/class.hpp"

#include "intake/named_files.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

std::string listing(const ClassIntake& intake) {
  Words lines;
  for (const Submission& submission : intake.submissions) {
    for (const auto& source : submission.sources) lines.push_back(submission.student + ": " + source.first);
  }
  for (const Skipped& skipped : intake.skipped)
    lines.push_back((skipped.withholds_grade ? "withheld " : "skipped ") + skipped.path);
  return fmt::format("{}", fmt::join(lines, "\n"));
}

TEST_CASE("intake: a folder and its archive give the same students and list what is left out") {
  const Course course;
  for (const char* name :
       {"one.cu", "two/main.cu", "two/lib/part.cuh", "two/report.pdf", "two/.DS_Store", "__MACOSX/._one.cu",
        "THREE.CU.txt", "notes.txt", "twice.cu", "twice/a.cu", "broken.zip"}) {
    course.write(std::string("class/") + name, name);
  }
  REQUIRE(
      execute({"tar", "czf", "../class/packed.tar.gz", "scale.cu"}, course.path() / "reference").succeeded());
  fs::create_symlink(course.path() / "reference/scale.cu", course.path() / "class/linked.cu");
  REQUIRE(execute({"tar", "czf", "download.tgz", "class"}, course.path()).succeeded());
  const std::string expected =
      "THREE: THREE.CU.txt\none: one.cu\npacked: scale.cu\ntwo: lib/part.cuh\ntwo: main.cu\n"
      "skipped notes.txt\nwithheld broken.zip\nwithheld linked.cu\nwithheld twice\nskipped two/report.pdf";
  CHECK(listing(read_class(course.path() / "class")) == expected);
  CHECK(listing(read_class(course.path() / "download.tgz")) == expected);
  CHECK_SAYS(error_of([&] { read_class(course.path() / "class/broken.zip"); }), "as an archive");
}

TEST_CASE("intake: a checked file brings its own headers and nothing from outside its folder") {
  const Course course;
  course.write("work/a.cu", "#include \"own.h\"\n#include \"../private.h\"\n#include \"classmate.cu\"\n");
  for (const char* name : {"work/own.h", "work/unused.h", "work/classmate.cu", "private.h"})
    course.write(name, "");
  const Sources sources = read_named_files({course.path() / "work/a.cu"}, IncludeReach::own_folder).sources;
  CHECK(sources.size() == 2);
  CHECK(sources.contains("own.h"));
}

}  // namespace
}  // namespace warpgrade::testing
