#include "cli/doctor/sandbox_checks.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

std::atomic<bool> probe_has_signalled = false;

struct LimitCheck {
  const char* name;
  const char* script;
  Ending ending;
  SandboxLimits limits;
};

}  // namespace

EscapeTargets::EscapeTargets() : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  write_file(file(), "int secret;\n");
  std::signal(SIGURG, [](int) { probe_has_signalled = true; });
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  // Where not even the doctor has a network, the port stays 0, which nothing can connect to.
  if (bind(listener_.get(), generic, size) == 0 && listen(listener_.get(), SOMAXCONN) == 0 &&
      getsockname(listener_.get(), generic, &size) == 0)
    port_ = ntohs(address.sin_port);
}

std::vector<std::string> EscapeTargets::probe_arguments() const {
  return {file(), std::to_string(port_), std::to_string(getpid())};
}

std::set<std::string> EscapeTargets::escapes_of(const ProcessResult& probe) const {
  const std::vector<std::string> lines = split(probe.standard_output, '\n');
  std::set<std::string> escapes(lines.begin(), lines.end());
  escapes.erase("kernel");
  if (probe_has_signalled.exchange(false)) escapes.insert("signal another process");
  return escapes;
}

bool EscapeTargets::compiler_can_read(const Machine& machine) const {
  const Toolkit& toolkit = machine.toolkit;
  const TempFolder scratch;
  return run_sandboxed(
             machine.confinement,
             toolkit_command(toolkit, {toolkit.host_compiler, "-E", "-x", "c++", file()}, scratch.path()))
      .succeeded();
}

std::vector<std::string> check_limits(const Confinement& confinement) {
  const std::vector<LimitCheck> checks = {
      {"time", "sleep 30", Ending::wall_limit, {.wall_seconds = 0.1}},
      {"memory", "tail /dev/zero", Ending::memory_limit, {.memory_bytes = 32 << 20}},
      {"processes", "for i in 1 2 3 4 5 6 7 8 9; do sleep 30 & done; wait", Ending::task_limit, {.tasks = 6}},
      {"output", "yes", Ending::output_limit, {.output_bytes = 1000}},
      {"disk",
       "for i in 1 2 3; do head -c 500000 /dev/urandom > $i; done; sleep 30",
       Ending::disk_limit,
       {.disk_bytes = 1 << 20}},
  };
  std::vector<std::string> names;
  for (const LimitCheck& check : checks) {
    const TempFolder scratch;
    const ProcessResult result = run_sandboxed(confinement, {.arguments = {"/bin/sh", "-c", check.script},
                                                             .environment = {"PATH=/usr/bin:/bin"},
                                                             .scratch = scratch.path(),
                                                             .starts_processes = true,
                                                             .limits = check.limits});
    if (result.ending != check.ending)
      throw GraderFault(
          fmt::format("a program past the limit on {} {}", check.name, describe_ending(result)));
    names.emplace_back(check.name);
  }
  return names;
}

}  // namespace warpgrade::cli
