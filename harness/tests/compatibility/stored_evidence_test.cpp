#include "judge/stored_evidence.hpp"

#include "course/gradebook/gradebook.hpp"
#include "evidence/revision.hpp"
#include "judge/scoring/grade.hpp"
#include "system/errors.hpp"
#include "task/load.hpp"
#include "tests/compatibility/released_files.hpp"

namespace warpgrade::testing {
namespace {

// The evidence of the first attempt at a task of the released course.
Evidence released_evidence(const ReleasedFiles& released, const std::string& task) {
  Gradebook gradebook(released.course() / "gradebook.db", Gradebook::IfMissing::fail);
  return gradebook.evidence_of(gradebook.attempts(task).front().id).value();
}

TEST_CASE("compatibility: evidence of 5057fab is stale but still belongs to its task") {
  const ReleasedFiles released;
  for (const std::string name : {"twice", "square"}) {
    const Evidence evidence = released_evidence(released, name);
    CHECK(evidence.provenance.judge_revision == 1);
    CHECK(is_stale(evidence));
    CHECK(is_for_task(evidence.provenance, load_task(released.course() / "assignments" / name)));
    CHECK(evidence.uncounted.size() == all_counters.size() - counted_in_format_1().size());
  }
}

TEST_CASE("compatibility: a counter that evidence lacks is pending and not zero") {
  const ReleasedFiles released;
  Task task = load_task(released.course() / "assignments/twice");
  Json stored = Json::parse(encode_evidence(released_evidence(released, "twice")));
  stored["counted"] = counted_names({Counter::shuffles});
  const Evidence evidence = decode_evidence(encode_evidence(decode_evidence(json_text(stored))));
  for (const std::string name : {"shuffles", "reference.shuffles"}) {
    task.rubric = {{.id = "rule",
                    .points = 10,
                    .test = RuleTest{{task.cases.front().name}, {Formula(name + " == 0", {name})}}}};
    const Result result = grade(task, evidence);
    CHECK(result.score == 0);
    CHECK(result.pending == 10);
  }
}

TEST_CASE("compatibility: evidence of a newer format is refused") {
  CHECK_THROWS_WITH_AS(decode_evidence(R"({"format": 99})"),
                       "stored evidence has format 99, and this warpgrade reads up to 2; upgrade to use it",
                       GraderFault);
}

TEST_CASE("compatibility: work and sequential change the hash of a task") {
  const ReleasedFiles released;
  Task task = load_task(released.course() / "assignments/twice");
  std::set<std::string> hashes = {evidence_hash(task)};
  task.work = Work{Formula("12345", {})};
  hashes.insert(evidence_hash(task));
  task.sequential["one-core.cpp"] = "";
  hashes.insert(evidence_hash(task));
  CHECK(hashes.size() == 3);
}

}  // namespace
}  // namespace warpgrade::testing
