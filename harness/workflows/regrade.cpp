#include "workflows/regrade.hpp"

#include <atomic>

#include "evidence/json.hpp"
#include "judge/stored_evidence.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/digest.hpp"

namespace warpgrade {
namespace {

// A preview's evidence waits in the cache, so that applying it stores just what was shown, GPU times
// included.
class Previews {
 public:
  Previews(const Gradebook& gradebook, const Task& task)
      : folder_(cache_folder("previews") / Digest("preview 1")
                                               .add("gradebook", fs::canonical(gradebook.file()).string())
                                               .add("task", task.name)
                                               .add("spec", evidence_hash(task))
                                               .hex()) {}

  std::optional<Evidence> find(const std::string& source_hash) const {
    const std::optional<std::string> text = read_file_if_present(folder_ / source_hash);
    return text ? std::optional(decode_evidence(*text)) : std::nullopt;
  }
  void keep(const std::string& source_hash, const Evidence& evidence) const {
    publish_file(folder_ / source_hash, encode_evidence(evidence));
  }
  void clear() const { fs::remove_all(folder_); }

 private:
  fs::path folder_;
};

class Regrader {
 public:
  Regrader(Gradebook& gradebook, const Task& task, const PolicyFile& policy, const RegradeRequest& request,
           const RegradePorts& ports)
      : gradebook_(gradebook),
        task_(task),
        policy_(policy),
        request_(request),
        ports_(ports),
        previews_(gradebook, task) {}

  RegradeOutcome run() {
    gather_evidence();
    const auto act = [&] { enter_and_compare(); };
    request_.applies ? gradebook_.change(act) : gradebook_.dry_run(act);
    if (request_.applies) previews_.clear();
    outcome_.renewed = renewed_;
    return std::move(outcome_);
  }

 private:
  void gather_evidence() {
    std::vector<GradingJob> jobs;
    gradebook_.dry_run([&] {
      if (request_.intake != nullptr) register_download(gradebook_, *request_.intake);
      jobs = jobs_for(gradebook_, task_.name);
    });
    std::map<std::string, const Sources*> arriving;
    if (request_.intake != nullptr) {
      for (const Submission& submission : request_.intake->download.submissions)
        arriving[source_hash(submission.sources)] = &submission.sources;
    }
    if (request_.fresh && !request_.applies) previews_.clear();
    const auto input = [&](const GradingJob& job) {
      return JobInput{arriving.contains(job.source_hash) ? *arriving.at(job.source_hash)
                                                         : gradebook_.sources_of(job.attempts.front()),
                      earlier_evidence(job.source_hash)};
    };
    const auto keep = [&](const GradingJob& job, const Evidence& evidence) {
      previews_.keep(job.source_hash, evidence);
    };
    ports_.examine(task_, jobs, {input, keep});
  }

  // A preview may be older than the gradebook's evidence, which a GPU has added to since.
  std::optional<Evidence> earlier_evidence(const std::string& source_hash) {
    std::optional<Evidence> stored =
        request_.fresh ? std::nullopt : gradebook_.evidence_for(task_.name, source_hash);
    if (stored && is_stale(*stored)) ++renewed_;
    std::optional<Evidence> previewed = previews_.find(source_hash);
    const bool is_richer = stored && previewed && is_for_task(stored->provenance, task_) &&
                           stored->on_gpu.size() > previewed->on_gpu.size();
    return previewed && !is_richer ? previewed : stored;
  }

  void store_previews() {
    for (const GradingJob& job : jobs_for(gradebook_, task_.name)) {
      const std::optional<Evidence> evidence = previews_.find(job.source_hash);
      if (!evidence) throw GraderFault("the gradebook has changed meanwhile; run the command again");
      if (const auto fault = store_result(gradebook_, task_, job, *evidence))
        outcome_.faults.push_back(*fault);
    }
  }

  // A regrade may need more of a student's late days than the release took, or fewer.
  void spend_late_days_anew() {
    const CourseMarks course(gradebook_, policy_);
    if (!course.task(task_.name).released_at.empty())
      gradebook_.set_spent_late_days(task_.name, LateDayLedger(course, 0, task_.name).allowances(task_.name));
  }

  void enter_and_compare() {
    // An interrupted grade has left the marks from before it.
    const std::string baseline = gradebook_.baseline(task_.name);
    const MarkSnapshot before = baseline.empty() ? take_snapshot(CourseMarks(gradebook_, policy_), task_.name)
                                                 : decode_snapshot(baseline);
    gradebook_.set_baseline(task_.name, "");
    gradebook_.save(record_of(task_, policy_.text.value_or("")));
    const Registration registration =
        request_.intake != nullptr ? register_download(gradebook_, *request_.intake) : Registration();
    store_previews();
    spend_late_days_anew();

    const CourseMarks after(gradebook_, policy_);
    outcome_.changes = changes_since(before, after, task_.name);
    for (const MarkChange& change : outcome_.changes) {
      gradebook_.add_adjustment(change.after.result.task, {.action = Action::regrade,
                                                           .value = ports_.describe(change),
                                                           .who = request_.who,
                                                           .why = request_.why,
                                                           .student = change.student});
    }
    if (request_.intake != nullptr && ports_.inspect)
      ports_.inspect(registration, after.marks_for(task_.name));
  }

  Gradebook& gradebook_;
  const Task& task_;
  const PolicyFile& policy_;
  const RegradeRequest& request_;
  const RegradePorts& ports_;
  Previews previews_;
  std::atomic<std::size_t> renewed_ = 0;
  RegradeOutcome outcome_;
};

}  // namespace

RegradeOutcome regrade(Gradebook& gradebook, const Task& task, const PolicyFile& policy,
                       const RegradeRequest& request, const RegradePorts& ports) {
  CourseMarks(gradebook, policy).task(task.name);
  return Regrader(gradebook, task, policy, request, ports).run();
}

}  // namespace warpgrade
