#include "system/process.hpp"

#include <sys/wait.h>

#include <thread>

#include <fmt/format.h>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/io.hpp>

#include "system/errors.hpp"
#include "system/stopwatch.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {

namespace process = boost::process;

Environment current_environment() {
  Environment environment;
  for (const auto& variable : boost::this_process::environment())
    environment[variable.get_name()] = variable.to_string();
  return environment;
}

ProcessResult run_trusted(const TrustedCommand& command) {
  process::environment environment;
  for (const auto& [name, value] : command.environment) environment[name] = value;
  // Files, unlike pipes, need no reader while it runs.
  const TempFolder streams;
  const std::string output = streams.path() / "stdout";
  const std::string errors = streams.path() / "stderr";
  try {
    process::child child(process::exe = command.program.string(), process::args = command.arguments,
                         environment, (process::std_in < process::null), (process::std_out > output),
                         (process::std_err > errors));
    // Boost's timed wait would install a handler for SIGCHLD, which every thread here would feel.
    for (const Stopwatch clock; child.running(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
      if (clock.seconds() > command.wall_seconds) return {Ending::wall_limit};  // ~child kills it
    }
    return {WIFSIGNALED(child.native_exit_code()) ? Ending::signalled : Ending::exited, child.exit_code(),
            read_file(output), read_file(errors)};
  } catch (const process::process_error& error) {
    throw GraderFault(fmt::format("cannot start {}: {}", command.program.string(), error.code().message()));
  }
}

std::string failure_text(const ProcessResult& result) {
  const std::string_view said = trim(result.standard_error);
  return said.empty() ? "it " + describe_ending(result) : std::string(said);
}

}  // namespace warpgrade
