// The bundled tasks against the example class, whose specs say what each submission must get.
#include "tests/assignments/one_slip.hpp"

namespace warpgrade::testing {
namespace {

struct Label {
  std::string student;
  std::string kind;
  int line = 0;
};

std::vector<Label> labels_of(const std::string& task) {
  std::vector<Label> labels;
  for (const Example& example : load_task(repository("assignments") / task).examples) {
    labels.push_back(
        {example.path.stem(), std::string(example.finding ? name_of(*example.finding) : "ok"), example.line});
  }
  return labels;
}

std::map<std::string, Result> grade_class(const std::string& task, const std::string& backend) {
  const TempFolder folder;
  const ProcessResult process =
      run_warpgrade({"grade", task, "--json", "--backend", backend, "--db", folder.path() / "grades.db"});
  REQUIRE_MESSAGE(process.code == 0, process.standard_error);
  const Json output = Json::parse(process.standard_output);
  std::map<std::string, Result> results;
  for (const Json& grade : output["grades"]) results[grade["student"]] = decode_result(grade.dump());
  return results;
}

void check_label(const Label& label, const Result& result) {
  INFO(label.student, ": ", describe(result.findings));
  CHECK(result.status != Status::review);
  CHECK(has_kind(result.findings, FindingKind::not_on_device) == (label.kind == "not-on-device"));
  if (label.kind == "ok") {
    CHECK(result.findings.empty());
    CHECK_FALSE(result.has_lost_points());
    return;
  }
  const FindingKind kind = kind_named(label.kind).value();
  CHECK(std::ranges::any_of(result.findings, [&](const Finding& finding) {
    return finding.kind == kind && (label.line == 0 || points_at(finding, label.line, 1));
  }));
  CHECK(result.has_lost_points() == (default_severity(kind) == Severity::error));
  if (kind == FindingKind::not_on_device) {
    CHECK(result.score + result.pending == 0);
  } else {
    check_one_slip_score(result);
  }
}

void check_task(const std::string& task) {
  const std::map<std::string, Result> results = grade_class(task, "sim");
  const std::vector<Label> labels = labels_of(task);
  REQUIRE(results.size() == labels.size());
  for (const Label& label : labels) {
    check_label(label, results.at(label.student));
    const std::string file = label.student + ".cu";
    check_fits_on_screen(results.at(label.student),
                         {{file, read_file(repository("submissions") / task / file)}});
  }

  // Under their own names, so that verify finds their builds in the cache.
  const auto check = [&](const fs::path& file) {
    return decode_result(run_warpgrade({"check", task, file, "--json", "--backend", "sim"}).standard_output);
  };
  const Result reference = check(repository("reference") / (task + ".cu"));
  CHECK(reference.findings.empty());
  CHECK(reference.score + reference.pending == 100);
  const Result starter = check(repository("assignments") / task / "starter.cu");
  CHECK(starter.score + starter.pending == 0);
  CHECK(kinds_in(starter.findings) == std::set<std::string>{"error wrong-answer"});

  const ProcessResult verified = run_warpgrade({"verify", task, "--backend", "sim"});
  CHECK_MESSAGE(verified.code == 0, verified.standard_error);
  CHECK_SAYS(verified.standard_output, task + " is verified\n");
}

SLOW_TEST_CASE("example class: matmul") {
  check_task("matmul");
}
SLOW_TEST_CASE("example class: dot-product") {
  check_task("dot-product");
}
SLOW_TEST_CASE("example class: reverse") {
  check_task("reverse");
}
SLOW_TEST_CASE("example class: stream-overlap") {
  check_task("stream-overlap");
}
SLOW_TEST_CASE("example class: vector-add") {
  check_task("vector-add");
}
SLOW_TEST_CASE("example class: convolution") {
  check_task("convolution");
}
SLOW_TEST_CASE("example class: histogram") {
  check_task("histogram");
}

SLOW_TEST_CASE("gpu: right submissions lose nothing and wrong answers lose points") {
  NEEDS_GPU();
  for (const std::string task :
       {"matmul", "dot-product", "reverse", "stream-overlap", "vector-add", "convolution", "histogram"}) {
    for (const Label& label : labels_of(task)) {
      if (label.kind != "ok" && label.kind != "wrong-answer") continue;
      const Result result =
          check_source(task, read_file(repository("submissions") / task / (label.student + ".cu")), "gpu");
      INFO(task, " ", label.student, ": ", describe(result.findings));
      CHECK(result.has_lost_points() == (label.kind != "ok"));
      CHECK(result.score > 0);
      CHECK(result.provenance.gpu == machine().gpu.card->name);
    }
    CHECK(check_source(task, read_file(repository("assignments") / task / "starter.cu"), "gpu").score == 0);
  }
}

}  // namespace
}  // namespace warpgrade::testing
