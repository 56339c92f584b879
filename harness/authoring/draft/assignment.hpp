// Sorts the files of an existing assignment into the solution, the starter and the course's own.
#pragma once

#include <optional>

#include "authoring/draft/outline.hpp"
#include "task/task.hpp"

namespace warpgrade::draft {

// What a draft tells its author, in whole sentences.
struct Notes {
  std::vector<std::string> guesses;
  std::vector<std::string> to_do;
};

struct FileSet {
  Sources files;
  std::map<std::string, Outline> code;  // of those that are sources

  void add(const std::string& name, const std::string& content);
  void remove(const std::string& name);
  std::vector<const Outline*> outlines() const;
  // The first function of that name. Null if there is none.
  const Function* function(std::string_view name) const;
};

struct Assignment {
  // By the names that students know, as far as the folder tells them: solution/scan.cu is scan.cu.
  FileSet solution;
  FileSet starter;
  FileSet course;  // never another version of the solution
  std::optional<std::string> statement;
};

// `files` are the folder's, and `solution` names some of them, or none if that is to be guessed. Throws
// InputError if no solution can be told.
Assignment sort_files(const Sources& files, const std::vector<std::string>& solution, Notes& notes);

// Whether a file's name says only which version it is, as solution.cu and good.cu do.
bool names_only_a_version(const std::string& name);

}  // namespace warpgrade::draft
