#include "output/exports/sources.hpp"

#include <fmt/format.h>

#include "output/terminal/wording.hpp"
#include "system/errors.hpp"

namespace warpgrade {
namespace {

void expect_empty(const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw InputError(fmt::format("{} is there already; name a new or empty folder", folder.string()));
}

}  // namespace

void write_sources(const Sources& sources, const fs::path& folder) {
  expect_empty(folder);
  for (const auto& [name, content] : sources) write_file(folder / name, content);
}

std::size_t export_sources(const Selection& selection, const fs::path& folder) {
  expect_empty(folder);
  Gradebook& gradebook = selection.course.gradebook();
  std::size_t count = 0;
  selection.visit([&](const TaskMarks& task) {
    std::map<std::pair<StudentId, unsigned>, Attempt> attempts;
    for (Attempt& attempt : gradebook.attempts(task.task.name))
      attempts[{attempt.student, attempt.number}] = std::move(attempt);
    FileNames names;
    std::set<std::pair<std::string, std::string>> teams_written;
    for (const Mark& mark : task.marks) {
      if (mark.attempt == 0) continue;
      const Attempt& attempt = attempts.at({mark.student->number, mark.attempt});
      const std::string& team = attempt.arrival.team;
      const Sources sources = gradebook.sources_of(attempt.id);
      if (sources.empty() || (!team.empty() && !teams_written.emplace(team, attempt.source_hash).second))
        continue;
      write_sources(sources, (selection.task.empty() ? folder / task.task.name : folder) /
                                 names.name_for(team.empty() ? mark.student->handle : team));
      ++count;
    }
  });
  return count;
}

}  // namespace warpgrade
