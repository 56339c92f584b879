// Everybody whom a course knows, and the rules for telling who a row or a file is.
// An id decides. A name decides only where nobody else could be meant, and no id contradicts it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "course/roster/person.hpp"

namespace warpgrade {

using StudentId = std::int64_t;

struct Student : Person {
  StudentId number = 0;
  std::string handle;                        // unique, and never changes
  bool enrolled = false;                     // on a roster, and so expected to hand something in
  std::map<std::string, std::string> teams;  // by task; "" is for every task

  std::string team_in(const std::string& task) const;
  // "Mira Novak (mnovak@example.edu)": enough to tell namesakes apart.
  std::string introduction() const;
};

struct Match {
  std::vector<StudentId> students;  // several: one person with two rows if `by_id`, else namesakes
  bool by_id = false;
  bool contested = false;  // another of the people who were looked for has the name too

  bool is_certain() const { return students.size() == 1 && !contested; }
};

// Whether they have different ids of a kind that nobody has twice.
bool are_distinct(const Person& first, const Person& second);

class Directory {
 public:
  Directory() = default;
  explicit Directory(std::vector<Student> students);

  const std::map<StudentId, Student>& students() const { return students_; }
  const Student& at(StudentId student) const { return students_.at(student); }
  bool has_roster() const;

  // For people who are known to differ from each other, so that none gets a student whom another has by id.
  std::vector<Match> match(const std::vector<Person>& people) const;
  // Whom staff mean by a handle, any id or a name.
  std::vector<StudentId> candidates_for(const std::string& text) const;
  // The same, but throws InputError unless it is exactly one.
  StudentId named(const std::string& text) const;
  // "a or b".
  std::string list(const std::vector<StudentId>& students) const;

  StudentId add(const Person& person);
  // Takes over the ids that nobody has yet, and the name if it is missing.
  void learn(StudentId student, const Person& person);
  // Corrects the name. The handle stays.
  void rename(StudentId student, const std::string& name);
  // Takes the id from whoever has it. Returns false if nobody does.
  bool forget(const Identifier& id);
  void enrol(StudentId student, bool enrolled);
  void set_team(StudentId student, const std::string& task, const std::string& team);
  // Makes `other` a part of `kept`.
  void merge(StudentId kept, StudentId other);

  // What a gradebook must store.
  const std::set<StudentId>& changed() const { return changed_; }
  const std::vector<std::pair<StudentId, StudentId>>& merged() const { return merged_; }

 private:
  using Index = std::unordered_map<std::string, std::set<StudentId>>;

  void index(const Student& student);
  std::vector<StudentId> look_up(const Index& index, const std::string& key) const;
  std::vector<StudentId> with_ids_of(const Person& person) const;
  std::vector<StudentId> resembling(const Person& person) const;

  std::map<StudentId, Student> students_;
  StudentId last_number_ = 0;
  Index by_handle_;
  Index by_id_;        // with kind and task
  Index by_any_id_;    // the value alone, of ids that hold for the whole course
  Index by_name_;      // in the order of speech
  Index by_likeness_;  // what a file may be called: the name in any rotation, or an address up to the @
  Index by_nickname_;
  std::set<StudentId> changed_;
  std::vector<std::pair<StudentId, StudentId>> merged_;
};

}  // namespace warpgrade
