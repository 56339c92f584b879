#include "workflows/withdraw.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "workflows/adjust.hpp"
#include "workflows/registration.hpp"

namespace warpgrade {
namespace {

// A path names every entering of one download, which may have been graded with several lists of times.
std::vector<DownloadRecord> downloads_meant(std::vector<DownloadRecord> downloads,
                                            const WithdrawRequest& request) {
  const auto keep_only = [&](const auto& is_meant) {
    if (std::ranges::none_of(downloads, is_meant)) return false;
    std::erase_if(downloads, std::not_fn(is_meant));
    return true;
  };
  const std::string path = download_path(request.download);
  if (!keep_only([&](const DownloadRecord& one) { return std::to_string(one.number) == request.download; }) &&
      !keep_only([&](const DownloadRecord& one) { return one.path == path; }) &&
      !keep_only(
          [&](const DownloadRecord& one) { return fs::path(one.path).filename() == request.download; })) {
    throw InputError(fmt::format("{0} has no download '{1}'; 'warpgrade withdraw {0}' lists them",
                                 request.task, request.download));
  }
  if (!keep_only([&](const DownloadRecord& one) { return one.is_withdrawn == request.restores; }))
    throw InputError(fmt::format("download {} is {}", request.download,
                                 request.restores ? "not withdrawn" : "withdrawn already"));
  if (std::ranges::count(downloads, downloads.front().digest, &DownloadRecord::digest) <
      std::ssize(downloads)) {
    std::vector<unsigned> numbers;
    std::ranges::transform(downloads, std::back_inserter(numbers), &DownloadRecord::number);
    throw InputError(
        fmt::format("{} has held different files, as the downloads {}; give one of these numbers",
                    request.download, fmt::join(numbers, ", ")));
  }
  return downloads;
}

class Withdrawal {
 public:
  Withdrawal(Gradebook& gradebook, const PolicyFile& policy, const WithdrawRequest& request)
      : gradebook_(gradebook), policy_(policy), request_(request), course_(gradebook, policy) {}

  WithdrawOutcome run() {
    const MarkSnapshot before = take_snapshot(course_, request_.task);
    const std::set<AttemptId> chosen = request_.download.empty() ? one_hand_in() : whole_download();
    for (const auto& [student, record] : gradebook_.records(request_.task)) {
      for (const Attempt& attempt : record.attempts) {
        if (chosen.contains(attempt.id) && attempt.is_withdrawn == request_.restores) enter(attempt, record);
      }
    }
    if (!request_.download.empty() && !request_.restores) forget_participant_numbers();
    outcome_.changes = changes_since(before, CourseMarks(gradebook_, policy_), request_.task);
    return std::move(outcome_);
  }

 private:
  std::set<AttemptId> whole_download() {
    std::set<AttemptId> chosen;
    for (const DownloadRecord& download : downloads_meant(gradebook_.downloads(request_.task), request_)) {
      chosen.insert(download.attempts.begin(), download.attempts.end());
      gradebook_.set_withdrawn(download, !request_.restores);
    }
    if (request_.restores) return chosen;
    for (const DownloadRecord& other : gradebook_.downloads(request_.task)) {
      if (!other.is_withdrawn)
        outcome_.kept +=
            std::erase_if(chosen, [&](AttemptId attempt) { return other.attempts.contains(attempt); });
    }
    return chosen;
  }

  // A team's members each have a copy of a hand-in, under a number of their own.
  std::set<AttemptId> one_hand_in() const {
    const std::vector<StudentId> students =
        students_meant(course_, request_.task, request_.student, request_.alone);
    const std::string& handle = course_.directory().at(students.front()).handle;
    const std::vector<Attempt> own = gradebook_.attempts(request_.task, students.front());
    const auto named = std::ranges::find(own, request_.attempt, &Attempt::number);
    if (named == own.end())
      throw InputError(fmt::format("{} has {}", handle, count_of(own.size(), "attempt")));
    if (named->corrects != 0)
      throw InputError(
          fmt::format("attempt {} is staff's corrected copy; take it back with 'warpgrade adjust --undo'",
                      named->number));
    if (named->is_withdrawn != request_.restores)
      throw InputError(fmt::format("attempt {} of {} is {}", named->number, handle,
                                   request_.restores ? "not withdrawn" : "withdrawn already"));
    std::set<AttemptId> chosen = {named->id};
    for (const StudentId teammate : std::span(students).subspan(1)) {
      for (const Attempt& attempt : gradebook_.attempts(request_.task, teammate)) {
        if (attempt.source_hash == named->source_hash && attempt.arrival == named->arrival)
          chosen.insert(attempt.id);
      }
    }
    return chosen;
  }

  void enter(const Attempt& attempt, const Record& record) {
    Adjustment entry{.action = Action::withdraw,
                     .value = fmt::format("attempt {}", attempt.number),
                     .attempt = attempt.id,
                     .who = request_.who,
                     .why = request_.why,
                     .student = attempt.student};
    for (const Adjustment* earlier : in_force(record.adjustments)) {
      if (earlier->action != Action::withdraw || earlier->attempt != attempt.id) continue;
      entry.action = Action::undo;
      entry.value = std::to_string(earlier->id);
    }
    gradebook_.add_adjustment(request_.task, entry);
    outcome_.attempts.push_back(
        {course_.directory().at(attempt.student).handle, attempt.number, attempt.arrival.origin});
  }

  // Moodle numbers the participants of each assignment anew. Those of the wrong download would contradict
  // the right one's, and every student would then be taken for somebody else of the same name.
  void forget_participant_numbers() {
    Directory directory = gradebook_.directory();
    for (const auto& [student, record] : gradebook_.records(request_.task)) {
      if (record.attempts.empty() || !in_order_of_arrival(record.attempts).empty()) continue;
      const std::vector<Identifier> ids = directory.at(student).ids;
      for (const Identifier& id : ids) {
        if (id.kind == IdKind::participant && id.task == request_.task) directory.forget(id);
      }
    }
    gradebook_.save(directory);
  }

  Gradebook& gradebook_;
  const PolicyFile& policy_;
  const WithdrawRequest& request_;
  const CourseMarks course_;
  WithdrawOutcome outcome_;
};

}  // namespace

WithdrawOutcome withdraw(Gradebook& gradebook, const PolicyFile& policy, const WithdrawRequest& request) {
  WithdrawOutcome outcome;
  const auto act = [&] { outcome = Withdrawal(gradebook, policy, request).run(); };
  request.applies ? gradebook.change(act) : gradebook.dry_run(act);
  return outcome;
}

}  // namespace warpgrade
