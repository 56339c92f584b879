// warpgrade regrade: who would move if a task were graded again as it is now, and, on request, doing it.
#include <algorithm>

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/downloads.hpp"
#include "cli/class/examination.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "evidence/json.hpp"
#include "output/exports/formats.hpp"
#include "output/terminal/wording.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/digest.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

struct RegradeOptions : DownloadOptions {
  bool fresh = false;
  bool apply = false;
  std::string who;
  std::string why;
};

// A preview's evidence waits in the cache, so that --apply stores just what was shown, GPU times included.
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

class Regrade {
 public:
  explicit Regrade(const RegradeOptions& options)
      : options_(options),
        task_(load_task_for_grading(options.task)),
        policy_(policy_file(task_.folder)),
        gradebook_(gradebook_path(options, task_.folder), Gradebook::IfMissing::fail),
        previews_(gradebook_, task_) {
    CourseMarks(gradebook_, policy_).task(task_.name);
    if (!options.path.empty()) intake_ = read_intake(options, task_);
  }

  Exit run() {
    gather_evidence();
    const auto act = [&] { enter_and_compare(); };
    options_.apply ? gradebook_.change(act) : gradebook_.dry_run(act);
    if (options_.apply) previews_.clear();
    deliver(options_, report_);
    for (const std::string& fault : faults_) notice(fault);
    return !faults_.empty() ? Exit::could_not_judge : needs_settling_ ? Exit::bad_input : Exit::done;
  }

 private:
  void gather_evidence() {
    std::vector<GradingJob> jobs;
    std::map<std::string, const Sources*> arriving;
    gradebook_.dry_run([&] {
      if (intake_) register_download(gradebook_, intake_->download, intake_->rules);
      jobs = jobs_for(gradebook_, task_.name);
    });
    if (intake_) {
      for (const Submission& submission : intake_->download.submissions)
        arriving[source_hash(submission.sources)] = &submission.sources;
    }
    if (options_.fresh && !options_.apply) previews_.clear();
    examine(task_, options_, {options_.path, options_.sheet, options_.times}, jobs,
            {[&](const GradingJob& job) {
               return JobInput{arriving.contains(job.source_hash)
                                   ? *arriving.at(job.source_hash)
                                   : gradebook_.sources_of(job.attempts.front()),
                               earlier_evidence(job.source_hash)};
             },
             [&](const GradingJob& job, const Evidence& evidence) {
               previews_.keep(job.source_hash, evidence);
             }});
  }

  // A preview may be older than the gradebook's evidence, which a GPU has added to since.
  std::optional<Evidence> earlier_evidence(const std::string& source_hash) {
    std::optional<Evidence> stored =
        options_.fresh ? std::nullopt : gradebook_.evidence_for(task_.name, source_hash);
    std::optional<Evidence> previewed = previews_.find(source_hash);
    const bool is_richer = stored && previewed &&
                           stored->provenance.task_hash == previewed->provenance.task_hash &&
                           stored->on_gpu.size() > previewed->on_gpu.size();
    return previewed && !is_richer ? previewed : stored;
  }

  void enter_and_compare() {
    const CourseMarks before(gradebook_, policy_);
    std::map<StudentId, Mark> old_marks;
    for (Mark& mark : before.marks_for(task_.name).marks) old_marks[mark.student->number] = std::move(mark);

    gradebook_.save(record_of(task_, policy_.text.value_or("")));
    const Registration registration =
        intake_ ? register_download(gradebook_, intake_->download, intake_->rules) : Registration();
    for (const GradingJob& job : jobs_for(gradebook_, task_.name)) {
      const std::optional<Evidence> evidence = previews_.find(job.source_hash);
      if (!evidence) throw GraderFault("the gradebook has changed meanwhile; run the command again");
      if (const auto fault = store_result(gradebook_, task_, job, *evidence)) faults_.push_back(*fault);
    }

    const CourseMarks after(gradebook_, policy_);
    const TaskMarks marks = after.marks_for(task_.name);
    std::vector<MarkChange> moves;
    for (const Mark& mark : marks.marks) {
      const MarkChange move{old_marks[mark.student->number], mark};
      if (as_released(move.before) == as_released(mark) &&
          (move.before.result.max == mark.result.max || !mark.has_score()))
        continue;
      moves.push_back(move);
      gradebook_.add_adjustment(
          task_.name,
          {Action::regrade,
           fmt::format("{} -> {}: {}", score_text(move.before), score_text(mark), explain_change(move)), "",
           0, acting_person(options_.who), printable_line(options_.why), mark.student->number});
    }
    report_ = options_.json ? changes_json(moves) : describe_moves(moves);
    needs_settling_ = intake_ && tell_of_intake(*intake_, registration, marks);
  }

  std::string describe_moves(const std::vector<MarkChange>& moves) const {
    const auto down = std::ranges::count_if(
        moves, [](const MarkChange& move) { return move.after.result.score < move.before.result.score; });
    return fmt::format(
        "{}{} {}, {} of them down.{}\n",
        moves.empty() ? "" : render_changes(moves, output_palette(options_)) + "\n",
        count_of(moves.size(), "mark"), options_.apply ? "moved" : "would move", down,
        options_.apply ? "" : " Nothing has been changed; add --apply and --why to store this.");
  }

  const RegradeOptions& options_;
  Task task_;
  PolicyFile policy_;
  Gradebook gradebook_;
  Previews previews_;
  std::optional<Intake> intake_;
  std::string report_;
  std::vector<std::string> faults_;
  bool needs_settling_ = false;
};

Exit regrade(const RegradeOptions& options) {
  if (options.apply && trim(options.why).empty())
    throw InputError("--apply needs the regrade's reason: give --why");
  if (options.path.empty() &&
      !(options.sheet.empty() && options.times.empty() && options.matches.empty() && options.skipped.empty()))
    throw InputError("--sheet, --times, --match and --skip are about a download: give its path too");
  return Regrade(options).run();
}

}  // namespace

Subcommand regrade_command() {
  const auto options = std::make_shared<RegradeOptions>();
  return {"regrade", "Show who would move under today's task and policy; store it with --apply",
          "regrade matmul --apply --why 'the tolerance was too tight'",
          flags_of({{task_argument(*options),
                     {"path", &options->path, "A download with further submissions"},
                     {"--apply", &options->apply, "Store the new marks"},
                     {"--why", &options->why, "The reason, for each moved student's history", "TEXT"},
                     who_flag(options->who),
                     {"--fresh", &options->fresh,
                      "Run everything again, even what the gradebook has evidence for"}},
                    download_flags(*options),
                    examination_flags(*options),
                    {json_flag(*options), database_flag(*options), output_flag(*options)}}),
          [options] { return regrade(*options); }};
}

}  // namespace warpgrade::cli
