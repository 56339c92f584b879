// Which files of an upload become a submission's sources. Nothing is compiled here.
#include "course/intake/download.hpp"
#include "course/intake/named_files.hpp"
#include "tests/support/classroom.hpp"
#include "tests/support/notebook.hpp"

namespace warpgrade::testing {
namespace {

struct OneUpload {
  DownloadRules rules{{"scan"}, "lab"};
  Download download;

  // "name=last line" for each source of the only submission, or its problem.
  std::string taken_from(const Sources& files, const std::string& prefix = "ada/") {
    Sources entries;
    for (const auto& [name, content] : files) entries[prefix + name] = content;
    const TempFolder folder;
    rules.layout = prefix == "ada/" ? "plain" : "canvas";
    // A second student keeps the first one's folder from being taken for the class's.
    if (prefix == "ada/") entries["bo.cu"] = "";
    write_file(folder.path() / "all.zip", zip_of(entries));
    download = read_download(folder.path() / "all.zip", rules);
    const Submission& submission = download.submissions.at(0);
    Words taken;
    for (const auto& [name, content] : submission.sources)
      taken.push_back(name + "=" + split(content, '\n').back());
    return submission.problem.empty() ? fmt::format("{}", fmt::join(taken, " ")) : submission.problem;
  }
};

const std::string scan_one = "void scan() {}\n//1";
const std::string scan_two = "void scan() {}\n//2";

TEST_CASE_FIXTURE(OneUpload, "submit: only the named files are taken from any depth") {
  rules.submit = {"scan.cu", "src/util.h", "Makefile"};
  CHECK(taken_from({{"lab/a/SCAN.CU.txt", "1"},
                    {"util (1).h", "2"},
                    {"lab/Makefile", "3"},
                    {"test.cu", "4"},
                    {"huge.cu", std::string(most_source_bytes + 1, ' ')}}) ==
        "Makefile=3 scan.cu=1 src/util.h=2");
  CHECK(taken_from({{"work.zip", zip_of({{"x/scan.cu", "1"}})}, {"copy/scan.cu", "1"}}) == "scan.cu=1");
  CHECK(taken_from({{"scan.cu", "1"}, {"scan-2.cu", "2"}}) == "scan.cu=1");
  CHECK(taken_from({{"990001_scan.cu", "1"}, {"990002_scan-1.cu", "2"}}, "ada_48_") == "scan.cu=2");
  CHECK_SAYS(taken_from({{"scan.cu", "1"}, {"new/scan.cu", "2"}}), "differ, and either could be scan.cu");
  CHECK(taken_from({{"mine.cu", "1"}}) == "it has no scan.cu, src/util.h, Makefile, only mine.cu");
}

TEST_CASE_FIXTURE(OneUpload, "submit: a lone file takes the lone name") {
  rules.submit = {"scan.cu"};
  rules.course_files = {{"driver.cpp", "int main() {}"}};
  CHECK(taken_from({{"mine.cu", "1"}, {"report.pdf", ""}}) == "scan.cu=1");
  CHECK(taken_from({{"mine.cu", "1"}, {"driver.cpp", "edited"}}) == "scan.cu=1");
  CHECK(taken_from({{"mine.cu", scan_one}, {"other.cu", "void reduce() {}"}}) == "scan.cu=//1");
  CHECK(taken_from({{"a.cu", "1"}, {"b.cu", "2"}}) == "it has no scan.cu, only a.cu, b.cu");
  CHECK_SAYS(taken_from({{"a.cu", scan_one}, {"b.cu", scan_two}}), "either could be scan.cu");
}

TEST_CASE_FIXTURE(OneUpload, "submit: several tasks take their own files from one upload") {
  const Sources upload = {
      {"hw/part1/main.cu", "1"}, {"part2.zip", zip_of({{"main.cu", "2"}})}, {"reduce.cu", "3"}};
  for (const auto& [name, content] :
       {std::pair("part1/main.cu", "=1"), {"part2/main.cu", "=2"}, {"reduce.cu", "=3"}}) {
    rules.submit = {name};
    CHECK(taken_from(upload) == std::string(name) + content);
  }
}

TEST_CASE_FIXTURE(OneUpload, "notebook: a task takes the cells that its entry needs") {
  const std::string lab =
      notebook_of({"%%writefile k.cuh\n//k", "%%writefile help.cu\nvoid help() {}\n//h",
                   "%%writefile mine.cu\n#include \"k.cuh\"\nvoid scan() { help(); }\n//m",
                   "%%writefile broken.cu\n__global__ void other() { oops",
                   "%%cuda\nvoid help() {}\nint main() { scan(); }"});
  CHECK(taken_from({{"lab.ipynb", lab}}) == "help.cu=//h k.cuh=//k mine.cu=//m");
  CHECK(taken_from({{"lab.ipynb", lab}, {"a.cu", scan_one}}) == "a.cu=//1");
  CHECK(taken_from({{"lab.ipynb", "{"}, {"a.cu", scan_one}}) == "a.cu=//1");
  CHECK_SAYS(taken_from({{"lab.ipynb", "{"}}), "ada/lab.ipynb: the notebook's JSON ends early");
  CHECK_SAYS(taken_from({{"lab.ipynb", notebook_of({"print(1)"})}}), "no cell of it starts with %%writefile");
  CHECK(taken_from({{"990001_lab.ipynb", notebook_of({"%%cu\n" + scan_one})},
                    {"990002_lab-1.ipynb", notebook_of({"%%cu\n" + scan_two})}},
                   "ada_48_") == "cell1.cu=//2");
  const std::string versions = notebook_of({"%%cuda\n" + scan_one, "%%cuda\n" + scan_two});
  CHECK_SAYS(taken_from({{"lab.ipynb", versions}}), "cell1.cu and ada/lab.ipynb/cell2.cu both define scan");
  rules.skipped = {"lab.ipynb/cell2.cu"};
  CHECK(taken_from({{"lab.ipynb", versions}}) == "cell1.cu=//1");
  rules.skipped.clear();
  rules.submit = {"help.cu"};
  CHECK(taken_from({{"lab.ipynb", lab}}) == "help.cu=//h");
  rules.submit = {"scan.cu"};
  CHECK(taken_from({{"lab.ipynb", lab}}) == "scan.cu=//m");
}

TEST_CASE("notebook: one of several programs is named by its path") {
  const Course course;
  course.write("own.h", "");
  course.write("lab.ipynb",
               notebook_of({"%%cu\n#include \"own.h\"\nint main() {}", "%%cu\nint main() { return 1; }"}));
  const auto read = [&](const char* name) {
    return read_named_files({course.path() / name}, IncludeReach::anywhere).sources;
  };
  CHECK_SAYS(error_of([&] { read("lab.ipynb"); }),
             "lab.ipynb/cell2.cu both define main; keep only one, or name it");
  CHECK(read("lab.ipynb/cell1.cu") ==
        Sources{{"cell1.cu", "// Cell 1 of lab.ipynb\n#include \"own.h\"\nint main() {}\n"}, {"own.h", ""}});
  CHECK_SAYS(error_of([&] { read("lab.ipynb/cell3.cu"); }), "no cell of");
}

TEST_CASE_FIXTURE(OneUpload,
                  "intake: what a build leaves behind is clutter and Canvas's UUID is no part of a name") {
  CHECK(taken_from({{"a.cu", "1"},
                    {"build/CMakeFiles/3.28.1/CompilerIdCUDA/CMakeCUDACompilerId.cu", "x"},
                    {"build/_deps/fmt-src/os.cc", "x"},
                    {"a.cudafe1.cpp", "x"},
                    {"a.fatbin.c", "x"}}) == "a.cu=1");
  CHECK(taken_from({{"990003_main-0b1e7c52-3a44-4d0e-9a61-5f2c8d7e4b10.cu", "#include \"kernel.cuh\"\n1"},
                    {"990004_kernel-7d9a2f03-6c1b-4e58-b2aa-0c3e5d41f9e7.cuh", "2"}},
                   "bo_48_")
            .starts_with("kernel.cuh=2 main"));
}

TEST_CASE_FIXTURE(OneUpload,
                  "intake: paths that cannot be written are refused by name and many strays are counted") {
  std::string deep;
  for (int level = 0; level < 2500; ++level) deep += "d/";
  CHECK_SAYS(taken_from({{"z.zip", zip_of({{"a.cu", "1"}, {"a.cu/b.h", "2"}})}}),
             "cannot use ada/z.zip/a.cu/b.h: its folder has the name of the file ada/z.zip/a.cu");
  CHECK(download.submissions[0].sources.size() == 1);
  const std::string problem = taken_from({{"z.zip", zip_of({{"a.cu", "1"}, {deep + "b.h", "2"}})}});
  CHECK_SAYS(problem, "more than 40 folders deep");
  CHECK(problem.size() < 300);
  CHECK(download.submissions[0].sources.size() == 1);
  Sources many = {{"a.cu", "1"}};
  for (int number = 0; number < 1500; ++number) many[fmt::format("{}.txt", number)] = "";
  CHECK(taken_from({{"z.zip", zip_of(many)}}) == "a.cu=1");
  REQUIRE(download.remarks.size() == 1);
  CHECK_SAYS(download.remarks[0].text, "(and 1499 more like it)");
}

}  // namespace
}  // namespace warpgrade::testing
