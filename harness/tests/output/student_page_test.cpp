// What a student's page says, for made-up marks and evidence.
#include "output/pages/student_page.hpp"

#include "evidence/notebook_cells.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

struct MadeUpPage {
  Mark mark{.standing = Standing::graded, .result = {.task = "scale", .max = 100}};
  Sources sources = {{"a.cu", "one\ntwo\nthree\n"}};
  Evidence evidence;

  CaseRun& add_case(const std::string& name, Outcome outcome, bool is_hidden = false) {
    mark.result.cases.push_back(
        {name, outcome == Outcome::right ? Verdict::passed : Verdict::failed, is_hidden});
    return evidence.simulated[name] = {outcome, true};
  }

  std::string html(bool reveals_hidden = false) const {
    return render_student_page({"Scale", mark, {}, sources, evidence, reveals_hidden});
  }
};

void use_streams(CaseRun& run, unsigned streams, double instructions) {
  run.profile.totals[Counter::streams] = streams;
  run.profile.totals[Counter::instructions] = instructions;
  for (unsigned stream = 1; stream <= streams; ++stream)
    run.profile.timeline.push_back(
        {"kernel", Engine::compute, stream, stream * 10.0, stream * 10.0 + 10, "a.cu", 2});
}

TEST_CASE_FIXTURE(MadeUpPage, "student page: pending points are called not lost only without a deduction") {
  mark.standing = Standing::pending;
  mark.result.pending = 10;
  mark.steps = {{StepKind::attempt, 90, 1}};
  CHECK_SAYS(html(), "They are not lost.");
  mark.steps.push_back({.kind = StepKind::addition, .points = -90, .why = "copied"});
  CHECK_FALSE(contains(html(), "not lost"));
  CHECK_SAYS(html(), "will still apply");
}

TEST_CASE_FIXTURE(MadeUpPage,
                  "student page: a cause has its effects under it and names the cases it explains") {
  add_case("ragged", Outcome::wrong);
  Finding race{FindingKind::shared_race, "two threads clash", "Add a barrier.", "a.cu", 2};
  race.related = {{"a.cu", 3, "the other access"}};
  race.explains = {"ragged"};
  race.explanation = "With a barrier after line 2, the case is right.";
  race.effects = {{FindingKind::wrong_answer, "out[3] is 0"}};
  mark.result.findings = {race};
  const std::string page = html();
  CHECK_SAYS(page, race.explanation);
  CHECK_SAYS(page.substr(page.find("This also causes")), "out[3] is 0");
  CHECK_SAYS(page, "right once the shared-race is fixed");
  CHECK_SAYS(page, R"(<a href="#f0-3">a.cu:3</a> the other access)");
  CHECK_SAYS(page, R"(id="f0-2"><span id="finding-1">)");
}

TEST_CASE_FIXTURE(MadeUpPage, "student page: a line that is not listed gets no link") {
  mark.result.findings = {{FindingKind::out_of_bounds, "past the end", "", "driver.cu", 40},
                          {FindingKind::compile_error, "expected a brace", "", "a.cu", 4}};
  const std::string page = html();
  CHECK_SAYS(page, "driver.cu:40");
  CHECK_FALSE(contains(page, "href=\"#f"));
  for (const char* card : {R"(error" id="finding-1")", R"(error" id="finding-2")"}) CHECK_SAYS(page, card);
}

TEST_CASE_FIXTURE(MadeUpPage,
                  "student page: a finding in the course's file is not put on the student's copy") {
  sources["driver.cu"] = "their own\nedited copy\n";
  mark.result.findings = {{FindingKind::out_of_bounds, "past the end", "", "driver.cu", 2},
                          {FindingKind::replaced_file, "the course's own is used", "", "driver.cu"}};
  CHECK_SAYS(html(), "driver.cu:2 (not your file)");
  CHECK_FALSE(contains(html(), "edited copy"));
}

TEST_CASE_FIXTURE(MadeUpPage, "student page: a notebook's lines are numbered within their cells") {
  sources = {{"a.cu", cell_marker("lab.ipynb", 2) + "\none\n" + cell_marker("lab.ipynb", 5) + "\ntwo\n"}};
  mark.result.findings = {{.kind = FindingKind::crash, .file = "lab.ipynb", .line = 2, .cell = 5}};
  CHECK_SAYS(html(), R"(<a href="#f0-4">lab.ipynb, cell 5, line 2</a>)");
  CHECK_SAYS(html(), R"(<span id="finding-1"></span><span class="at">2</span><code>two</code>)");
}

TEST_CASE_FIXTURE(MadeUpPage, "student page: the timeline is of the case that failed") {
  use_streams(add_case("largest", Outcome::right), 4, 1000);
  CHECK_SAYS(html(), "The case <b>largest</b> takes");
  use_streams(add_case("secret", Outcome::wrong, true), 3, 100);
  use_streams(add_case("small", Outcome::wrong), 2, 10);
  CHECK_SAYS(html(), "The case <b>small</b> takes");
  mark.result.findings = {{.kind = FindingKind::stream_race, .case_name = "secret"}};
  CHECK_SAYS(html(), "The case <b>small</b> takes");
  CHECK_SAYS(html(true), "The case <b>secret</b> takes");
}

TEST_CASE_FIXTURE(MadeUpPage, "student page: one stream is drawn only if the reference uses more") {
  CaseRun& run = add_case("even", Outcome::right);
  use_streams(run, 1, 10);
  run.reference_counters[Counter::streams] = 1;
  CHECK_FALSE(contains(html(), "<h2>Streams"));
  run.reference_counters[Counter::streams] = 4;
  CHECK_SAYS(html(), "<h2>Streams");
}

TEST_CASE_FIXTURE(MadeUpPage, "student page: a vector is one strip even if it was stored in lines") {
  add_case("ragged", Outcome::wrong).mismatches = {
      {.buffer = "out", .columns = 6, .width = 4, .cells = "...xx.  "}};
  CHECK_SAYS(html(), R"(viewBox="0 0 6 1")");
  CHECK_SAYS(html(), R"(class="wrong" d="M3 0h2v1h-2z")");
}

TEST_CASE("student page: only files that name a teammate get another name") {
  const Directory directory(
      {{{"Ada Atomic", {{IdKind::login, "ada"}}}, 1, "Ada Atomic", true, {{"", "Red"}}},
       {{"Ben Barrier", {{IdKind::login, "ben"}}}, 2, "Ben Barrier", true, {{"", "Red"}}}});
  const Sources sources = {
      {"ada.cu", ""}, {"Atomic_Ada/main.cu", ""}, {"adapter.cu", ""}, {"submission.cu", ""}};
  Mark mark{.student = &directory.at(2), .arrival = {.team = "Red"}};
  CHECK(aliases_for_team_files(sources, mark, directory) ==
        FileAliases{{"Atomic_Ada/main.cu", "submission-2.cu"}, {"ada.cu", "submission-3.cu"}});
  mark.student = &directory.at(1);
  CHECK(aliases_for_team_files(sources, mark, directory).empty());
}

}  // namespace
}  // namespace warpgrade::testing
