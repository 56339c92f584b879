// How a command declares itself. The parser, the help and the shell's completion are all made from this.
#pragma once

#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "system/files.hpp"

namespace warpgrade::cli {

enum class Exit : std::uint8_t { done, found_fault, bad_input, could_not_judge };

struct Flag {
  std::string names;  // "-o,--output", or a bare word for a positional argument
  std::variant<bool*, unsigned*, double*, std::string*, fs::path*, std::vector<std::string>*,
               std::vector<fs::path>*>
      target;
  std::string help;
  std::string value_name;
  std::vector<std::string> choices;
  std::optional<std::pair<double, double>> range;
  bool required = false;
};

struct Subcommand {
  std::string name;
  std::string purpose;
  std::string example;  // without the program's name
  std::vector<Flag> flags;
  std::function<Exit()> action;                   // it keeps alive what the flags point to
  std::vector<std::string>* passed_on = nullptr;  // takes the words after "--"
  bool is_internal = false;  // only warpgrade's own scripts call it, so the help leaves it out
  // If set, it may take out and change the words before "--", before the flags are parsed.
  std::function<void(std::vector<std::string>&)> prepare;
};

// What several commands take. A command derives its own options from it.
struct Options {
  std::string task;
  fs::path database;
  fs::path output;
  bool json = false;
  std::string backend = "auto";
  unsigned jobs = 0;  // 0 for all cores
  bool no_sandbox = false;
};

Flag task_argument(Options& options, bool required = true);
Flag database_flag(Options& options);
Flag output_flag(Options& options);
Flag json_flag(Options& options);
Flag backend_flag(Options& options);
Flag jobs_flag(Options& options);
Flag no_sandbox_flag(Options& options);

}  // namespace warpgrade::cli
