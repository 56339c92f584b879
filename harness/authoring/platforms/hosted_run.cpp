#include "authoring/platforms/hosted_run.hpp"

#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "authoring/kit_submission.hpp"
#include "course/intake/entries.hpp"
#include "judge/scoring/grade.hpp"
#include "output/terminal/results.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"

namespace warpgrade {
namespace {

Sources read_upload(const Task& task, const fs::path& upload) {
  if (fs::equivalent(upload, task.folder)) return work_in_kit(task).sources;
  // Not every platform unpacks an archive.
  std::error_code not_a_folder;
  const std::vector<fs::path> entries(fs::directory_iterator(upload, not_a_folder), {});
  const bool is_archive = entries.size() == 1 && archive_stem(entries.front().string());
  return work_in_upload(task, {is_archive ? entries.front() : upload}).sources;
}

// A container may offer no sandbox. Then only file modes keep the hidden cases and the results from the
// submission, so it must not run as root; and as the same user it must not get at this process's memory.
void give_up_root(const Task& task) {
  constexpr uid_t nobody = 65534;
  fs::permissions(task.folder, fs::perms::owner_all);
  if (setgroups(0, nullptr) != 0 || setgid(nobody) != 0 || setuid(nobody) != 0 ||
      prctl(PR_SET_DUMPABLE, 0) != 0)
    throw system_fault("give up root");
}

HostedRun grade_sources(const HostedGrader& platform, const Task& task, const Sources& sources) {
  const bool has_secrets = platform.readers == Readers::staff;
  const bool is_root = geteuid() == 0;
  if (has_secrets && is_root) give_up_root(task);
  const TempFolder home;
  for (const char* name : {"HOME", "XDG_CACHE_HOME"}) setenv(name, home.path().c_str(), 1);
  const Isolation isolation = detect_isolation();
  if (has_secrets && isolation == Isolation::none && !is_root)
    throw GraderFault("without a sandbox only root can keep the hidden cases from the submission");
  const Machine machine = inspect_machine(isolation, {task.folder}, false);
  Assessor assessor(task, machine, BackendChoice::simulator);
  // One case at a time, as the container's memory is small whatever cores it shows.
  const Result result = grade(task, assessor.assess(sources, std::nullopt, 1));
  const auto fault = std::ranges::find(result.findings, FindingKind::grader_fault, &Finding::kind);
  if (fault != result.findings.end()) throw GraderFault(fault->message);
  return {platform.graded(hosted_result(task, result, sources)),
          platform.has_staff_log ? fmt::format("sandbox: {}\nFor staff, the result with hidden cases:\n\n{}",
                                               name_of(isolation), render_result(result, sources, {}))
                                 : ""};
}

}  // namespace

HostedRun grade_hosted(const HostedGrader& platform, const Task& task, const fs::path& upload) {
  if (!task.kit)
    throw InputError(fmt::format("this takes the task folder that 'kit --{}' has made", platform.name));
  if (!fs::exists(upload)) throw InputError(fmt::format("there is no folder {}", upload.string()));
  Sources sources;
  try {
    sources = read_upload(task, upload);
  } catch (const InputError& error) {
    return {platform.empty_upload(
        task, fmt::format("Nothing was graded: {}. Upload your .cu file again.", printable(error.what())))};
  }
  try {
    return grade_sources(platform, task, sources);
  } catch (const std::runtime_error& error) {
    if (platform.grader_failed == nullptr) throw;
    return {platform.grader_failed(
        task, fmt::format("The grader failed, so this submission has no score yet. Tell staff: {}",
                          printable(error.what())))};
  }
}

}  // namespace warpgrade
