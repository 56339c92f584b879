// The command line: parses it, runs the command, and turns errors into exit statuses.
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <csignal>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "output/terminal/terminal.hpp"
#include "system/cache.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade::cli {
namespace {

void declare_flag(CLI::App& command, const Flag& flag) {
  const auto declare = [&]<typename T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) return command.add_flag(flag.names, *target, flag.help);
    return command.add_option(flag.names, *target, flag.help);
  };
  CLI::Option* option = std::visit(declare, flag.target)->required(flag.required);
  // A flag that may be repeated takes one value each time, and leaves the next word to the arguments.
  if (flag.names.starts_with('-')) option->allow_extra_args(false);
  if (!flag.value_name.empty()) option->type_name(flag.value_name);
  if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
  if (flag.range) option->check(CLI::Range(flag.range->first, flag.range->second).description(""));
}

const Subcommand* command_named(const std::vector<Subcommand>& commands,
                                const std::vector<std::string>& words) {
  if (words.empty() || words.front().starts_with('-')) return nullptr;
  std::vector<std::string> names;
  for (const Subcommand& command : commands) {
    if (command.name == words.front()) return &command;
    if (!command.is_internal) names.push_back(command.name);
  }
  throw InputError(fmt::format("there is no command '{}'{}", words.front(), suggest(words.front(), names)));
}

std::uint64_t cache_limit() {
  const std::string given = environment_value("WARPGRADE_CACHE_SIZE");
  if (given.empty()) return default_cache_bytes;
  try {
    std::string bytes = given;
    if (CLI::AsSizeValue(true)(bytes).empty() && !contains(given, "-")) return std::stoull(bytes);
  } catch (const CLI::Error&) {
    // Its message lists every unit up to exbibytes.
  }
  throw InputError(fmt::format(
      "WARPGRADE_CACHE_SIZE is '{}'; give a whole number and a unit, such as 500M or 5G, or 0 for no limit",
      given));
}

Exit run_command_and_trim_cache(const Subcommand& command) {
  const std::uint64_t limit = cache_limit();
  const Exit status = command.action();
  std::fflush(stdout);
  release_cache(limit);
  return status;
}

Exit execute(std::vector<std::string> words) {
  const std::vector<Subcommand> commands = all_commands();
  if (!words.empty() && words.front() == "--complete") {
    for (const std::string& candidate : completions(commands, {words.begin() + 1, words.end()}))
      fmt::print("{}\n", printable_line(candidate));
    return Exit::done;
  }
  CLI::App app("warpgrade grades CUDA coursework, with or without a GPU.", "warpgrade");
  app.set_version_flag("--version", "warpgrade " WARPGRADE_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Exit status: 0 done; 1 points lost or an error found; 2 bad usage or input; 3 the grader could not "
      "judge.");
  for (const Subcommand& command : commands) {
    CLI::App* declared = app.add_subcommand(command.name, command.purpose);
    if (command.is_internal) declared->group("");
    declared->footer("Example: warpgrade " + command.example);
    for (const Flag& flag : command.flags) declare_flag(*declared, flag);
  }

  const Subcommand* chosen = command_named(commands, words);
  const auto divider = std::ranges::find(words, "--");
  if (chosen != nullptr && chosen->passed_on != nullptr && divider != words.end()) {
    chosen->passed_on->assign(divider + 1, words.end());
    words.erase(divider, words.end());
  }
  if (chosen != nullptr && chosen->prepare) chosen->prepare(words);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return static_cast<Exit>(app.exit(error));
    throw InputError(fmt::format("{}; see 'warpgrade {}--help'", error.what(),
                                 chosen == nullptr ? "" : chosen->name + " "));
  }
  if (chosen != nullptr) return run_command_and_trim_cache(*chosen);
  fmt::print(stderr, "{}", app.help());
  return Exit::bad_input;
}

int fail(Exit status, const std::exception& error) {
  std::fprintf(stderr, "%s %s\n", Palette::for_descriptor(STDERR_FILENO).paint(Tone::bad, "error:").c_str(),
               printable(error.what()).c_str());
  return static_cast<int>(status);
}

}  // namespace
}  // namespace warpgrade::cli

int main(int count, char** arguments) {
  using namespace warpgrade;
  std::setlocale(LC_CTYPE, "C.UTF-8");  // libarchive converts names to the locale's encoding
  std::signal(SIGXFSZ, SIG_IGN);        // a write past `ulimit -f` then fails with an error that can be told
  try {
    return static_cast<int>(cli::execute({arguments + 1, arguments + count}));
  } catch (const InputError& error) {
    return cli::fail(cli::Exit::bad_input, error);
  } catch (const fs::filesystem_error& error) {
    return cli::fail(cli::Exit::bad_input, error);
  } catch (const std::exception& error) {
    return cli::fail(cli::Exit::could_not_judge, error);
  }
}
