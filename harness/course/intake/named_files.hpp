// Gathers one submission from files named on the command line, with the headers that they include.
// The compiler sees nothing but what is gathered here.
#pragma once

#include "task/task.hpp"

namespace warpgrade {

struct NamedFiles {
  Sources sources;
  Sources headers;  // those found through include folders
};

enum class IncludeReach : std::uint8_t {
  own_folder,  // headers in and below the files' folder: a submission must not reach a reference or a
               // classmate
  anywhere,
};

// A path may also be a folder or an archive. Throws InputError.
NamedFiles read_named_files(const std::vector<fs::path>& paths, IncludeReach reach,
                            const std::vector<fs::path>& include_folders = {});

}  // namespace warpgrade
