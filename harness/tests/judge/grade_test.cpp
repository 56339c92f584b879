// Points as a function of made-up evidence.
#include "judge/scoring/grade.hpp"

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

struct Graded {
  Task task = Course().task();
  Evidence evidence{.built = true,
                    .simulated = {{"even", {Outcome::right, true}}, {"ragged", {Outcome::right, true}}}};

  Result result() const { return grade(task, evidence); }
  void time(double ratio) {
    evidence.on_gpu["large"] = {.outcome = Outcome::right, .timing = Timing{2 * ratio, 2}};
  }
};

TEST_CASE_FIXTURE(Graded, "grade: speed is pending without a GPU and only its case is awaited") {
  CHECK(result().status == Status::pending);
  CHECK(result().score == 90);
  CHECK(result().pending == 10);
  CHECK(cases_awaited(task, evidence) == std::vector{find_case(task, "large")});
}

TEST_CASE_FIXTURE(Graded, "grade: speed points fall evenly") {
  for (const auto& [ratio, score] :
       std::map<double, double>{{1, 100}, {4, 100}, {5, 97.5}, {8, 90}, {50, 90}}) {
    time(ratio);
    const bool as_expected =
        result().score == score && has_kind(result().findings, FindingKind::slow) == (score < 100);
    CHECK(as_expected);
    CHECK(result().status == Status::graded);
  }
}

TEST_CASE_FIXTURE(Graded, "grade: cases earn separately and a failed need fails even what is pending") {
  evidence.simulated["even"].outcome = Outcome::wrong;
  CHECK(result().score == 30);
  CHECK(result().status == Status::graded);
  CHECK(criterion(result(), "speed").reason == "needs even, which failed");
  CHECK(cases_awaited(task, evidence).empty());
}

TEST_CASE_FIXTURE(Graded, "grade: a warning is free unless the task makes it an error") {
  evidence.simulated["ragged"].findings = {{FindingKind::leak, "leaks"}};
  CHECK(result().score == 90);
  task.severities[FindingKind::leak] = Severity::error;
  CHECK(result().score == 70);
}

TEST_CASE_FIXTURE(Graded, "grade: what the simulator cannot run is review and the GPU may judge it") {
  evidence.simulated["ragged"] = {.findings = {{FindingKind::unsupported, "tensor cores"}}};
  CHECK(result().status == Status::review);
  CHECK_FALSE(result().has_lost_points());
  evidence.on_gpu["ragged"] = {Outcome::right};
  CHECK(result().score == 70);
  CHECK(criterion(result(), "clean").status == Verdict::review);
}

TEST_CASE_FIXTURE(Graded, "grade: a failed build is zero only if it is the student's fault") {
  evidence = {.findings = {{FindingKind::compile_error, "no"}}};
  CHECK(result().status == Status::graded);
  CHECK(result().score + result().pending == 0);
  evidence = {.findings = {{FindingKind::grader_fault, "the disk is full"}}};
  CHECK(result().status == Status::review);
  CHECK(result().pending == 100);
}

TEST_CASE_FIXTURE(Graded, "grade: a missed rule gives its figures and its costliest line") {
  Profile& profile = evidence.simulated["even"].profile;
  profile.totals[Counter::global_load_bytes] = 8192;
  profile.kernels = {{.name = "k", .lines = {{"a.cu", 2, {}}, {"a.cu", 3, profile.totals}}}};
  evidence.simulated["even"].reference_counters[Counter::global_load_bytes] = 4096;
  const Finding finding = result().findings.at(0);
  CHECK(finding.line == 3);
  CHECK_SAYS(finding.message, "global_load_bytes = 8192, reference.global_load_bytes = 4096");
}

TEST_CASE_FIXTURE(Graded, "grade: extra credit stays outside score and max and pending") {
  task.rubric.back().bonus = true;
  CHECK(result().max == 90);
  CHECK(result().status == Status::graded);
  time(6);
  CHECK(result().bonus == 5);
  CHECK_FALSE(result().has_lost_points());
}

TEST_CASE_FIXTURE(Graded, "grade: stored evidence gives the same result in the contract's JSON") {
  time(5);
  CHECK(encode_result(grade(task, decode_evidence(encode_evidence(evidence)))) == encode_result(result()));
  CHECK(encode_result(result()).starts_with(
      R"({"schema":1,"task":"scale","status":"graded","score":97.5,"max":100,"pending":0,)"));
}

}  // namespace
}  // namespace warpgrade::testing
