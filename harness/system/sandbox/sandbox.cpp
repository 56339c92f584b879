#include "system/sandbox/sandbox.hpp"

#include <csignal>
#include <cstring>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/sandbox/spawn.hpp"
#include "system/sandbox/supervise.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

std::string_view name_of(Isolation isolation) {
  switch (isolation) {
    case Isolation::bubblewrap: return "bubblewrap";
    case Isolation::landlock: return "landlock";
    case Isolation::landlock_1: return "landlock-1";
    case Isolation::none: break;
  }
  return "none";
}

std::optional<std::string> obstacle_to(Isolation isolation) {
  try {
    const ProcessResult trial = run_sandboxed({isolation, {}}, {.arguments = {"/bin/true"}});
    if (trial.succeeded()) return std::nullopt;
    return "a trial " + describe_ending(trial);
  } catch (const GraderFault& fault) {
    return fault.what();
  }
}

Isolation detect_isolation() {
  const std::string wanted = environment_value("WARPGRADE_SANDBOX");
  if (wanted == "none") return Isolation::none;
  for (const Isolation isolation : {Isolation::bubblewrap, Isolation::landlock, Isolation::landlock_1}) {
    if (!wanted.empty() && wanted != name_of(isolation)) continue;
    const auto obstacle = obstacle_to(isolation);
    if (!obstacle) return isolation;
    if (!wanted.empty())
      throw GraderFault(
          fmt::format("WARPGRADE_SANDBOX asks for {}, which does not work here: {}", wanted, *obstacle));
  }
  if (wanted.empty()) return Isolation::none;
  throw InputError(fmt::format("WARPGRADE_SANDBOX is '{}'{}", wanted,
                               suggest(wanted, {"bubblewrap", "landlock", "landlock-1", "none"})));
}

bool ProcessResult::was_interrupted() const {
  return ending == Ending::signalled &&
         (code == SIGINT || code == SIGQUIT || code == SIGHUP || code == SIGTERM || code == SIGKILL);
}

std::string describe_ending(const ProcessResult& result) {
  const std::string allowed =
      result.allowed.empty() ? "allowed" : fmt::format("the {} allowed", result.allowed);
  switch (result.ending) {
    case Ending::exited: return fmt::format("exited with status {}", result.code);
    case Ending::signalled:
      return fmt::format("was killed by signal {} ({})", result.code, strsignal(result.code));
    case Ending::cpu_limit: return "used up its processor time";
    case Ending::wall_limit: return "did not end in time";
    case Ending::idle_limit: return "waited for something that never came";
    case Ending::memory_limit: return "used more memory than " + allowed;
    case Ending::task_limit: return "started more threads or processes than " + allowed;
    case Ending::output_limit: return "printed more than " + allowed;
    case Ending::disk_limit: return "wrote more to disk than " + allowed;
    case Ending::stopped: break;
  }
  return "was stopped";
}

Sandbox::Sandbox(const Confinement& confinement, Command command) : stop_signal_(make_pipe()) {
  // The kernel kills the child when the thread that started it ends, so the supervising thread starts it.
  result_ = std::async(std::launch::async, [confinement, stop = stop_signal_.read_end.get(),
                                            given = std::move(command)]() mutable {
    Command own = std::move(given);
    Spawned child = spawn(confinement, own);
    own.handed_over.clear();
    return supervise(child, own, stop);
  });
}

Sandbox::~Sandbox() {
  stop();
  if (result_.valid()) result_.wait();
}

void Sandbox::stop() {
  // Closing the pipe would not do: another thread's child may hold a copy of it until it has called exec.
  write_exactly(stop_signal_.write_end.get(), "x", 1);
}

bool Sandbox::ends_within(double seconds) const {
  return result_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
}

ProcessResult Sandbox::wait() {
  return result_.get();
}

}  // namespace warpgrade
