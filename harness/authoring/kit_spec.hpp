// Writes a kit's spec from the keys that may be shown. Of a withheld case it gives only the name and flags.
#pragma once

#include <set>

#include "task/task.hpp"

namespace warpgrade {

struct KitSpecPlan {
  std::set<std::string> withheld;
  std::optional<unsigned> memory_mb;  // replaces the limit of the host code
};

// task.yaml, and the starter, headers, handouts and data files that it names, by their names in the kit.
// Throws InputError if two files would have the same name.
Sources kit_spec_files(const Task& task, const KitSpecPlan& plan);

// Throws InputError if the name is taken by another file.
void add_kit_file(const std::string& name, const std::string& content, Sources& files);

}  // namespace warpgrade
