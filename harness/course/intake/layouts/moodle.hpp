// Moodle's names: NAME_PARTICIPANT_assignsubmission_PLUGIN, then the file after "/", "_/" or "_".
#pragma once

#include <optional>
#include <string>

namespace warpgrade {

struct MoodleName {
  std::string name;
  std::string participant;  // a group's id in a team assignment, and empty for the "Default group"
  std::string file;         // where it stands in the same part of the path
};

// `top` is the first part of a path in the download.
std::optional<MoodleName> moodle_name(const std::string& top);

}  // namespace warpgrade
