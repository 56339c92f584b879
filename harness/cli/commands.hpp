// The commands. Each takes the parsed command line and returns the exit status.
#pragma once

#include "assess/assessor.hpp"

namespace warpgrade::cli {

enum class Exit : std::uint8_t { done, found_fault, bad_input, could_not_judge };

struct Options {
  std::string task;
  std::string student;
  std::vector<fs::path> files;
  fs::path path;
  fs::path database;
  fs::path output;
  bool json = false;
  BackendChoice backend = BackendChoice::automatic;
  unsigned jobs = 0;  // 0 for all cores
  bool no_sandbox = false;
  bool fresh = false;
  std::string format;

  // For `run`.
  std::vector<std::string> program_arguments;
  std::vector<fs::path> include_folders;
  std::vector<std::string> defines;
  std::vector<fs::path> data_files;
  bool profile = false;
  unsigned architecture = default_architecture;
  double instructions = 5e8;
};

Exit check(const Options& options);
Exit run(const Options& options);
Exit grade(const Options& given);
Exit show(const Options& options);
Exit export_grades(const Options& options);
Exit doctor(const Options& options);

}  // namespace warpgrade::cli
