// warpgrade roster: enters the class list, corrects who is who, and lists the students.
#include "course/roster/roster.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/class/commands.hpp"
#include "cli/class/opening.hpp"
#include "cli/context.hpp"
#include "judge/scoring/result_json.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"

namespace warpgrade::cli {
namespace {

struct RosterOptions : Options {
  fs::path file;
  std::vector<std::string> columns;
  std::vector<std::string> same;
  std::vector<std::string> forgotten;
  std::vector<std::string> dropped;
  bool replace = false;
};

constexpr std::array listed_ids = {IdKind::id, IdKind::login, IdKind::email, IdKind::canvas};

void forget_id(Directory& directory, const std::string& value) {
  bool found = false;
  for (const IdKind kind :
       {IdKind::id, IdKind::login, IdKind::email, IdKind::canvas, IdKind::platform, IdKind::label})
    found |= directory.forget({kind, value});
  if (!found) throw InputError(fmt::format("no student has the id '{}'", value));
}

void join_students(Directory& directory, const std::vector<std::string>& names) {
  if (names.size() < 2)
    throw InputError("--same is given twice, once for each of the two rows that are one person");
  std::vector<StudentId> students;
  students.reserve(names.size());
  for (const std::string& name : names) students.push_back(directory.named(name));
  for (const StudentId other : std::set(students.begin(), students.end())) {
    if (other == students.front()) continue;
    if (are_distinct(directory.at(students.front()), directory.at(other)))
      throw InputError(fmt::format("{} and {} have different ids; if one is wrong, first --forget it",
                                   directory.at(students.front()).introduction(),
                                   directory.at(other).introduction()));
    directory.merge(students.front(), other);
  }
}

// The class list has the last word on a name, which may have been entered in the wrong encoding.
void correct_names(Directory& directory, const ClassSheet& sheet, const Enrolment& enrolment) {
  const std::vector<Person> people = people_in(sheet, "");
  for (const auto& [row, number] : enrolment.students) {
    std::vector<std::string> words = name_words(people[row].name);
    const std::string before = directory.at(number).name;
    const std::vector<std::string> known = name_words(before);
    std::erase_if(words, [&](const std::string& word) { return std::ranges::count(known, word) > 0; });
    if (words.empty()) continue;
    notice(fmt::format("{}: {} is now called {}", sheet.place_of(sheet.rows[row]), before, people[row].name));
    directory.rename(number, people[row].name);
  }
}

void enter_roster(Directory& directory, const ClassSheet& sheet, const RosterOptions& options) {
  const Enrolment enrolment =
      enrol(directory, sheet, options.task.empty() ? "" : task_name_of(find_task_folder(options.task)));
  if (enrolment.students.empty()) throw InputError(fmt::format("{} names no student", sheet.file.string()));
  std::set<StudentId> listed;
  for (const auto& row : enrolment.students) listed.insert(row.second);
  for (const std::string& note : enrolment.notes) notice(note);
  correct_names(directory, sheet, enrolment);
  if (sheet.has(Role::group) && !sheet.has(Role::team))
    notice(fmt::format("groups do not share a grade; if they are teams, add --column 'team={}'",
                       sheet.header.text(sheet.columns.at(Role::group))));
  for (const auto& [number, student] : directory.students()) {
    if (options.replace && !listed.contains(number)) directory.enrol(number, false);
  }
  notice(fmt::format("{} has {}, {} of them new", sheet.file.string(), count_of(listed.size(), "student"),
                     enrolment.added));
}

std::string render_directory(const Directory& directory, const RosterOptions& options) {
  std::map<std::string, const Student*> students;
  for (const auto& entry : directory.students()) students[entry.second.handle] = &entry.second;
  Table table({"student", "name", "id", "login", "email", "canvas", "team", ""});
  Json list = Json::array();
  for (const auto& [handle, student] : students) {
    std::vector<TableCell> row = {{handle}, {student->name}};
    Json& json = list.emplace_back(Json{{"student", handle},
                                        {"name", student->name},
                                        {"enrolled", student->enrolled},
                                        {"ids", Json::object()},
                                        {"teams", student->teams}});
    for (const IdKind kind : listed_ids) {
      row.push_back({student->id(kind)});
      if (!student->id(kind).empty()) json["ids"][std::string(name_of(kind))] = student->id(kind);
    }
    row.insert(row.end(), {{student->team_in(options.task)},
                           {student->enrolled ? "" : "not on the roster", Tone::doubtful}});
    table.add(std::move(row));
  }
  return options.json ? json_text({{"schema", result_schema}, {"students", std::move(list)}}, 2) + "\n"
                      : table.render(output_palette(options));
}

Exit roster(const RosterOptions& options) {
  std::optional<ClassSheet> sheet;
  if (!options.file.empty()) sheet = read_class_sheet(options.file, parse_column_names(options.columns));
  if (options.replace && !sheet) throw InputError("--replace needs the new roster's file");
  Gradebook gradebook(gradebook_path(options),
                      sheet ? Gradebook::IfMissing::create : Gradebook::IfMissing::fail);
  if (sheet || !options.forgotten.empty() || !options.same.empty() || !options.dropped.empty()) {
    gradebook.change([&] {
      Directory directory = gradebook.directory();
      for (const std::string& id : options.forgotten) forget_id(directory, id);
      if (!options.same.empty()) join_students(directory, options.same);
      if (sheet) enter_roster(directory, *sheet, options);
      for (const std::string& student : options.dropped) directory.enrol(directory.named(student), false);
      gradebook.save(directory);
    });
  }
  deliver(options, render_directory(gradebook.directory(), options));
  return Exit::done;
}

}  // namespace

Subcommand roster_command() {
  const auto options = std::make_shared<RosterOptions>();
  return {"roster",
          "Enter the class list, or show who is known",
          "roster students.csv",
          {{"file", &options->file, "A CSV file with a row for each student, or a platform's grade sheet"},
           column_flag(options->columns),
           {"--task", &options->task, "The file's teams hold for this task only", "TASK"},
           {"--replace", &options->replace, "Take everybody who is not in the file off the roster"},
           {"--drop", &options->dropped, "Take this student off the roster; their work is kept", "STUDENT"},
           {"--same", &options->same, "Given twice: these are one person, who keeps the first one's name",
            "STUDENT"},
           {"--forget", &options->forgotten, "Forget an id that is wrong", "ID"},
           json_flag(*options),
           database_flag(*options),
           output_flag(*options)},
          [options] { return roster(*options); }};
}

}  // namespace warpgrade::cli
