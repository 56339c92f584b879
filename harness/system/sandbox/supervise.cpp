#include "system/sandbox/supervise.hpp"

#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/sandbox/rlimits.hpp"
#include "system/sandbox/usage.hpp"
#include "system/stopwatch.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr double seconds_between_checks = 0.05;

std::string allowance_at(Ending ending, const SandboxLimits& limits) {
  const auto megabytes = [](std::uint64_t bytes) {
    return short_number(static_cast<double>(bytes) / (1 << 20)) + " MB";
  };
  switch (ending) {
    case Ending::memory_limit: return megabytes(limits.memory_bytes);
    case Ending::task_limit: return std::to_string(limits.tasks);
    case Ending::output_limit: return megabytes(limits.output_bytes);
    case Ending::disk_limit: return megabytes(limits.disk_bytes);
    default: return "";
  }
}

class Supervisor {
 public:
  Supervisor(Spawned& child, const Command& command) : child_(child), command_(command) {}
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor() {
    if (!reaped_) kill_and_reap();
  }

  ProcessResult run(int stop) {
    // Without pidfds the loop notices the end at its next check instead.
    const Descriptor exit_notice(static_cast<int>(syscall(SYS_pidfd_open, child_.id, 0)));
    while (!cause_ && !has_exited()) {
      std::array<pollfd, 4> watched = {{{child_.standard_output.get(), POLLIN, 0},
                                        {child_.standard_error.get(), POLLIN, 0},
                                        {stop, POLLIN, 0},
                                        {exit_notice.get(), POLLIN, 0}}};
      poll(watched.data(), watched.size(), static_cast<int>(seconds_between_checks * 1000));
      if (watched[0].revents != 0) collect(child_.standard_output, result_.standard_output, STDOUT_FILENO);
      if (watched[1].revents != 0) collect(child_.standard_error, result_.standard_error, STDERR_FILENO);
      if (watched[2].revents != 0) cause_ = Ending::stopped;
      if (!cause_ && since_check_.seconds() >= seconds_between_checks) check_limits();
    }
    const int status = kill_and_reap();
    drain(child_.standard_output, result_.standard_output, STDOUT_FILENO);
    drain(child_.standard_error, result_.standard_error, STDERR_FILENO);
    // A program that ends between two checks must not escape them.
    check_disk();
    interpret(status);
    result_.allowed = allowance_at(result_.ending, command_.limits);
    if (!result_.succeeded() && result_.ending != Ending::stopped) require_full_limits(command_.limits);
    return std::move(result_);
  }

 private:
  // Leaves the child unreaped, so that its group's id cannot be reused before the kill.
  bool has_exited() const {
    siginfo_t info{};
    return waitid(P_PID, child_.id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  int kill_and_reap() {
    kill(-child_.id, SIGKILL);
    int status = 0;
    while (waitpid(child_.id, &status, 0) < 0 && errno == EINTR) continue;
    reaped_ = true;
    return status;
  }

  void collect(Descriptor& stream, std::string& text, int echo) {
    std::array<char, 65536> block;
    const ssize_t count = read(stream.get(), block.data(), block.size());
    if (count < 0 && errno == EINTR) return;
    if (count <= 0) return stream.close();
    const std::size_t room =
        command_.limits.output_bytes - result_.standard_output.size() - result_.standard_error.size();
    const std::size_t kept = std::min<std::size_t>(count, room);
    text.append(block.data(), kept);
    if (command_.echo) command_.echo(echo, {block.data(), kept});
    if (kept < static_cast<std::size_t>(count)) {
      cause_ = Ending::output_limit;
      stream.close();
    }
  }

  void drain(Descriptor& stream, std::string& text, int echo) {
    while (stream && wait_readable(stream.get(), 0)) collect(stream, text, echo);
  }

  void check_limits() {
    const SandboxLimits& limits = command_.limits;
    // Time in which this process did not run, as after Ctrl-Z, is not held against the program.
    const double passed = std::min(std::exchange(since_check_, {}).seconds(), 1.0);
    // Looking through all of a machine's processes costs far more than measuring the few that are known.
    constexpr unsigned checks_between_searches = 5;
    if (checks_++ % checks_between_searches == 0) members_ = members_of_group(child_.id);
    const Usage usage = usage_of_members(members_, child_.id);
    const bool has_worked = std::exchange(processor_seconds_, usage.total_seconds) != usage.total_seconds;
    wall_seconds_ += passed;
    idle_seconds_ = usage.asleep && !has_worked ? idle_seconds_ + passed : 0;
    if (wall_seconds_ > limits.wall_seconds) cause_ = Ending::wall_limit;
    if (limits.idle_seconds > 0 && idle_seconds_ > limits.idle_seconds) cause_ = Ending::idle_limit;
    // It has had a second to act on the kernel's signal.
    if (usage.busiest_seconds > limits.cpu_seconds + 1.0) cause_ = Ending::cpu_limit;
    if (usage.memory_bytes > limits.memory_bytes) cause_ = Ending::memory_limit;
    const auto is_overfull = [&](int file) { return file_usage(file) > limits.shared_bytes; };
    if (limits.shared_bytes > 0 && std::ranges::any_of(command_.shared, is_overfull))
      cause_ = Ending::memory_limit;
    if (usage.tasks > limits.tasks) cause_ = Ending::task_limit;
    check_disk();
  }

  void check_disk() {
    if (command_.scratch.empty()) return;
    const std::uint64_t limit = command_.limits.disk_bytes;
    // In this order, what the program writes meanwhile is never taken for another's.
    const std::uint64_t free = free_disk_bytes(command_.scratch);
    const std::uint64_t used = disk_usage(command_.scratch, limit);
    constexpr std::uint64_t next_to_nothing = 1 << 20;
    if (used > limit) {
      cause_ = Ending::disk_limit;
    } else if (free < next_to_nothing || free + used < std::min(limit, least_disk_bytes)) {
      throw GraderFault(
          fmt::format("the disk that holds {} is full; make room, or set TMPDIR to another disk",
                      command_.scratch.parent_path().string()));
    }
  }

  void interpret(int status) {
    result_.ending = WIFSIGNALED(status) ? Ending::signalled : Ending::exited;
    result_.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    const bool wrapped = child_.isolation == Isolation::bubblewrap && result_.ending == Ending::exited;
    constexpr int signal_base = 128;  // bubblewrap passes a signal on as a shell does
    if (wrapped && result_.code > signal_base && result_.code <= signal_base + SIGSYS) {
      result_.ending = Ending::signalled;
      result_.code -= signal_base;
    }
    if (wrapped && result_.code == 1 && result_.standard_error.starts_with("bwrap: ")) {
      throw GraderFault("the sandbox did not start: " +
                        std::string(trim(result_.standard_error.substr(0, 500))));
    }
    if (result_.ending == Ending::signalled && result_.code == SIGXCPU) result_.ending = Ending::cpu_limit;
    if (result_.ending == Ending::signalled && result_.code == SIGXFSZ) result_.ending = Ending::disk_limit;
    if (cause_) result_.ending = *cause_;
  }

  Spawned& child_;
  const Command& command_;
  Stopwatch since_check_;
  unsigned checks_ = 0;
  std::vector<pid_t> members_;
  double wall_seconds_ = 0;
  double idle_seconds_ = 0;
  double processor_seconds_ = 0;
  std::optional<Ending> cause_;
  bool reaped_ = false;
  ProcessResult result_;
};

}  // namespace

ProcessResult supervise(Spawned& child, const Command& command, int stop) {
  return Supervisor(child, command).run(stop);
}

}  // namespace warpgrade
