#include "tests/support/term.hpp"

#include "evidence/revision.hpp"
#include "output/terminal/changes.hpp"
#include "task/secret_seed.hpp"

namespace warpgrade::testing {
namespace {

Evidence made_up_evidence(const Task& task, const std::string& source) {
  Evidence evidence{{evidence_hash(task), task.seed, "", WARPGRADE_VERSION, "", current_judge_revision},
                    true};
  for (const Case& test_case : task.cases) {
    const bool is_right = source.starts_with("right") || source.starts_with("careless");
    CaseRun& run = evidence.simulated[test_case.name] = {is_right ? Outcome::right : Outcome::wrong, true};
    run.profile.totals[Counter::launches] = 1;
    run.profile.totals[Counter::global_store_bytes] = source.starts_with("idle") ? 0 : 400;
    if (source.starts_with("careless")) run.findings = {{FindingKind::out_of_bounds, "past the end"}};
  }
  return evidence;
}

}  // namespace

const std::string Term::policy_text =
    "time_zone: UTC\nlate: {per_day: 10%}\ntasks:\n  scale: {deadline: 2026-03-02}\n";

Term::Term(Storage storage)
    : gradebook(path() / "gradebook.db",
                storage == Storage::file ? Gradebook::IfMissing::create : Gradebook::IfMissing::pretend) {
  // A regrade keeps its previews under the file's real path.
  if (storage == Storage::memory) write("gradebook.db", "");
  write("course.yaml", policy_text);
  ensure_secret_seed(path());
}

void Term::hand_in(const std::string& download, const std::string& student, const std::string& source) const {
  write(fmt::format("{}/{}/a.cu", download, student), source);
}

Intake Term::intake(const std::string& download, const std::string& times) const {
  DownloadRules rules;
  rules.entry_name = "scale";
  rules.task = task_name;
  Intake read{read_download(path() / download, rules), {.task = task_name}, path() / download};
  if (!times.empty()) read.rules.times = sheet_of("student,time\n" + times);
  return read;
}

Examiner Term::examiner() {
  return [this](const Task& task, const std::vector<GradingJob>& jobs, const JobPorts& ports) {
    int left = std::exchange(jobs_before_kill, -1);
    const bool is_doomed = left >= 0;
    for (const GradingJob& job : jobs) {
      if (left-- == 0) break;
      ports.finished(job, made_up_evidence(task, ports.input(job).sources.begin()->second));
    }
    if (is_doomed) throw Killed();
  };
}

GradeOutcome Term::grade(const std::string& download, const std::string& times) {
  const Task loaded = current();
  return grade_class(
      gradebook, loaded, policy(), intake(download, times),
      [&] { return grade_attempts(gradebook, loaded, examiner(), false); }, change_line);
}

RegradeOutcome Term::regrade_for_good(const Intake* more) {
  return regrade(gradebook, current(), policy(), {more, false, true, "staff", "a test"},
                 {examiner(), change_line});
}

std::string Term::scores() {
  const CourseMarks course(gradebook, policy());
  Words lines;
  for (const Mark& mark : course.marks_for(task_name).marks)
    lines.push_back(fmt::format("{} {} {}", mark.student->handle, mark.result.score, name_of(mark.standing)));
  return fmt::format("{}", fmt::join(lines, "; "));
}

Json Term::shown(const std::string& student) const {
  return Json::parse(output({"show", task_name, student, "--json"}));
}

std::string lines_of_changes(const std::vector<MarkChange>& changes) {
  Words lines;
  for (const MarkChange& change : changes) lines.push_back(change.handle + " " + change_line(change));
  return fmt::format("{}", fmt::join(lines, "; "));
}

}  // namespace warpgrade::testing
