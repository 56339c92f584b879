// Reads the course's own files, which a spec names under `support`, and tells what kind of file a name is.
#pragma once

#include "task/spec_reader.hpp"
#include "task/task.hpp"

namespace warpgrade {

// Whether a file of this name is compiled, rather than only included: "a.cu", "A.CU", "a.cu.txt", "a.cpp".
bool is_compiled_file(std::string_view name);
bool is_header_file(std::string_view name);
inline bool is_source_file(std::string_view name) {
  return is_compiled_file(name) || is_header_file(name);
}
// A Makefile, a CMake file or a shell script.
bool is_build_script(std::string_view name);

// The files in and below a folder, by their names within it. Hidden files, executables and CMake's build
// folders are left out, and so is whatever `leaves_out` accepts by its path. Throws InputError if there is
// too much.
Sources read_file_tree(const fs::path& folder, const std::function<bool(const fs::path&)>& leaves_out = {});

// The PATH of "file(PATH)". Nothing for any other text.
std::optional<std::string> path_in_file_call(std::string_view text);

// Fills `support` and `checker`. It needs `submit` and the reference, whose places in the course's folders it
// settles. What only staff may see is never taken, even from a folder that holds it.
void read_course_files(const SpecValue& spec, Task& task);

}  // namespace warpgrade
