// Staff's decisions as they are typed: on the command line, or as the rows of a CSV file.
#pragma once

#include "course/gradebook/records.hpp"

namespace warpgrade {

// One or more decisions about one student, as typed.
struct AdjustRequest {
  std::string place;  // in a file; empty on the command line
  std::string task;
  std::string student;
  std::vector<Adjustment> adjustments;  // with action, value, subject, who and why
};

// The rows of a CSV file. `usual` gives the task, who and why where a row has none. Throws InputError.
std::vector<AdjustRequest> read_requests(const fs::path& file, const std::string& task,
                                         const Adjustment& usual);

}  // namespace warpgrade
