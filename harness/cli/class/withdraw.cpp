// warpgrade withdraw: takes a download or one attempt out of the marks, or brings it back.
#include "workflows/withdraw.hpp"

#include <fmt/format.h>

#include "cli/class/commands.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "output/exports/json.hpp"
#include "output/terminal/changes.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

struct WithdrawOptions : Options {
  WithdrawRequest request;
};

void check_withdraw_flags(const WithdrawRequest& request) {
  if (!request.download.empty() && (!request.student.empty() || request.attempt > 0 || request.alone))
    throw InputError("--download is for the whole class; for one student, give the student and --attempt");
  if (request.download.empty() && (request.student.empty() || request.attempt == 0))
    throw InputError("say what to withdraw: --download PATH, or a student and --attempt N");
  if (request.applies && trim(request.why).empty()) throw InputError("--apply needs the reason: give --why");
}

std::string withdrawal_summary(const WithdrawRequest& request, const WithdrawOutcome& outcome,
                               const Palette& palette) {
  Table table({"student", ">attempt", "entry"});
  for (const WithdrawnAttempt& attempt : outcome.attempts)
    table.add({{attempt.student}, {std::to_string(attempt.number)}, {printable_line(attempt.origin)}});
  return fmt::format(
      "{}{} {}{}{}.\n\n", outcome.attempts.empty() ? "" : table.render(palette) + "\n",
      count_of(outcome.attempts.size(), "attempt"), request.applies ? "" : "would be ",
      request.restores ? "restored" : "withdrawn",
      outcome.kept > 0 ? fmt::format("; {} kept, being in another download too", outcome.kept) : "");
}

Exit run_withdraw(const WithdrawOptions& options) {
  WithdrawRequest request = options.request;
  const bool lists = request.download.empty() && request.student.empty() && request.attempt == 0 &&
                     !request.applies && !request.restores;
  if (!lists) check_withdraw_flags(request);
  OpenCourse course(options);
  const Palette palette = output_palette(options);
  if (lists) {
    const std::vector<DownloadRecord> downloads = course.gradebook.downloads(course.task);
    deliver(options, options.json ? downloads_json(downloads) : render_downloads(downloads, palette));
    return Exit::done;
  }
  request.task = course.task;
  request.who = acting_person(request.who);
  request.why = printable_line(request.why);
  const WithdrawOutcome outcome = withdraw(course.gradebook, course.policy, request);
  deliver(options, options.json ? changes_json(outcome.changes)
                                : withdrawal_summary(request, outcome, palette) +
                                      render_changes_with_count(outcome.changes, !request.applies, palette));
  return Exit::done;
}

}  // namespace

Subcommand withdraw_command() {
  const auto options = std::make_shared<WithdrawOptions>();
  WithdrawRequest& request = options->request;
  return {"withdraw",
          "Take a download or one attempt out of the marks; with a task alone, list its downloads",
          "withdraw matmul --download lab3.zip --apply --why 'it is for another task'",
          {task_argument(*options),
           {"student", &request.student, "A name or any id, or a team's name"},
           {"--attempt", &request.attempt, "The student's attempt to withdraw", "N"},
           {"--download", &request.download, "The download to withdraw, by its path or its number", "PATH"},
           {"--restore", &request.restores, "Bring back what was withdrawn"},
           {"--alone", &request.alone, "Leave the rest of the student's team as it is"},
           {"--apply", &request.applies, "Store it; without this, only show who would move"},
           {"--why", &request.why, "The reason, for each student's history", "TEXT"},
           who_flag(request.who),
           json_flag(*options),
           database_flag(*options),
           output_flag(*options)},
          [options] { return run_withdraw(*options); }};
}

}  // namespace warpgrade::cli
