#include "workflows/registration.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/marks/outdated.hpp"
#include "system/text/digest.hpp"
#include "workflows/excuses.hpp"
#include "workflows/extensions.hpp"
#include "workflows/known_attempts.hpp"

namespace warpgrade {
namespace {

std::string digest_of(const Download& download) {
  std::multiset<std::pair<std::string, std::string>> entries;
  for (const Submission& submission : download.submissions)
    entries.emplace(submission.origin, source_hash(submission.sources));
  Digest digest("download 1");
  for (const auto& [name, hash] : entries) digest.add("entry", name).add("sources", hash);
  return digest.hex();
}

class Registrar {
 public:
  Registrar(Gradebook& gradebook, const Intake& intake, const Directory& directory, const Matching& matching)
      : gradebook_(gradebook),
        task_(intake.rules.task),
        directory_(directory),
        hand_ins_(matching.hand_ins),
        download_{.path = download_path(intake.path), .digest = digest_of(intake.download)} {
    for (Attempt& attempt : gradebook.attempts(task_)) known_[attempt.student].push_back(std::move(attempt));
    for (const HandIn& hand_in : hand_ins_) ++counts_[hand_in.student];
    read_history();
  }

  void run(Registration& registration) {
    const std::map<const Submission*, Moment> remembered = remembered_times();
    bool has_new_attempt = false;
    for (const HandIn& hand_in : hand_ins_) {
      RegisteredAttempt entered = enter(hand_in, remembered, registration.remarks);
      download_.attempts.insert(entered.attempt.id);
      has_new_attempt |= entered.is_new;
      if (!entered.attempt.is_withdrawn) registration.attempts.push_back(std::move(entered));
    }
    if (has_new_attempt || !history_.is_repeat) gradebook_.add_download(task_, download_);
  }

 private:
  void read_history() {
    for (const DownloadRecord& earlier : gradebook_.downloads(task_)) {
      const bool is_same = earlier.digest == download_.digest;
      history_.is_repeat |= is_same;
      if (!is_same && earlier.path != download_.path) continue;
      (is_same ? history_.from_same_content : history_.from_same_path)
          .insert(earlier.attempts.begin(), earlier.attempts.end());
    }
    history_.brings_new_work = std::ranges::any_of(hand_ins_, [&](const HandIn& hand_in) {
      return std::ranges::count(known_[hand_in.student], source_hash(hand_in.submission->sources),
                                &Attempt::source_hash) == 0;
    });
  }

  Sighting sighting_of(const HandIn& hand_in) const {
    const Submission& submission = *hand_in.submission;
    return {source_hash(submission.sources),
            {submission.origin, hand_in.time, submission.marked_late, submission.upload, hand_in.team,
             hand_in.problem, submission.time},
            counts_.at(hand_in.student) == 1};
  }

  // A time that a sheet once gave for a submission also holds for whoever joins its team later.
  std::map<const Submission*, Moment> remembered_times() {
    std::map<const Submission*, Moment> times;
    for (const HandIn& hand_in : hand_ins_) {
      const Sighting sighting = sighting_of(hand_in);
      const Attempt* earlier = known_attempt(known_[hand_in.student], sighting, history_);
      if (earlier == nullptr) continue;
      if (const auto time = merged_arrival(earlier->arrival, sighting.arrival, history_).time)
        times.emplace(hand_in.submission, *time);
    }
    return times;
  }

