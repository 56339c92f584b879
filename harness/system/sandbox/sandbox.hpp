// Runs a program confined and within limits. Its own failures are exceptions; the program's are an Ending.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace warpgrade {

enum class Isolation : std::uint8_t {
  bubblewrap,  // namespaces and seccomp
  landlock,    // Landlock and seccomp, where user namespaces are refused
  landlock_1,  // the same, held to what Landlock's first ABI offers
  none,        // the limits alone
};

std::string_view name_of(Isolation isolation);

// Why it does not work here, if it does not.
std::optional<std::string> obstacle_to(Isolation isolation);

// The strongest that works here, or the one that WARPGRADE_SANDBOX names. It is tried, not assumed.
Isolation detect_isolation();

struct Confinement {
  Isolation isolation = Isolation::bubblewrap;
  // Never visible, even where they lie inside a system folder.
  std::vector<fs::path> secrets;
};

struct SandboxLimits {
  double wall_seconds = 60;
  double idle_seconds = 0;    // on end in which all of it sleeps; any time if 0
  unsigned cpu_seconds = 60;  // for each process
  std::uint64_t memory_bytes = 2ULL << 30;
  unsigned tasks = 64;  // processes and threads
  std::uint64_t output_bytes = 1 << 20;
  std::uint64_t disk_bytes = 64 << 20;
  std::uint64_t shared_bytes = 0;    // in each shared file, mapped or not; any amount if 0
  std::uint64_t reserved_bytes = 0;  // that it may map beside its memory, and leave untouched
};

struct Command {
  std::vector<std::string> arguments;    // the first is the program's absolute path
  std::vector<std::string> environment;  // NAME=value; nothing is inherited
  // Besides these it sees the system's programs and libraries and warpgrade's helpers, at their usual paths.
  std::vector<fs::path> readable;
  fs::path scratch;  // the working folder, and the only writable one; none if empty
  bool uses_gpu = false;
  bool starts_processes = false;
  // Inherited under the same numbers. The sandbox closes this process's copies once it has started.
  std::vector<Descriptor> handed_over;
  // The same, but they stay open here.
  std::vector<int> shared;
  int standard_input = -1;  // empty if negative
  // If set, the supervising thread hands it the output as it comes, with the descriptor that it was meant
  // for.
  std::function<void(int, std::string_view)> echo;
  SandboxLimits limits;
  // Changing a file's mode or times is always refused. With this it seems to succeed, as build tools expect.
  bool ignores_file_modes = false;
};

enum class Ending : std::uint8_t {
  exited,
  signalled,
  cpu_limit,
  wall_limit,
  idle_limit,
  memory_limit,
  task_limit,
  output_limit,
  disk_limit,
  stopped
};

struct ProcessResult {
  Ending ending = Ending::exited;
  int code = 0;  // the exit status or the signal
  std::string standard_output;
  std::string standard_error;
  std::string allowed;  // the amount, such as "64 MB", if a limit on one has ended it

  bool succeeded() const { return ending == Ending::exited && code == 0; }
  // By Ctrl-C, a shutdown, a scheduler or a kernel that is short of memory: not for anything that it did.
  bool was_interrupted() const;
};

// "exited with status 1", "was killed by signal 11 (Segmentation fault)".
std::string describe_ending(const ProcessResult& result);

// A running sandbox, supervised by a thread of its own. Nothing in it outlives this object.
class Sandbox {
 public:
  Sandbox(const Confinement& confinement, Command command);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  void stop();
  bool ends_within(double seconds) const;
  ProcessResult wait();

 private:
  Pipe stop_signal_;
  std::future<ProcessResult> result_;
};

inline ProcessResult run_sandboxed(const Confinement& confinement, Command command) {
  return Sandbox(confinement, std::move(command)).wait();
}

}  // namespace warpgrade
