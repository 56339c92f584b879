// What warpgrade tells the compilers that it puts on a course's PATH, and what they record in return.
#pragma once

#include <string>
#include <vector>

#include "system/files.hpp"

namespace warpgrade {

struct ToolSettings {
  std::string nvcc;
  std::string host_compiler;
  std::string include_folder;      // the toolkit's
  std::string library_folder;      // the toolkit's
  std::string wrappers;            // the folder that is first on PATH
  std::string project;             // the top of the files that are built
  std::string precompiled;         // the records and objects of the course's own sources; read-only
  std::string records;             // where new ones go
  std::vector<std::string> flags;  // for nvcc; those for the host compiler are the values of -Xcompiler
  std::vector<std::string> link_flags;
  std::vector<std::string> architecture_flags;
  unsigned architecture = 0;
  bool accepts_legacy = true;
};

// One compiled source. It is stored as KEY.json beside KEY.o, where the key stands for the command line.
struct CompileRecord {
  std::string project;
  std::vector<std::string> inputs;  // the project's files that went into it
  std::vector<std::string> undefined;
  std::vector<std::size_t> shims;  // positions in all_shims()
  std::string log;
};

// The file among the records that has a line for each program that was linked.
inline constexpr const char* linked_programs_file = "programs";

std::string encode(const ToolSettings& settings);
std::string encode(const CompileRecord& record);
// These return false if the text is damaged.
bool decode(std::string_view text, ToolSettings& settings);
bool decode(std::string_view text, CompileRecord& record);

}  // namespace warpgrade
