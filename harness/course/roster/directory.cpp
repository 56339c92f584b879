#include "course/roster/directory.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

bool is_chosen_freely(IdKind kind) {
  return kind == IdKind::label || kind == IdKind::entry;
}

std::string key_of(const Identifier& id) {
  return fmt::format("{}|{}|{}", name_of(id.kind), id.task,
                     is_chosen_freely(id.kind) ? id.value : comparable_id(id.value));
}

std::string name_key(const std::string& name) {
  return fmt::format("{}", fmt::join(name_words(name), ""));
}

std::vector<std::string> likenesses_of(const Person& person) {
  std::vector<std::string> likenesses;
  std::vector<std::string> words = name_words(person.name);
  for (std::size_t turn = 0; turn < words.size(); ++turn) {
    likenesses.push_back(fmt::format("{}", fmt::join(words, "")));
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  for (const Identifier& id : person.ids) {
    if (id.kind == IdKind::email) likenesses.push_back(folded(id.value.substr(0, id.value.find('@'))));
  }
  return likenesses;
}

bool differ_in(IdKind kind, const Person& first, const Person& second) {
  bool compared = false;
  for (const Identifier& own : first.ids) {
    for (const Identifier& other : second.ids) {
      if (own.kind != kind || other.kind != kind || own.task != other.task) continue;
      if (comparable_id(own.value) == comparable_id(other.value)) return false;
      compared = true;
    }
  }
  return compared;
}

bool have_other_names(const Person& first, const Person& second) {
  const std::vector<std::string> words = name_words(first.name);
  const std::vector<std::string> others = name_words(second.name);
  return !words.empty() && !others.empty() && std::ranges::find_first_of(words, others) == words.end();
}

}  // namespace

std::string Student::team_in(const std::string& task) const {
  const auto team = teams.contains(task) ? teams.find(task) : teams.find("");
  return team == teams.end() ? "" : team->second;
}

std::string Student::introduction() const {
  if (ids.empty()) return handle;
  const std::string& telling = std::ranges::min_element(ids, {}, &Identifier::kind)->value;
  return contains(handle, telling) ? handle : fmt::format("{} ({})", handle, telling);
}

bool are_distinct(const Person& first, const Person& second) {
  return differ_in(IdKind::id, first, second) || differ_in(IdKind::canvas, first, second);
}

Directory::Directory(std::vector<Student> students) {
  for (Student& student : students) {
    index(student);
    last_number_ = std::max(last_number_, student.number);
    const StudentId number = student.number;
    students_.emplace(number, std::move(student));
  }
}

void Directory::index(const Student& student) {
  const auto enter = [&](Index& index, const std::string& key) {
    if (!key.empty()) index[key].insert(student.number);
  };
  enter(by_handle_, student.handle);
  enter(by_name_, name_key(student.name));
  for (const std::string& likeness : likenesses_of(student)) enter(by_likeness_, likeness);
  for (const Identifier& id : student.ids) {
    enter(by_id_, key_of(id));
    if (id.task.empty() && id.kind != IdKind::label) enter(by_any_id_, comparable_id(id.value));
  }
  if (student.name.empty()) enter(by_nickname_, folded(student.handle));
}

std::vector<StudentId> Directory::look_up(const Index& index, const std::string& key) const {
  std::vector<StudentId> found;
  if (const auto entry = index.find(key); entry != index.end()) {
    std::ranges::copy_if(entry->second, std::back_inserter(found),
                         [&](StudentId id) { return students_.contains(id); });
  }
  return found;
}

bool Directory::has_roster() const {
  return std::ranges::any_of(students_, [](const auto& entry) { return entry.second.enrolled; });
}

std::vector<StudentId> Directory::with_ids_of(const Person& person) const {
  std::set<StudentId> found;
  for (const Identifier& id : person.ids) {
    std::vector<StudentId> owners = look_up(by_id_, key_of(id));
    if (id.kind == IdKind::entry && !owners.empty()) return owners;
    if (id.kind == IdKind::label && owners.empty()) owners = look_up(by_any_id_, comparable_id(id.value));
    // A file may have been named after an id before the roster told what it is.
    if (id.kind <= IdKind::email && owners.empty())
      owners = look_up(by_id_, key_of({IdKind::label, id.value}));
    // Moodle numbers groups and participants alike, and the sheet may be another assignment's.
    if (id.kind == IdKind::participant)
      std::erase_if(owners, [&](StudentId owner) { return have_other_names(person, at(owner)); });
    found.insert(owners.begin(), owners.end());
  }
  return {found.begin(), found.end()};
}

std::vector<StudentId> Directory::resembling(const Person& person) const {
  std::vector<StudentId> found = look_up(by_name_, name_key(person.name));
  if (person.name.empty()) found = look_up(by_likeness_, folded(person.nickname));
  // Somebody may be known only by what their file was called.
  for (const std::string& likeness : likenesses_of(person)) {
    for (const StudentId student : look_up(by_nickname_, likeness)) {
      if (at(student).name.empty() && std::ranges::count(found, student) == 0) found.push_back(student);
    }
  }
  std::erase_if(found, [&](StudentId student) {
    return std::ranges::any_of(person.ids, [&](const Identifier& id) {
      return !is_chosen_freely(id.kind) && differ_in(id.kind, person, at(student));
    });
  });
  // A roster's "ID" may be the platform's number, which then tells namesakes apart.
  for (const Identifier& id : person.ids) {
    for (const StudentId student : look_up(by_any_id_, comparable_id(id.value))) {
      if (id.task.empty() && std::ranges::count(found, student) > 0) return {student};
    }
  }
  return found;
}

