// Packs the running installation, for students and autograders to take along.
#pragma once

#include <string>
#include <string_view>

namespace warpgrade {

inline constexpr const char* program_archive_name = "warpgrade.tar.gz";
// The oldest release that a packaged warpgrade runs on. Gradescope and Colab use it.
inline constexpr std::string_view oldest_ubuntu = "22.04";

struct ProgramArchive {
  std::string bytes;    // relocatable, and without the bundled tasks
  std::string warning;  // why it would not start on the release that it is meant for; empty if it would
};

ProgramArchive pack_program(std::string_view ubuntu);

std::string prepare_host_script();

}  // namespace warpgrade
