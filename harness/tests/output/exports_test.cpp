#include "output/exports/formats.hpp"
#include "tests/support/term.hpp"

namespace warpgrade::testing {
namespace {

TEST_CASE_FIXTURE(Term, "exports: every format is written under its name and its ending") {
  hand_in("d1", "ada", "right");
  grade("d1");
  for (const ExportFormat& format : export_formats()) {
    const std::string name(format.name);
    output({"export", "-o", "by-ending." + name});
    output({"export", "--format", name, "-o", "by-name"});
    const std::string content = read_file(path() / "by-name");
    CHECK_FALSE(content.empty());
    if (!format.is_text) continue;
    CHECK_SAYS(content, "ada");
    CHECK(content == read_file(path() / ("by-ending." + name)));
  }
}

TEST_CASE_FIXTURE(Term, "exports: a workbook keeps names that look like its own escapes") {
  hand_in("d1", "ada", "right");
  grade("d1");
  write("roster.csv", "name,login\nA_x0041_x0042_ B\uFFFF,ada\n");
  output({"roster", "roster.csv"});
  output({"export", "-o", "marks.xlsx"});
  const std::string sheet = files_in_zip(read_file(path() / "marks.xlsx")).at("xl/worksheets/sheet1.xml");
  CHECK_SAYS(sheet, "A_x005F_x0041_x005F_x0042_ B");
  CHECK_FALSE(contains(sheet, "\uFFFF"));
}

}  // namespace
}  // namespace warpgrade::testing