std::vector<Match> Directory::match(const std::vector<Person>& people) const {
  std::vector<Match> matches;
  std::set<StudentId> taken;
  for (const Person& person : people) {
    const Match& found = matches.emplace_back(Match{with_ids_of(person), true});
    taken.insert(found.students.begin(), found.students.end());
  }
  std::map<StudentId, unsigned> claims;
  for (std::size_t index = 0; index < people.size(); ++index) {
    if (!matches[index].students.empty()) continue;
    matches[index] = {resembling(people[index])};
    const bool has_own_id = !std::ranges::all_of(people[index].ids, is_chosen_freely, &Identifier::kind);
    if (has_own_id)
      std::erase_if(matches[index].students, [&](StudentId student) { return taken.contains(student); });
    for (const StudentId student : matches[index].students) ++claims[student];
  }
  for (Match& found : matches) {
    found.contested = !found.by_id && std::ranges::any_of(found.students, [&](StudentId student) {
      return claims[student] > 1 || taken.contains(student);
    });
  }
  return matches;
}

std::vector<StudentId> Directory::candidates_for(const std::string& text) const {
  std::vector<StudentId> found = look_up(by_handle_, text);
  std::vector<StudentId> namesakes = look_up(by_name_, name_key(text));
  // The first of two namesakes has the bare name as a handle, which must not make them the one who is meant.
  if (found.size() == 1 && namesakes.size() > 1 && std::ranges::count(namesakes, found.front()) > 0)
    return namesakes;
  if (found.empty()) found = look_up(by_id_, key_of({IdKind::label, text}));
  if (found.empty()) found = look_up(by_any_id_, comparable_id(text));
  if (found.empty()) found = namesakes;
  if (found.empty()) found = look_up(by_likeness_, folded(text));
  if (!found.empty()) return found;
  for (const auto& [number, student] : students_) {
    const auto is_it = [&](const Identifier& id) {
      return id.kind == IdKind::participant && id.value == text;
    };
    if (student.introduction() == text || std::ranges::any_of(student.ids, is_it)) found.push_back(number);
  }
  return found;
}

StudentId Directory::named(const std::string& text) const {
  const std::vector<StudentId> found = candidates_for(text);
  if (found.size() == 1) return found.front();
  if (!found.empty())
    throw InputError(fmt::format("'{}' could be {}; give one of their ids", text, list(found)));
  std::vector<std::string> handles;
  handles.reserve(students_.size());
  for (const auto& entry : students_) handles.push_back(entry.second.handle);
  throw InputError(fmt::format("there is no student '{}'{}", text, suggest(text, handles)));
}

std::string Directory::list(const std::vector<StudentId>& students) const {
  std::vector<std::string> names;
  names.reserve(students.size());
  for (const StudentId student : students) names.push_back(at(student).introduction());
  return fmt::format("{}", fmt::join(names, " or "));
}

StudentId Directory::add(const Person& person) {
  Student student{{.ids = person.ids}, ++last_number_, describe(person)};
  const auto is_taken = [&](const std::string& handle) { return !look_up(by_handle_, handle).empty(); };
  if (is_taken(student.handle)) student.handle = student.introduction();
  while (is_taken(student.handle)) student.handle += fmt::format(" ({})", student.number);
  student.ids.clear();
  changed_.insert(student.number);
  students_.emplace(last_number_, std::move(student));
  learn(last_number_, person);
  return last_number_;
}

void Directory::learn(StudentId student, const Person& person) {
  Student& known = students_.at(student);
  if (known.name.empty() && !person.name.empty()) {
    known.name = person.name;
    changed_.insert(student);
  }
  for (const Identifier& id : person.ids) {
    if (!look_up(by_id_, key_of(id)).empty() || std::ranges::count(known.ids, id) > 0) continue;
    known.ids.push_back(id);
    changed_.insert(student);
  }
  index(known);
}

void Directory::rename(StudentId student, const std::string& name) {
  students_.at(student).name.clear();
  learn(student, {name});
}

bool Directory::forget(const Identifier& id) {
  const std::string key = key_of(id);
  const std::vector<StudentId> owners = look_up(by_id_, key);
  for (const StudentId owner : owners) {
    std::erase_if(students_.at(owner).ids, [&](const Identifier& own) { return key_of(own) == key; });
    by_id_[key].erase(owner);
    by_any_id_[comparable_id(id.value)].erase(owner);
    index(at(owner));
    changed_.insert(owner);
  }
  return !owners.empty();
}

void Directory::enrol(StudentId student, bool enrolled) {
  if (std::exchange(students_.at(student).enrolled, enrolled) != enrolled) changed_.insert(student);
}

void Directory::set_team(StudentId student, const std::string& task, const std::string& team) {
  std::map<std::string, std::string>& teams = students_.at(student).teams;
  if (teams.contains(task) && teams.at(task) == team) return;
  teams[task] = team;
  changed_.insert(student);
}

void Directory::merge(StudentId kept, StudentId other) {
  Student gone = std::move(students_.extract(other).mapped());
  learn(kept, gone);
  Student& known = students_.at(kept);
  known.enrolled |= gone.enrolled;
  known.teams.merge(gone.teams);
  changed_.erase(other);
  changed_.insert(kept);
  merged_.emplace_back(kept, other);
}

}  // namespace warpgrade
