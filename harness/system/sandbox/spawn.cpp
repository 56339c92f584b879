#include "system/sandbox/spawn.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/posix.hpp>

#include "system/errors.hpp"
#include "system/sandbox/filter.hpp"
#include "system/sandbox/rlimits.hpp"
#include "system/sandbox/view.hpp"

namespace warpgrade {
namespace {

// All that the child does between vfork and exec. It is prepared beforehand, because the child runs in this
// process's memory and may not allocate.
struct ChildSetup {
  const Command* command = nullptr;
  std::array<int, 3> standard_streams{};
  std::vector<int> inherited;
  std::vector<char*> environment;
  std::array<int, 2> lifeline{};
  int landlock = -1;
  std::uint64_t landlock_rights = 0;
  std::vector<sock_filter> filter;

  // Returns the step that failed, or null.
  const char* apply() {
    if (setsid() < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0) return "detach the sandbox";
    tie_lifeline();
    reset_signals();
    if (!arrange_descriptors()) return "pass descriptors to the sandbox";
    if (chdir(command->scratch.empty() ? "/" : command->scratch.c_str()) != 0)
      return "enter the scratch folder";
    set_limits();
    if (landlock >= 0 && !confine()) return "apply Landlock and seccomp";
    return nullptr;
  }

  // The death signal above reaches one process, which can decline it. Whichever end of this pipe closes first
  // makes the other signal its owner, and neither end is in the sandbox's reach.
  void tie_lifeline() const {
    for (const int end : lifeline) {
      fcntl(end, F_SETOWN, -getpid());
      fcntl(end, F_SETSIG, SIGKILL);
      fcntl(end, F_SETFL, O_ASYNC);
    }
  }

  // What is ignored or blocked here would stay so after exec.
  static void reset_signals() {
    for (int number = 1; number <= SIGSYS; ++number) std::signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
  }

  bool arrange_descriptors() const {
    for (int stream = 0; stream < 3; ++stream) {
      if (dup2(standard_streams[stream], stream) < 0) return false;
    }
    constexpr unsigned close_on_exec = 1U << 2;
    if (syscall(SYS_close_range, 3U, ~0U, close_on_exec) != 0) {
      constexpr int most_descriptors = 4096;
      for (int descriptor = 3; descriptor < most_descriptors; ++descriptor)
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
    return std::ranges::all_of(inherited, [](int descriptor) { return fcntl(descriptor, F_SETFD, 0) == 0; });
  }

  void set_limits() const {
    apply_rlimits(command->limits);
    // If the machine runs out of memory after all, the sandbox goes before the grader does.
    const Descriptor score(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC));
    if (score) write_exactly(score.get(), "1000", 4);
  }

  bool confine() {
    for (sock_filter& instruction : filter) {
      if (instruction.k == own_process_placeholder) instruction.k = getpid();
    }
    if (command->uses_gpu) allow_own_threads(landlock, landlock_rights);
    const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> no_capabilities{};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_capset, &header, no_capabilities.data()) == 0 &&
           syscall(SYS_landlock_restrict_self, landlock, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
  }
};

pid_t start_child(const std::vector<std::string>& arguments, ChildSetup& setup) {
  namespace process = boost::process;
  // Boost's own list takes the first letter of every argument, which an empty one lacks.
  std::vector<std::string> words = arguments;
  std::vector<char*> command_line(words.size() + 1);
  for (std::size_t word = 0; word < words.size(); ++word) command_line[word] = words[word].data();
  const auto prepare = [&](auto& executor) {
    executor.cmd_line = command_line.data();
    executor.env = setup.environment.data();
    if (const char* failed_step = setup.apply()) {
      executor.set_error(std::error_code(errno, std::generic_category()), failed_step);
      _exit(EXIT_FAILURE);
    }
  };
  try {
    // A fork would copy the page tables of a large process, and stall its other threads meanwhile.
    process::child child(process::exe = arguments.front(), process::posix::use_vfork,
                         process::extend::on_exec_setup = prepare);
    const pid_t id = child.id();
    child.detach();
    return id;
  } catch (const process::process_error& error) {
    throw GraderFault("cannot start " + arguments.front() + ": " + error.what());
  }
}

}  // namespace

Spawned spawn(const Confinement& confinement, const Command& command) {
  Pipe output = make_pipe();
  Pipe errors = make_pipe();
  const Descriptor no_input(open("/dev/null", O_RDONLY | O_CLOEXEC));
  Pipe lifeline = make_pipe();
  ChildSetup setup{.command = &command, .inherited = command.shared};
  setup.lifeline = {lifeline.read_end.get(), lifeline.write_end.get()};
  setup.standard_streams = {command.standard_input >= 0 ? command.standard_input : no_input.get(),
                            output.write_end.get(), errors.write_end.get()};
  for (const Descriptor& descriptor : command.handed_over) setup.inherited.push_back(descriptor.get());

  std::vector<std::string> environment = command.environment;
  environment.insert(environment.end(), {"LC_ALL=C", "TMPDIR=" + command.scratch.string()});
  for (std::string& variable : environment) setup.environment.push_back(variable.data());
  setup.environment.push_back(nullptr);

  std::vector<std::string> arguments;
  Descriptor policy;
  if (confinement.isolation == Isolation::bubblewrap) {
    const std::vector<sock_filter> filter = build_filter(confinement.isolation, command);
    policy =
        make_memory_file({reinterpret_cast<const char*>(filter.data()), filter.size() * sizeof(sock_filter)});
    setup.inherited.push_back(policy.get());
    arguments = bubblewrap_arguments(view_for(confinement, command), policy.get());
  } else if (confinement.isolation != Isolation::none) {
    setup.landlock_rights = landlock_rights(confinement.isolation);
    policy = landlock_ruleset(view_for(confinement, command), setup.landlock_rights);
    setup.landlock = policy.get();
    setup.filter = build_filter(confinement.isolation, command);
  }
  arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
  return {start_child(arguments, setup), confinement.isolation, std::move(output.read_end),
          std::move(errors.read_end), std::move(lifeline)};
}

}  // namespace warpgrade
