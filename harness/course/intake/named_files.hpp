// Gathers one submission from files named on the command line, with the headers that they include.
// The compiler sees nothing but what is gathered here.
#pragma once

#include <functional>
#include <set>

#include "task/task.hpp"

namespace warpgrade {

struct NamedFiles {
  Sources sources;
  Sources headers;                 // those found through include folders
  std::set<std::string> taken;     // the files that gave the sources, under their own names
  std::vector<std::string> notes;  // on files that are left out or renamed
  std::vector<Finding> findings;   // on changed copies of the course's files that are not among the sources
};

enum class IncludeReach : std::uint8_t {
  own_folder,  // headers in and below the files' folder: a submission must not reach a reference or a
               // classmate
  anywhere,
};

// What the task takes from the files. A path may also be a folder, an archive, a notebook, or a file that a
// notebook writes, as in "lab.ipynb/scan.cu". `filter` may drop files before the task chooses. Throws
// InputError.
NamedFiles read_submission(const Task& task, const std::vector<fs::path>& paths,
                           const std::function<Sources(Sources)>& filter = nullptr);

// The same for a program that belongs to no task.
NamedFiles read_named_files(const std::vector<fs::path>& paths, IncludeReach reach,
                            const std::vector<fs::path>& include_folders = {});

}  // namespace warpgrade
