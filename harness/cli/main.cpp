// The command line: parses it, runs the command, and turns errors into exit statuses.
#include <unistd.h>

#include <algorithm>
#include <clocale>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "os/errors.hpp"
#include "report/terminal.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace warpgrade::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "warpgrade " WARPGRADE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Exit status: 0 done; 1 points lost or an error found; 2 bad usage or input; 3 the grader could not "
        "judge.");
    declare_check();
    declare_run();
    declare_grade();
    declare_readers();
    add_output(add("doctor", "Try everything that grading needs on this machine", "doctor", doctor));
  }

  Exit execute(std::vector<std::string> words) {
    // What follows "--" belongs to the program that `run` starts.
    const auto divider = std::ranges::find(words, "--");
    if (!words.empty() && words.front() == "run" && divider != words.end()) {
      options_.program_arguments.assign(divider + 1, words.end());
      words.erase(divider, words.end());
    }
    require_known_command(words);
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return static_cast<Exit>(app_.exit(error));
      const auto chosen = app_.get_subcommands();
      throw InputError(fmt::format("{}; see 'warpgrade {}--help'", error.what(),
                                   chosen.empty() ? "" : chosen.front()->get_name() + " "));
    }
    if (backend_ != "auto")
      options_.backend = backend_ == "sim" ? BackendChoice::simulator : BackendChoice::gpu;
    if (command_ != nullptr) return command_(options_);
    fmt::print(stderr, "{}", app_.help());
    return Exit::bad_input;
  }

 private:
  void require_known_command(const std::vector<std::string>& words) const {
    if (words.empty() || words.front().starts_with('-') || std::ranges::count(names_, words.front()) > 0)
      return;
    throw InputError(
        fmt::format("there is no command '{}'{}", words.front(), suggest(words.front(), names_)));
  }

  CLI::App* add(const std::string& name, const std::string& purpose, const std::string& example,
                Exit (*command)(const Options&)) {
    names_.push_back(name);
    CLI::App* added = app_.add_subcommand(name, purpose)->footer("Example: warpgrade " + example);
    added->callback([this, command] { command_ = command; });
    added->add_flag("--json", options_.json, "Write JSON");
    return added;
  }

  void add_output(CLI::App* command) {
    command->add_option("-o,--output", options_.output, "Write to this file, not to standard output")
        ->type_name("PATH");
  }
  void add_database(CLI::App* command) {
    command->add_option("--db", options_.database, "The gradebook (default: gradebook.db in the course)")
        ->type_name("FILE");
  }
  CLI::Option* add_task(CLI::App* command) {
    return command->add_option("task", options_.task, "A task's name, or the path of its folder");
  }

  void add_running(CLI::App* command, const std::vector<std::string>& backends) {
    command->add_option("--backend", backend_, "auto is the simulator, then the GPU if there is one")
        ->check(CLI::IsMember(backends));
    command->add_option("-j,--jobs", options_.jobs, "Jobs at a time (default: all cores)")
        ->check(CLI::Range(1, 4096));
    command->add_flag("--no-sandbox", options_.no_sandbox, "Run the code with all your rights");
  }

  void declare_check() {
    CLI::App* command = add("check", "Judge one submission; nothing is stored", "check matmul mm.cu", check);
    add_task(command)->required();
    command->add_option("files", options_.files, "The submission's files, or its folder");
    add_running(command, {"auto", "sim", "gpu"});
    add_output(command);
  }

  void declare_run() {
    CLI::App* command = add("run", "Run a CUDA program on the simulator, with all checkers",
                            "run --profile scan.cu -- 1024", run);
    command->add_option("files", options_.files, "Its source files; its own arguments follow --")->required();
    command->add_flag("--profile", options_.profile,
                      "Print the counters of each kernel and line, and the timeline");
    command->add_option("-I", options_.include_folders, "Look for headers here")
        ->allow_extra_args(false)
        ->type_name("FOLDER");
    command->add_option("-D", options_.defines, "Define a macro")
        ->allow_extra_args(false)
        ->type_name("NAME[=VALUE]");
    command->add_option("--file", options_.data_files, "Let the program read this file")
        ->allow_extra_args(false)
        ->type_name("PATH");
    command->add_option("-o,--output", options_.output, "Keep the files that the program writes here")
        ->type_name("FOLDER");
    command->add_option("--arch", options_.architecture, "The compute capability to compile for and simulate")
        ->check(CLI::IsMember({75, 80, 86, 89, 90}));
    command
        ->add_option("--instructions", options_.instructions,
                     "Stop after this many warp instructions (default: 5e8)")
        ->check(CLI::Range(1000.0, most_instructions));
    add_running(command, {"auto", "sim"});
  }

  void declare_grade() {
    CLI::App* command = add("grade", "Grade a class into the gradebook", "grade matmul class.zip", grade);
    add_task(command)->required();
    command->add_option("path", options_.path,
                        "A folder or archive with an entry for each student (default: submissions/TASK)");
    command->add_flag("--fresh", options_.fresh,
                      "Run everything again, even what the gradebook has evidence for");
    add_running(command, {"auto", "sim", "gpu"});
    add_database(command);
    add_output(command);
  }

  void declare_readers() {
    CLI::App* shown =
        add("show", "Show a student's result and history, or a task's class", "show matmul tiled-16", show);
    add_task(shown)->required();
    shown->add_option("student", options_.student, "As the class's table names them");
    CLI::App* exported = add("export", "Write the grades of one task, or of all",
                             "export matmul --format csv -o grades.csv", export_grades);
    add_task(exported);
    exported->add_option("--format", options_.format, "csv (the default) or json");
    for (CLI::App* command : {shown, exported}) {
      add_database(command);
      add_output(command);
    }
  }

  CLI::App app_{"warpgrade grades CUDA coursework, with or without a GPU.", "warpgrade"};
  std::vector<std::string> names_;
  Options options_;
  std::string backend_ = "auto";
  Exit (*command_)(const Options&) = nullptr;
};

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
  try {
    return static_cast<int>(cli::CommandLine().execute({arguments + 1, arguments + count}));
  } catch (const InputError& error) {
    return cli::fail(cli::Exit::bad_input, error);
  } catch (const fs::filesystem_error& error) {
    return cli::fail(cli::Exit::bad_input, error);
  } catch (const std::exception& error) {
    return cli::fail(cli::Exit::could_not_judge, error);
  }
}
