#include "workflows/registration.hpp"

#include <algorithm>

#include "course/marks/mark.hpp"

namespace warpgrade {
namespace {

// The attempt that a submission is, if it has been entered before. `is_alone` says that the download has no
// other for the student.
const Attempt* known_attempt(const std::vector<Attempt>& attempts, const std::string& hash,
                             const Arrival& arrival, bool is_alone) {
  const std::vector<const Attempt*> own = in_order_of_arrival(attempts);
  const auto has_its_sources = [&](const Attempt* one) {
    return one->source_hash == hash && one->arrival.problem == arrival.problem;
  };
  for (const Attempt* attempt : own) {
    // One with a problem is known wherever it stands, so that it does not come back once staff have settled
    // it.
    const bool is_same_upload = (arrival.time && attempt->arrival.time == arrival.time) ||
                                (arrival.upload > 0 && attempt->arrival.upload == arrival.upload) ||
                                !arrival.problem.empty();
    if (has_its_sources(attempt) && is_same_upload) return attempt;
  }
  return is_alone && !own.empty() && has_its_sources(own.back()) ? own.back() : nullptr;
}

}  // namespace

TaskRecord record_of(const Task& task, std::string policy) {
  double max = 0;
  for (const Criterion& criterion : task.rubric) max += criterion.bonus ? 0 : criterion.points;
  return {task.name, task.title, rounded_points(max), std::move(policy)};
}

Registration register_download(Gradebook& gradebook, const Download& download, const MatchingRules& rules) {
  Registration registration{{}, download.remarks};
  gradebook.change([&] {
    Directory directory = gradebook.directory();
    const Matching matching = match_download(download, directory, rules);
    gradebook.save(directory);
    registration.remarks.insert(registration.remarks.end(), matching.remarks.begin(), matching.remarks.end());
    std::map<StudentId, std::vector<Attempt>> known;
    for (Attempt& attempt : gradebook.attempts(rules.task))
      known[attempt.student].push_back(std::move(attempt));
    std::map<StudentId, unsigned> counts;
    for (const HandIn& hand_in : matching.hand_ins) ++counts[hand_in.student];

    for (const HandIn& hand_in : matching.hand_ins) {
      const Submission& submission = *hand_in.submission;
      Arrival arrival{submission.origin, hand_in.time, submission.marked_late,
                      submission.upload, hand_in.team, hand_in.problem};
      const Attempt* earlier = known_attempt(known[hand_in.student], source_hash(submission.sources), arrival,
                                             counts[hand_in.student] == 1);
      RegisteredAttempt& entered = registration.attempts.emplace_back(RegisteredAttempt{
          earlier != nullptr
              ? *earlier
              : gradebook.add_attempt(rules.task, hand_in.student, submission.sources, arrival),
          directory.at(hand_in.student).handle,
          {},
          earlier == nullptr,
          hand_in.needs_settling});
      for (const auto& source : submission.sources) entered.files.push_back(source.first);
      // A time that a sheet gave holds when the download is graded again without the sheet.
      if (!arrival.time) arrival.time = entered.attempt.arrival.time;
      if (arrival != entered.attempt.arrival) gradebook.set_arrival(entered.attempt.id, arrival);
      entered.attempt.arrival = arrival;
    }
  });
  return registration;
}

}  // namespace warpgrade
