// The files that the program of `warpgrade run` reads and writes.
#pragma once

#include "system/sandbox/sandbox.hpp"
#include "task/task.hpp"

namespace warpgrade::cli {

// The program sees the files that its arguments and `data` name: a copy if it lies below this folder, else
// the file itself, read-only. Sets the driver's arguments.
void give_files(const std::vector<std::string>& arguments, const std::vector<fs::path>& data,
                Command& driver);

// Says which files below this folder the sources name in quotes, and the program could not see.
void mention_files_not_given(const Sources& sources, const fs::path& scratch);

// Copies what the program has written or changed to `destination` or, without one, says that it is lost.
void keep_written_files(const fs::path& scratch, const fs::path& origin, const fs::path& destination);

}  // namespace warpgrade::cli
