// The search for a cause, and the points and feedback that follow from one, on made-up evidence.
#include <rapidcheck.h>

#include "judge/causes/folding.hpp"
#include "judge/causes/search.hpp"
#include "judge/scoring/grade.hpp"
#include "judge/scoring/redaction.hpp"
#include "output/terminal/results.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

Finding found_at(FindingKind kind, int line, const std::string& case_name, int other_line = 0) {
  Finding finding{kind, "message of " + case_name, "hint", "a.cu", line};
  finding.case_name = case_name;
  if (other_line > 0) finding.related = {{"a.cu", other_line, "the other side"}};
  return finding;
}

CaseRun run_that_is(Outcome outcome, std::vector<Finding> findings = {}) {
  return {outcome, true, std::move(findings)};
}

// The test course's task has the cases even and ragged, and gives 60 points for them, 20 for clean code, 10
// for a rule and 10 for speed. Here a barrier is missing after line 18, which spoils both cases.
struct OneSlip {
  OneSlip() {
    task.partial_credit = true;
    for (Case& test_case : task.cases) test_case.hidden = test_case.name == "ragged";
    for (const std::string name : {"even", "ragged"}) {
      evidence.simulated[name] = run_that_is(
          Outcome::wrong,
          {found_at(FindingKind::shared_race, 14, name, 18), found_at(FindingKind::shared_race, 15, name, 18),
           found_at(FindingKind::warp_sync, 18, name, 15), found_at(FindingKind::wrong_answer, 0, name)});
    }
    evidence.cause = find_cause(task, evidence, experiments);
  }

  Result result() const { return grade(task, evidence); }

  Task task = Course().task();
  Evidence evidence{.built = true};
  int runs = 0;
  CauseExperiments experiments{
      [this](const Fix& fix, const Case& test_case) {
        ++runs;
        const bool helps = fix.kind == FixKind::add_barriers && fix.places.back().line == 18;
        return helps ? run_that_is(Outcome::right) : evidence.simulated.at(test_case.name);
      },
      [](const Cause&) { return true; }};
};

TEST_CASE_FIXTURE(OneSlip, "causes: a slip costs clean code and a share and speed but not the lesson") {
  CHECK(result().score == 50);
  CHECK(result().pending == 0);
  CHECK(criterion(result(), "correct").status == Verdict::partial);
  CHECK_SAYS(criterion(result(), "correct").reason, "33% off");
  CHECK(criterion(result(), "speed").status == Verdict::failed);
  task.partial_credit_share = 0.5;
  CHECK(result().score == 40);
  CHECK(encode_result(grade(task, decode_evidence(encode_evidence(evidence)))) == encode_result(result()));
}

TEST_CASE_FIXTURE(OneSlip, "causes: a task without the key keeps its marks and still gets the explanation") {
  task.partial_credit = false;
  CHECK(result().score == 0);
  CHECK(result().findings.at(0).explains == Words{"even", "ragged"});
}

TEST_CASE_FIXTURE(OneSlip, "causes: the lesson is judged on the forgiven run") {
  evidence.cause->runs["even"].profile.totals[Counter::global_load_bytes] = 1e9;
  CHECK(result().score == 40);
  CHECK(has_kind(result().findings, FindingKind::rule));
}

TEST_CASE_FIXTURE(OneSlip, "causes: a cause that the task counts as a warning still costs clean code") {
  task.severities[FindingKind::shared_race] = Severity::warning;
  CHECK(criterion(result(), "clean").points == 0);
}

TEST_CASE_FIXTURE(OneSlip, "causes: one finding is left and it holds the other lines and one wrong answer") {
  const Json findings = Json::parse(encode_result(result()))["findings"];
  REQUIRE(findings.size() == 1);
  CHECK(findings[0]["kind"] == "shared-race");
  CHECK(findings[0]["explains"] == Json{"even", "ragged"});
  CHECK(findings[0]["explanation"] == "With a barrier after line 18, all 2 cases are right.");
  REQUIRE(findings[0]["effects"].size() == 1);
  CHECK(findings[0]["effects"][0]["kind"] == "wrong-answer");
  CHECK(findings[0]["effects"][0]["other_cases"] == Json{"ragged"});
  for (const int line : {14, 15, 18}) CHECK(points_at(result().findings[0], line));
  CHECK_FALSE(contains(render_result(result(), {}, {}), "warp-sync"));
}

TEST_CASE_FIXTURE(OneSlip, "causes: in a notebook the fix is placed by cell") {
  evidence.notebook_cells = {{"lab.ipynb", 3, "a.cu", 11}};
  CHECK_SAYS(result().findings.at(0).explanation, "With a barrier after line 8 of cell 3,");
}

TEST_CASE_FIXTURE(OneSlip, "causes: a cause and its effects in a hidden case give no details away") {
  evidence.simulated["even"] = run_that_is(Outcome::right);
  const Result shown = without_hidden_details(result());
  CHECK(shown.findings.at(0).explains == Words{"ragged"});
  CHECK_SAYS(shown.findings.at(0).explanation, "a barrier after line 18");
  CHECK(shown.findings.at(0).effects.size() == 1);
  CHECK_FALSE(contains(encode_result(shown), "message of ragged"));
}

