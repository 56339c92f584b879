// Gradings and their evidence.
#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/query.hpp"
#include "judge/scoring/result_json.hpp"

namespace warpgrade {

bool Gradebook::record(AttemptId attempt, const Evidence& evidence, const Result& result) {
  const std::string result_text = encode_result(result);
  const std::string evidence_text = encode_evidence(evidence);
  bool is_new = true;
  change([&] {
    Query latest(*database_,
                 "SELECT result, evidence FROM gradings WHERE attempt_id = ? ORDER BY id DESC LIMIT 1",
                 attempt);
    is_new = !latest.executeStep() || latest.text(0) != result_text || latest.text(1) != evidence_text;
    if (!is_new) return;
    const Provenance& origin = evidence.provenance;
    Query(*database_,
          "INSERT INTO gradings (attempt_id, status, score, max, pending, bonus, task_hash, seed, toolkit, "
          "gpu, result, evidence) "
          "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          attempt, std::string(name_of(result.status)), result.score, result.max, result.pending,
          result.bonus, origin.task_hash, origin.seed, origin.toolkit, origin.gpu, result_text, evidence_text)
        .exec();
  });
  return is_new;
}

std::optional<Evidence> Gradebook::evidence_of(AttemptId attempt) {
  std::string text;
  guarded([&] {
    Query row(*database_, "SELECT evidence FROM gradings WHERE attempt_id = ? ORDER BY id DESC LIMIT 1",
              attempt);
    if (row.executeStep()) text = row.text(0);
  });
  return text.empty() ? std::nullopt : std::optional(decode_evidence(text));
}

std::optional<Evidence> Gradebook::evidence_for(const std::string& task, const std::string& source_hash) {
  AttemptId attempt = 0;
  guarded([&] {
    Query row(*database_,
              "SELECT attempt_id FROM attempts INDEXED BY attempts_by_source CROSS JOIN gradings ON "
              "attempt_id = attempts.id "
              "WHERE task = ? AND source_hash = ? ORDER BY gradings.id DESC LIMIT 1",
              task, source_hash);
    if (row.executeStep()) attempt = row.integer(0);
  });
  return evidence_of(attempt);
}

std::vector<Result> Gradebook::sample_results(const std::string& task) {
  std::vector<Result> results;
  guarded([&] {
    Query row(
        *database_,
        "SELECT result FROM gradings WHERE id IN (SELECT min(id) FROM gradings WHERE id IN "
        "(SELECT (SELECT max(id) FROM gradings WHERE attempt_id = attempts.id) FROM attempts WHERE task = ?) "
        "GROUP BY task_hash, max)",
        task);
    while (row.executeStep()) results.push_back(decode_result(row.text(0)));
  });
  return results;
}

std::vector<Grading> Gradebook::history(const std::string& task, StudentId student) {
  std::vector<Grading> gradings;
  guarded([&] {
    Query row(*database_,
              "SELECT number, graded_at, result FROM attempts JOIN gradings ON attempt_id = attempts.id "
              "WHERE task = ? AND student_id = ? ORDER BY gradings.id",
              task, student);
    while (row.executeStep())
      gradings.push_back({static_cast<unsigned>(row.integer(0)), row.text(1), decode_result(row.text(2))});
  });
  return gradings;
}

}  // namespace warpgrade
