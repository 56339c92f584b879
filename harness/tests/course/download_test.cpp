// What the entries of a download are taken for, and whose they are. Nothing is compiled here.
#include "course/intake/download.hpp"

#include "course/intake/matching.hpp"
#include "course/intake/named_files.hpp"
#include "tests/support/classroom.hpp"

namespace warpgrade::testing {
namespace {

struct Downloaded {
  Download download;
  DownloadRules rules{{"scale"}, "lab"};
  MatchingRules matching{"lab"};
  Directory directory;

  void unzip(const Sources& files) {
    const TempFolder folder;
    // An old zip has names in code page 437, where this byte is a u with two dots.
    write_file(folder.path() / "download.zip", replace_all(zip_of(files), "J#rgen", "J\x81rgen"));
    read(folder.path() / "download.zip");
  }
  void read(const fs::path& path) { download = read_download(path, rules); }

  // A line for each student's submission, then one for each remark that needs settling.
  std::string listing() {
    const Matching matched = match_download(download, directory, matching);
    std::string text;
    for (const HandIn& hand_in : matched.hand_ins) {
      text += directory.at(hand_in.student).handle + ":";
      for (const auto& source : hand_in.submission->sources) text += " " + source.first;
      if (hand_in.time) text += " @" + to_text(*hand_in.time);
      text += std::string(hand_in.submission->marked_late ? " LATE" : "") +
              (hand_in.problem.empty() ? "\n" : " REVIEW\n");
    }
    remarks.clear();
    for (const auto* list : {&std::as_const(download).remarks, &matched.remarks}) {
      for (const Remark& remark : *list) {
        if (remark.needs_settling) text += "unsettled " + remark.path + "\n";
        remarks += remark.path + ": " + remark.text + "\n";
      }
    }
    return text;
  }
  std::string remarks;
};

const std::string version_one = "void scale(float* a) { one(); }";
const std::string version_two = "// void scale();\nvoid scale(float* a)\n{ two(); }";

TEST_CASE_FIXTURE(Downloaded,
                  "intake: a folder and its archive give the same students and list what is left out") {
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
  for (const char* path : {"class", "download.tgz"}) {
    read(course.path() / path);
    CHECK(listing() ==
          "THREE: THREE.CU.txt\nbroken: REVIEW\nlinked: REVIEW\none: one.cu\npacked: scale.cu\ntwice: a.cu "
          "REVIEW\ntwo: lib/part.cuh main.cu\n");
    CHECK_SAYS(remarks, "notes.txt: left out");
    CHECK_SAYS(remarks, "two/report.pdf: left out");
    CHECK(download.clutter.size() == 2);
  }
  CHECK_SAYS(error_of([&] { read(course.path() / "class/broken.zip"); }), "as an archive");
}

TEST_CASE_FIXTURE(Downloaded, "intake: Canvas's names with their numbers and marks and second uploads") {
  unzip({{"novakmira_4821_990317_mm.cu", "#include \"util.h\""},
         {"novakmira_4821_990318_util-1.h", ""},
         {"oneilsam_LATE_4830_990412_mm-1.cu", version_two},
         {"oneilsam_LATE_4830_990411_mm.cu", version_one},
         {"LATE_anon_k3Zq9_990500_my kernel.cu", ""},
         {"leejo_4833_text.html", ""},
         {"de_la_cruz_2_4840_990600_20260302_77.cu", ""},
         {"by hand.cu", ""}});
  CHECK(download.layout == "canvas");
  CHECK(listing() ==
        "novakmira: mm.cu util.h\noneilsam: mm-1.cu LATE\nleejo: REVIEW\nde_la_cruz_2: 20260302_77.cu\n"
        "Participant k3Zq9: my kernel.cu LATE\nunsettled by hand.cu\n");
  CHECK_SAYS(remarks, "990411_mm.cu: left out, as it is an earlier upload");
  CHECK(directory.at(directory.named("4840")).handle == "de_la_cruz_2");
}

TEST_CASE_FIXTURE(Downloaded,
                  "intake: Moodle's three forms in an extra folder with old and decomposed names") {
  unzip({{"Lab/Mira Novak_7001_assignsubmission_file/src/MM.CU", ""},
         {"Lab/Zoe\u0308 Berg_7002_assignsubmission_file_/work.zip",
          zip_of({{"lab/mm.cu.txt", ""}, {"__MACOSX/lab/._mm.cu.txt", ""}, {"lab/a.out", ""}})},
         {"Lab/J#rgen van_Dam_7003_assignsubmission_file_my_mm.cu", ""},
         {"notes.txt", ""},
         {"Lab/Mira Novak_7001_assignsubmission_onlinetext/onlinetext.html", ""}});
  CHECK(download.layout == "moodle");
  CHECK(listing() == "Mira Novak: src/MM.CU\nZo\u00eb Berg: lab/mm.cu.txt\nJ\u00fcrgen van_Dam: my_mm.cu\n");
  directory = {};
  unzip({{"Teilnehmer_1_assignsubmission_file/a.cu", ""}, {"Teilnehmer_2_assignsubmission_file/a.cu", ""}});
  CHECK(listing() == "Participant 1: a.cu\nParticipant 2: a.cu\n");
}

TEST_CASE_FIXTURE(Downloaded, "intake: Gradescope's metadata gives teams and times") {
  const std::string metadata =
      "---\nsubmission_51:\n  :submitters:\n  - :name: Mira Novak\n    :sid: '001'\n    :email: "
      "mn@example.edu\n  - :name: Jo Lee\n    :sid:\n"
      "    :email: jl@example.edu\n  :created_at: 2026-03-02 22:41:07.123456000 Z\n...\nsubmission_52:\n  "
      ":submitters:\n  - :name: Jo Lee\n"
      "    :sid: '003'\n    :email: jl2@example.edu\n  :created_at: 2026-03-02 14:00:00.000000000 -08:00\n";
  Sources files = {{"export/submission_metadata.yml", metadata},
                   {"export/submission_51/a.cu", "1"},
                   {"export/submission_52/b.cu", "2"},
                   {"export/submission_53/c.cu", ""}};
  unzip(files);
  CHECK(listing() ==
        "Jo Lee: b.cu @2026-03-02 14:00:00 -08:00\nMira Novak: a.cu @2026-03-02 22:41:07 +00:00\n"
        "Jo Lee (jl@example.edu): a.cu @2026-03-02 22:41:07 +00:00\nunsettled submission_53/c.cu\n");
  files["export/submission_metadata.yml"] = "submission_51: [";
  CHECK_SAYS(error_of([&] { unzip(files); }), "submission_metadata.yml:");
}

TEST_CASE_FIXTURE(Downloaded, "intake: Blackboard and Brightspace with or without their patterns") {
  const Sources blackboard = {{"Lab_2_m_novak_attempt_2026-03-02-23-41-07_mm_v2.cu", "1"},
                              {"Lab_2_m_novak_attempt_2026-03-02-23-41-07.txt", ""},
                              {"Lab_2_m_novak_attempt_2026-03-01-10-00-00_mm.cu", "2"},
                              {"Lab_2_jlee_attempt_2026-03-02-09-00-00_a.cu", ""}};
  const Sources brightspace = {{"51234-88001 - Mira Novak - Mar 2, 2026 926 PM/mm.cu", ""},
                               {"index.html", ""},
                               {"51235-88001 - Jo Lee-Park - Mar 2, 2026 1205 AM - my - file.cu", ""}};
  for (const bool by_pattern : {false, true}) {
    directory = {};
    if (by_pattern) rules.patterns = {"Lab_2_{login}_attempt_{time}_{file}"};
    unzip(blackboard);
    CHECK(listing() ==
          "jlee: a.cu @2026-03-02 09:00:00\nm_novak: mm.cu @2026-03-01 10:00:00\nm_novak: mm_v2.cu "
          "@2026-03-02 23:41:07\n");
    directory = {};
    if (by_pattern)
      rules.patterns = {"{key}-{*} - {name} - {time}/{file}", "{key}-{*} - {name} - {time} - {file}"};
    unzip(brightspace);
    CHECK(listing() == "Mira Novak: mm.cu @2026-03-02 21:26\nJo Lee-Park: my - file.cu @2026-03-02 00:05\n");
  }
}

TEST_CASE_FIXTURE(Downloaded, "intake: a site's own pattern and its mistakes") {
  const Sources files = {
      {"hw/mnovak/lab2/a.cu", ""}, {"hw/jlee/lab2/sub/b.cu", ""}, {"hw/jlee/lab1/old.cu", ""}};
  rules.patterns = {"{login}/lab2"};
  unzip(files);
  CHECK(listing() == "jlee: sub/b.cu\nmnovak: a.cu\nunsettled jlee/lab1/old.cu\n");
  for (const auto& [pattern, problem] : {std::pair("{logn}.cu", "did you mean 'login'"),
                                         {"{time}_{file}", "needs one of"},
                                         {"{id}{name}", "text between"},
                                         {"{id", "never closed"}}) {
    rules.patterns = {pattern};
    const std::string expected = problem;
    CHECK_SAYS(error_of([&] { unzip(files); }), expected);
  }
}

TEST_CASE_FIXTURE(Downloaded, "intake: two versions of a solution go to review and two parts of one do not") {
  const Sources files = {
      {"copy/mm.cu", version_one},
      {"copy/mm (1).cu", version_one},
      {"rivals/mm.cu", version_one},
      {"rivals/mm (1).cu", version_two},
      {"parts/mm.cu", version_one},
      {"parts/test.cu", "void scale(float*); /* void scale() {} */ int main() { if (x) scale(0); }"}};
  unzip(files);
  CHECK(listing() == "copy: mm.cu\nparts: mm.cu test.cu\nrivals: mm (1).cu mm.cu REVIEW\n");
  rules.skipped = {"rivals/mm.cu"};
  unzip(files);
  CHECK(listing() == "copy: mm.cu\nparts: mm.cu test.cu\nrivals: mm (1).cu\n");
  rules.skipped = {"rival"};
  CHECK_SAYS(error_of([&] { unzip(files); }), "no such entry");
}

SLOW_TEST_CASE_FIXTURE(Downloaded, "intake: archives that are too deep or too large cost only their owner") {
  Sources huge;
  for (int copy = 0; copy < 40; ++copy)
    huge[fmt::format("{}.cu", copy)] = std::string(most_source_bytes, ' ');
  unzip({{"deep.zip", zip_of({{"a.zip", zip_of({{"b.zip", zip_of({{"a.cu", ""}})}})}})},
         {"huge.zip", zip_of(huge)},
         {"fine.cu", ""},
         {"up/../../a.cu", ""}});
  CHECK(listing() == "deep: REVIEW\nfine: fine.cu\nhuge: REVIEW\nup: a.cu\n");
  CHECK_SAYS(download.submissions[0].problem, "nested too deeply");
  CHECK_SAYS(download.submissions[2].problem, "128 MB");
}

TEST_CASE_FIXTURE(Downloaded, "intake: namesakes are never told apart by guess") {
  enrol(directory, sheet_of("name,id\nJo Lee,11\nJo Lee,12\nMira Novak,13\n"), "");
  unzip({{"Jo Lee_1_assignsubmission_file/a.cu", ""},
         {"Mira Novak_2_assignsubmission_file/b.cu", ""},
         {"M. Novak_3_assignsubmission_file/c.cu", ""}});
  CHECK(listing() == "Mira Novak: b.cu\nM. Novak: c.cu\nunsettled Jo Lee_1_assignsubmission_file\n");
  CHECK_SAYS(remarks, "Jo Lee (11) or Jo Lee (12); add --match");
  CHECK_SAYS(remarks, "not on the roster");
  matching.matches = {"Jo Lee_1_assignsubmission_file=12"};
  const std::string settled = "Jo Lee (12): a.cu\nMira Novak: b.cu\nM. Novak: c.cu\n";
  CHECK(listing() == settled);
  matching.matches.clear();
  CHECK(listing() == settled);
}

TEST_CASE_FIXTURE(Downloaded,
                  "intake: a team shares a submission and staff's times overrule the platform's") {
  matching.sheet = sheet_of(
      "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission)\n"
      "Participant 1,Mira Novak,Red,,10,\"Monday, 2 March 2026, 11:41 PM\"\nParticipant 2,Jo Lee,Red,,10,-\n"
      "Participant 3,Ben Ito,Monday lab,,10,-\nParticipant 4,Ada Rossi,Monday lab,,10,-\n");
  unzip({{"Red_3_assignsubmission_file/a.cu", ""}, {"Ada Rossi_4_assignsubmission_file/b.cu", ""}});
  CHECK(listing() == "Mira Novak: a.cu @2026-03-02 23:41\nJo Lee: a.cu @2026-03-02 23:41\nAda Rossi: b.cu\n");
  matching.times =
      sheet_of("student;time\nRed;2026-03-01 10:00\nada rossi;2.3.2026 11:00\nnobody;2026-03-01 10:00\n");
  CHECK(
      listing().starts_with("Mira Novak: a.cu @2026-03-01 10:00\nJo Lee: a.cu @2026-03-01 10:00\nAda Rossi: "
                            "b.cu @2026-03-02 11:00\nunsettled "));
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