TEST_CASE_FIXTURE(OneSlip, "causes: nothing runs for right answers or for wrong ones without a fault") {
  runs = 0;
  evidence.simulated["even"] = evidence.simulated["ragged"] = run_that_is(Outcome::right);
  CHECK_FALSE(find_cause(task, evidence, experiments));
  evidence.simulated["even"] = evidence.simulated["ragged"] =
      run_that_is(Outcome::wrong, {found_at(FindingKind::wrong_answer, 0, "even")});
  CHECK_FALSE(find_cause(task, evidence, experiments));
  CHECK(runs == 0);
}

TEST_CASE_FIXTURE(OneSlip, "causes: a race beside right answers gets its fix named and explains no case") {
  for (auto& entry : evidence.simulated) {
    entry.second.outcome = Outcome::right;
    entry.second.findings.pop_back();
  }
  evidence.cause = find_cause(task, evidence, experiments);
  CHECK(result().findings.at(0).explains.empty());
  CHECK_SAYS(result().findings.at(0).explanation, "With a barrier after line 18, the race is gone");
  CHECK(result().score == 70);
}

TEST_CASE_FIXTURE(OneSlip, "causes: a fix is no cause if the fault stays or a right case goes wrong") {
  experiments.run = [](const Fix&, const Case& test_case) {
    return run_that_is(Outcome::right, {found_at(FindingKind::shared_race, 14, test_case.name, 18)});
  };
  CHECK_FALSE(find_cause(task, evidence, experiments));
  evidence.simulated["even"].outcome = Outcome::right;
  experiments.run = [](const Fix&, const Case& test_case) {
    return run_that_is(test_case.name == "even" ? Outcome::wrong : Outcome::right);
  };
  CHECK_FALSE(find_cause(task, evidence, experiments));
}

TEST_CASE_FIXTURE(OneSlip,
                  "causes: a buggy program scores below its fixed twin and no less than without credit") {
  const Evidence buggy = evidence;
  CHECK(rc::check([&](bool even_was_right, bool ragged_is_fixed, bool lesson_is_met) {
    task.partial_credit_share = *rc::gen::inRange(1, 101) / 100.0;
    evidence = buggy;
    if (even_was_right && ragged_is_fixed) evidence.simulated["even"].outcome = Outcome::right;
    if (!ragged_is_fixed) evidence.cause->runs["ragged"].outcome = Outcome::wrong;
    for (auto* runs_of : {&evidence.simulated, &evidence.cause->runs})
      (*runs_of)["even"].profile.totals[Counter::global_load_bytes] = lesson_is_met ? 0 : 1e9;
    task.partial_credit = false;
    const double without_credit = result().score;
    task.partial_credit = true;
    RC_ASSERT(result().score >= without_credit);
    RC_ASSERT(result().score < grade(task, {.built = true, .simulated = evidence.cause->runs}).score);
  }));
}

TEST_CASE_FIXTURE(OneSlip, "causes: the reason for clean code names the cause and not its effects") {
  evidence.simulated["even"].findings.push_back(found_at(FindingKind::uninitialized_read, 18, "even"));
  CHECK(criterion(result(), "clean").reason == "shared-race");
  evidence.cause->runs["even"].findings.push_back(found_at(FindingKind::uninitialized_read, 18, "even"));
  CHECK(criterion(result(), "clean").reason == "shared-race, uninitialized-read");
}

TEST_CASE_FIXTURE(OneSlip, "causes: a race and an undefined value on a stray access's line go under it") {
  Finding stray = found_at(FindingKind::out_of_bounds, 12, "even", 48);
  stray.kernel = "scan";
  Finding undefined = found_at(FindingKind::uninitialized_read, 12, "ragged", 48);
  undefined.hint = "fill it first";
  evidence.cause.reset();
  evidence.simulated["even"] =
      run_that_is(Outcome::right, {stray, found_at(FindingKind::api_error, 50, "even")});
  evidence.simulated["ragged"] =
      run_that_is(Outcome::right, {undefined, found_at(FindingKind::global_race, 12, "ragged", 23)});
  const std::string text = render_result(result(), {}, {});
  CHECK_SAYS(text, "likely from the same slip [uninitialized-read]");
  CHECK_SAYS(text, "likely from the same slip [global-race]");
  CHECK_FALSE(contains(text, undefined.hint));
  CHECK(criterion(result(), "clean").reason == "api-error, out-of-bounds");

  // Another line's read of the same array is a slip of its own.
  evidence.simulated["ragged"].findings.front().line = 30;
  CHECK_SAYS(render_result(result(), {}, {}), undefined.hint);
  CHECK_SAYS(criterion(result(), "clean").reason, "uninitialized-read");
}

TEST_CASE("causes: without an experiment a race still hides its warp-sync and other faults stay apart") {
  const std::vector<Finding> folded = fold_same_slip(
      {found_at(FindingKind::warp_sync, 18, "single", 15), found_at(FindingKind::shared_race, 15, "even", 18),
       found_at(FindingKind::shared_race, 30, "even", 31), found_at(FindingKind::warp_sync, 40, "even", 41)});
  REQUIRE(folded.size() == 3);
  CHECK(folded[0].line == 15);
  CHECK(folded[2].line == 40);
}

}  // namespace
}  // namespace warpgrade::testing
