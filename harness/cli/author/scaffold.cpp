// warpgrade init and new: a course, and a task in it.
#include "authoring/scaffold.hpp"

#include <fmt/format.h>

#include "cli/author/commands.hpp"
#include "cli/context.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {
namespace {

struct InitOptions : Options {
  fs::path folder = ".";
  bool bundled = false;
};

Exit init_course(const InitOptions& options) {
  const Scaffold scaffold = make_course(options.folder, options.bundled);
  const std::string folder = printable_line(fs::canonical(options.folder).string());
  std::string text =
      fmt::format("The course is in {}: {} written", folder, count_of(scaffold.written.size(), "file"));
  if (!scaffold.kept.empty()) text += fmt::format(", {} there already and kept", scaffold.kept.size());
  text += ".\n";
  if (options.bundled)
    text += fmt::format("Its tasks are {}.\n", fmt::join(task_names(options.folder), ", "));
  deliver(options, text +
                       "Keep the folder from students: it holds the solutions and secret-seed.\n"
                       "Next, in that folder: warpgrade new NAME\n");
  if (options.bundled)
    notice(
        "the solutions and hidden cases of the bundled tasks are public; change a task before you mark it");
  return Exit::done;
}

struct NewOptions : Options {
  bool whole_program = false;
  fs::path from;
  std::vector<fs::path> solution;
};

std::string bullet_list(const char* heading, const std::vector<std::string>& sentences) {
  std::string text = fmt::format("\n{}\n", heading);
  for (const std::string& sentence : sentences) text += fmt::format("  - {}\n", printable(sentence));
  return text;
}

std::string draft_from_folder(const fs::path& course, const NewOptions& options) {
  const DraftedTask drafted =
      make_task_from(course, {options.task, options.from, options.solution, options.whole_program});
  const fs::path spec = (course / "assignments" / options.task / "task.yaml").lexically_normal();
  return fmt::format("The draft is {}; {} written.\n{}{}\nThen run: warpgrade verify {}\n",
                     printable_line(spec.string()), count_of(drafted.scaffold.written.size(), "file"),
                     bullet_list("Guessed:", drafted.notes.guesses),
                     bullet_list("Left to do:", drafted.notes.to_do), options.task);
}

Exit new_task(const NewOptions& options) {
  const std::optional<fs::path> course = find_course(".");
  if (!course) throw InputError("this folder is in no course; go to one, or make one with 'warpgrade init'");
  if (!options.from.empty()) {
    deliver(options, draft_from_folder(fs::proximate(*course), options));
    return Exit::done;
  }
  if (!options.solution.empty()) throw InputError("--solution goes with --from");
  std::string text;
  for (const fs::path& path : make_task(fs::proximate(*course), options.task, options.whole_program).written)
    text += fmt::format("wrote {}\n", printable_line(fs::proximate(*course / path).string()));
  deliver(options, text + fmt::format("The task works as it is. Edit it, then run: warpgrade verify {}\n",
                                      options.task));
  return Exit::done;
}

}  // namespace

Subcommand init_command() {
  const auto options = std::make_shared<InitOptions>();
  return {"init",
          "Make a course",
          "init gpu-course --bundled",
          {{"folder", &options->folder, "Where (default: the current folder)"},
           {"--bundled", &options->bundled, "Add the bundled tasks, whose solutions are public"}},
          [options] { return init_course(*options); }};
}

Subcommand new_command() {
  const auto options = std::make_shared<NewOptions>();
  return {
      "new",
      "Make a working task to edit, or draft one from an existing assignment",
      "new transpose",
      {{.names = "name", .target = &options->task, .help = "The task's name", .required = true},
       {"--program", &options->whole_program, "Students write a whole program, not a function"},
       {"--from", &options->from, "Draft it from this assignment's files, which stay as they are", "FOLDER"},
       {"--solution", &options->solution,
        "With --from: the solution, if its name does not say so; may be repeated", "FILE"}},
      [options] { return new_task(*options); }};
}

}  // namespace warpgrade::cli
