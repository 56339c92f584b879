#include "sandbox/supervise.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include "os/errors.hpp"
#include "os/mapping.hpp"
#include "os/stopwatch.hpp"
#include "text/strings.hpp"

namespace warpgrade {
namespace {

constexpr double seconds_between_checks = 0.05;

struct Usage {
  std::uint64_t memory_bytes = 0;
  std::uint64_t tasks = 0;
};

// The filter forbids leaving the process group, so the group is the whole sandbox.
Usage usage_of_group(pid_t group) {
  // Positions in /proc/PID/stat, counted from the field after the command's name.
  constexpr std::size_t threads_field = 17;
  constexpr std::size_t resident_pages_field = 21;
  Usage usage;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; !error && entry != end; entry.increment(error)) {
    const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (id == 0 || getpgid(id) != group) continue;
    const std::string status = read_file_if_present(entry->path() / "stat").value_or("");
    const std::vector<std::string> fields = split(trim(status.substr(status.rfind(')') + 1)), ' ');
    if (fields.size() <= resident_pages_field) continue;
    usage.tasks += std::stoull(fields[threads_field]);
    usage.memory_bytes += std::stoull(fields[resident_pages_field]) * page_size();
  }
  return usage;
}

// Every entry counts as at least a block, which bounds their number too.
bool exceeds_disk(const fs::path& folder, std::uint64_t limit) {
  std::uint64_t used = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    struct stat status {};
    if (lstat(entry->path().c_str(), &status) == 0)
      used += std::max<std::uint64_t>(4096, status.st_blocks * 512);
    if (used > limit) return true;
  }
  // A folder that cannot be measured could hide any amount.
  return error == std::errc::permission_denied || error == std::errc::filename_too_long;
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
      if (!cause_ && clock_.seconds() >= next_check_) check_limits();
    }
    const int status = kill_and_reap();
    drain(child_.standard_output, result_.standard_output, STDOUT_FILENO);
    drain(child_.standard_error, result_.standard_error, STDERR_FILENO);
    interpret(status);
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
    if (command_.echoes_output) write_exactly(echo, block.data(), kept);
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
    const Usage usage = usage_of_group(child_.id);
    if (clock_.seconds() > limits.wall_seconds) cause_ = Ending::wall_limit;
    if (usage.memory_bytes > limits.memory_bytes) cause_ = Ending::memory_limit;
    if (usage.tasks > limits.tasks) cause_ = Ending::task_limit;
    if (!command_.scratch.empty() && exceeds_disk(command_.scratch, limits.disk_bytes))
      cause_ = Ending::disk_limit;
    next_check_ = clock_.seconds() + seconds_between_checks;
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
  Stopwatch clock_;
  double next_check_ = seconds_between_checks;
  std::optional<Ending> cause_;
  bool reaped_ = false;
  ProcessResult result_;
};

}  // namespace

ProcessResult supervise(Spawned& child, const Command& command, int stop) {
  return Supervisor(child, command).run(stop);
}

}  // namespace warpgrade
