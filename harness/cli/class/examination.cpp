#include "cli/class/examination.hpp"

#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/context.hpp"
#include "system/errors.hpp"
#include "task/load.hpp"
#include "task/secret_seed.hpp"
#include "workflows/task_upkeep.hpp"

namespace warpgrade::cli {
namespace {

// One line that is redrawn on a terminal, and a line for each submission elsewhere.
class Progress {
 public:
  Progress(std::string task, const std::vector<GradingJob>& jobs) : task_(std::move(task)) {
    for (const GradingJob& job : jobs) total_ += size_of(job);
    if (redraws_) fmt::print(stderr, "[0/{}] {}", total_, task_);
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (redraws_) std::fputs("\r\x1b[K", stderr);
  }

  void finished(const GradingJob& job) {
    constexpr std::size_t longest_name = 40;
    const std::scoped_lock lock(mutex_);
    done_ += size_of(job);
    fmt::print(stderr, "{}[{}/{}] {}: {:.{}}{}", redraws_ ? "\r\x1b[K" : "", done_, total_, task_, job.name,
               longest_name, redraws_ ? "" : "\n");
  }

 private:
  static std::size_t size_of(const GradingJob& job) { return std::max<std::size_t>(job.attempts.size(), 1); }

  std::string task_;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
  bool redraws_ = isatty(STDERR_FILENO) != 0 && environment_value("TERM") != "dumb";
  std::mutex mutex_;
};

}  // namespace

Task load_task_for_grading(const Options& options, SeedRule rule) {
  const fs::path folder = find_task_folder(options.task);
  if (rule != SeedRule::renew) {
    Gradebook gradebook(gradebook_path(options, folder), Gradebook::IfMissing::pretend);
    refuse_another_seed(gradebook, folder);
  }
  if (rule == SeedRule::keep || !read_secret_seed(folder).empty()) return load_task(folder);
  try {
    ensure_secret_seed(folder);
    if (rule == SeedRule::renew)
      notice(fmt::format("wrote a new secret seed to {}", fs::proximate(secret_seed_path(folder)).string()));
  } catch (const GraderFault& fault) {
    notice(fmt::format("hidden cases get no secret seed: {}", fault.what()));
  }
  return load_task(folder);
}

Flag new_seed_flag(bool& accepts_new_seed) {
  return {"--new-seed", &accepts_new_seed, "Accept another secret seed than the gradebook was graded with"};
}

void expect_sandbox(const Options& options) {
  if (options.no_sandbox || detect_isolation() != Isolation::none) return;
  throw GraderFault(
      "there is no sandbox here, so submissions would run with all your rights; 'warpgrade doctor' says how "
      "to get one, and --no-sandbox accepts the risk");
}

Examined examine(const Task& task, const Options& options, std::vector<fs::path> secrets,
                 const std::vector<GradingJob>& jobs, JobPorts ports) {
  expect_sandbox(options);
  std::erase(secrets, fs::path());
  const Machine machine = machine_for(task, isolation_with_notice(options), options, std::move(secrets));
  Assessor assessor(task, machine, backend_of(options));
  {
    Progress progress(task.name, jobs);
    ports.finished = [&progress, finished = ports.finished](const GradingJob& job, const Evidence& evidence) {
      finished(job, evidence);
      progress.finished(job);
    };
    const Assess assess = [&](const Sources& sources, std::optional<Evidence> earlier, unsigned threads) {
      return assessor.assess(sources, std::move(earlier), threads);
    };
    run_jobs(assess, jobs, ports, job_count(options));
  }
  if (!assessor.gpu_obstacle().empty()) notice(assessor.gpu_obstacle());
  return {assessor.gpu_obstacle().empty() ? machine.gpu.obstacle : assessor.gpu_obstacle()};
}

Examiner examiner_for(const Options& options, std::vector<fs::path> secrets) {
  return [&options, hidden = std::move(secrets)](const Task& task, const std::vector<GradingJob>& jobs,
                                                 const JobPorts& ports) {
    examine(task, options, hidden, jobs, ports);
  };
}

std::vector<Flag> examination_flags(Options& options) {
  return {backend_flag(options), jobs_flag(options), no_sandbox_flag(options)};
}

}  // namespace warpgrade::cli