  RegisteredAttempt enter(const HandIn& hand_in, const std::map<const Submission*, Moment>& remembered,
                          std::vector<Remark>& remarks) {
    const Submission& submission = *hand_in.submission;
    std::vector<Attempt>& attempts = known_[hand_in.student];
    Sighting sighting = sighting_of(hand_in);
    const Attempt* earlier = known_attempt(attempts, sighting, history_);
    RegisteredAttempt entered{.student = directory_.at(hand_in.student).handle,
                              .is_new = earlier == nullptr,
                              .needs_settling = hand_in.needs_settling};
    for (const auto& source : submission.sources) entered.files.push_back(source.first);
    if (earlier == nullptr) {
      if (remembered.contains(&submission)) sighting.arrival.time = remembered.at(&submission);
      remark_on_same_files(attempts, sighting, remarks);
      entered.attempt = attempts.emplace_back(
          gradebook_.add_attempt(task_, hand_in.student, submission.sources, sighting.arrival));
      return entered;
    }
    Attempt& attempt = *std::ranges::find(attempts, earlier->id, &Attempt::id);
    const Arrival arrival = merged_arrival(attempt.arrival, sighting.arrival, history_);
    if (attempt.is_withdrawn) {
      remarks.push_back({submission.origin,
                         fmt::format("this is attempt {} of {}, which stays withdrawn; 'warpgrade withdraw "
                                     "--restore' brings it back",
                                     attempt.number, entered.student)});
    } else if (arrival != attempt.arrival) {
      gradebook_.set_arrival(attempt.id, arrival);
      attempt.arrival = arrival;
    }
    entered.attempt = attempt;
    return entered;
  }

  // Nothing tells a second upload from a time that staff are correcting, so both times are kept.
  static void remark_on_same_files(const std::vector<Attempt>& attempts, const Sighting& sighting,
                                   std::vector<Remark>& remarks) {
    const auto twin = std::ranges::find_if(attempts, [&](const Attempt& one) {
      return one.source_hash == sighting.source_hash && one.arrival.time && !one.is_withdrawn;
    });
    if (twin == attempts.end() || !sighting.arrival.time || sighting.arrival.platform_time ||
        !sighting.arrival.problem.empty() || !twin->arrival.problem.empty())
      return;
    remarks.push_back({sighting.arrival.origin,
                       fmt::format("the same files came at {} as attempt {}, which is kept; if that time was "
                                   "wrong, withdraw that attempt",
                                   to_text(*twin->arrival.time), twin->number)});
  }

  Gradebook& gradebook_;
  const std::string& task_;
  const Directory& directory_;
  const std::vector<HandIn>& hand_ins_;
  DownloadRecord download_;
  DownloadHistory history_;
  std::map<StudentId, std::vector<Attempt>> known_;
  std::map<StudentId, unsigned> counts_;
};

}  // namespace

TaskRecord record_of(const Task& task, std::string policy) {
  double max = 0;
  for (const Criterion& criterion : task.rubric) max += criterion.bonus ? 0 : criterion.points;
  return {.name = task.name,
          .title = task.title,
          .max = rounded_points(max),
          .policy = std::move(policy),
          .task_hash = evidence_hash(task),
          .seed_digest = seed_digest(task.secret_seed)};
}

std::string download_path(const fs::path& given) {
  const fs::path whole = fs::weakly_canonical(fs::current_path() / given);
  return (whole.has_filename() ? whole : whole.parent_path()).string();
}

Registration register_download(Gradebook& gradebook, const Intake& intake) {
  Registration registration{{}, intake.download.remarks};
  gradebook.change([&] {
    Directory directory = gradebook.directory();
    MatchingRules rules = intake.rules;
    for (const Attempt& attempt : gradebook.attempts(rules.task)) {
      if (attempt.arrival.upload > 0) rules.uploads.emplace(attempt.arrival.upload, attempt.student);
    }
    const Matching matching = match_download(intake.download, directory, rules);
    gradebook.save(directory);
    registration.remarks.insert(registration.remarks.end(), matching.remarks.begin(), matching.remarks.end());
    record_extensions(gradebook, rules.task, matching.deadlines, registration.remarks);
    if (rules.sheet)
      record_excuses(gradebook, rules.task, *rules.sheet, matching.in_sheet, registration.remarks);
    Registrar(gradebook, intake, directory, matching).run(registration);
  });
  return registration;
}

}  // namespace warpgrade
