#include "course/intake/matching.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/intake/competing_entries.hpp"
#include "course/intake/stated_times.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using Students = std::vector<StudentId>;

class Matcher {
 public:
  Matcher(const Download& download, Directory& directory, const MatchingRules& rules)
      : download_(download), directory_(directory), rules_(rules) {}

  Matching run() {
    if (rules_.sheet) read_platform_sheet(*rules_.sheet);
    find_teams();
    for (const std::string& match : rules_.matches) settle(match);
    identify_people();
    for (const Submission& submission : download_.submissions) note_named_team(submission);
    find_teams();
    if (rules_.times)
      stated_times_ = read_stated_times(*rules_.times, directory_, teams_, rules_.task, result_.remarks);
    for (const Submission& submission : download_.submissions) hand_in(submission);
    withhold_competing_entries(result_.hand_ins);
    return std::move(result_);
  }

 private:
  void remark(const std::string& path, const std::string& text, bool needs_settling = false) {
    result_.remarks.push_back({path, text, needs_settling});
  }

  // Its names would match, and its times would make students late.
  void refuse_another_assignments(const ClassSheet& sheet) const {
    if (sheet.platform != Platform::moodle || download_.layout != "moodle") return;
    std::set<std::string> in_sheet;
    for (const Person& person : people_in(sheet, rules_.task))
      in_sheet.insert(person.id(IdKind::participant));
    for (const SheetRow& row : sheet.rows) in_sheet.insert(folded(sheet.text(row, Role::group)));
    in_sheet.erase("");
    for (const Submission& submission : download_.submissions) {
      if (in_sheet.contains(submission.owner) || in_sheet.contains(folded(submission.people.front().name)))
        return;
    }
    throw InputError(
        fmt::format("{} is another assignment's worksheet: it has none of the download's participant numbers",
                    sheet.file.string()));
  }

  void read_platform_sheet(const ClassSheet& sheet) {
    refuse_another_assignments(sheet);
    const Enrolment enrolment = enrol(directory_, sheet, rules_.task);
    for (const std::string& note : enrolment.notes) remark("", note);
    result_.deadlines = deadlines_in(sheet, enrolment);
    result_.in_sheet = enrolment.students;
    for (const StudentId student : students_with_drafts(sheet, enrolment))
      remark("",
             fmt::format(
                 "Moodle has the work of {} as a draft, which was not submitted; it is graded all the same",
                 directory_.at(student).handle));
    std::set<std::string> entry_names;
    for (const Submission& submission : download_.submissions)
      entry_names.insert(folded(describe(submission.people.front())));
    for (const auto& [row, student] : enrolment.students) {
      if (const auto time = time_in(sheet, sheet.rows[row])) platform_times_[student] = *time;
      // A group is a team only if it has handed something in.
      const std::string& group = sheet.text(sheet.rows[row], Role::group);
      if (!group.empty() && entry_names.contains(folded(group)))
        directory_.set_team(student, rules_.task, printable_line(group));
    }
  }

  void find_teams() {
    teams_.clear();
    for (const auto& [number, student] : directory_.students()) {
      if (const std::string team = student.team_in(rules_.task); !folded(team).empty())
        teams_[folded(team)].push_back(number);
    }
  }

  // The team that a submission is named after, or null.
  const Students* team_named_by(const Submission& submission) const {
    const auto team = teams_.find(folded(describe(submission.people.front())));
    return submission.people.size() == 1 && team != teams_.end() ? &team->second : nullptr;
  }

  Person with_entry_id(const Submission& submission, Person person) const {
    if (submission.people.size() == 1)
      person.ids.insert(person.ids.begin(), {IdKind::entry, submission.owner, rules_.task});
    return person;
  }

  void settle(const std::string& match) {
    const std::size_t sign = match.rfind('=');
    if (sign == std::string::npos)
      throw InputError(fmt::format("--match {}: write it as ENTRY=STUDENT", match));
    const std::string entry = decode_file_name(match.substr(0, sign));
    const auto submission = std::ranges::find_if(download_.submissions, [&](const Submission& candidate) {
      return candidate.origin == entry || candidate.origin + "/" == entry || candidate.owner == entry;
    });
    if (submission == download_.submissions.end() || submission->people.size() > 1)
      throw InputError(
          fmt::format("--match {}: no submission of a single student is called '{}'; --dry-run lists them",
                      match, entry));
    const Person& person = submission->people.front();
    const Identifier id{IdKind::entry, submission->owner, rules_.task};
    const Match before = directory_.match({with_entry_id(*submission, person)}).front();
    const bool has_own_row =
        before.by_id && before.is_certain() && !directory_.at(before.students[0]).enrolled;
    const std::string target = match.substr(sign + 1);
    const StudentId student = target != "new" ? directory_.named(target)
                              : has_own_row   ? before.students[0]
                                              : directory_.add(person);
    // It was graded under its own name before anybody knew whose it is.
    if (has_own_row && before.students[0] != student) directory_.merge(student, before.students[0]);
    directory_.forget(id);
    directory_.learn(student, {.ids = {id}});
  }

  static std::string key_of(const Submission& submission, const Person& person) {
    return submission.people.size() == 1 ? submission.owner
                                         : (person.ids.empty() ? person.name : person.ids.back().value) + " ";
  }

  void identify_people() {
    std::vector<Person> people;
    std::vector<std::pair<const Submission*, const Person*>> sources;
    std::set<std::string> seen;
    for (const Submission& submission : download_.submissions) {
      for (const Person& person : submission.people) {
        if (team_named_by(submission) != nullptr || !seen.insert(key_of(submission, person)).second) continue;
        people.push_back(with_entry_id(submission, person));
        sources.emplace_back(&submission, &person);
      }
    }
    const bool has_roster = directory_.has_roster();
    const std::vector<Match> matches = directory_.match(people);
    std::size_t strangers = 0;
    for (std::size_t index = 0; index < people.size(); ++index) {
      const auto& [submission, person] = sources[index];
      const std::optional<StudentId> student = student_for(*submission, *person, matches[index]);
      if (!student) continue;
      known_[key_of(*submission, *person)] = *student;
      join_anonymous_row(*submission, *student);
      note_canvas_group(*submission, directory_.at(*student));
      if (directory_.at(*student).enrolled || !has_roster) continue;
      ++strangers;
      remark(submission->origin,
             fmt::format(
                 "graded as {}, who is not on the roster; if it is somebody who is, add --match '{}=STUDENT'",
                 directory_.at(*student).handle, submission->origin));
    }
    if (strangers > 1 && strangers == people.size() && !is_anonymous(people.front()))
      remark("",
             "no entry is from anybody on the roster; if their names are being misread, describe them with "
             "--pattern");
  }

  // Who had this very file in an earlier download. Canvas's file ids are the same with and without names.
  std::optional<StudentId> earlier_owner(const Submission& submission) const {
    const auto owner = rules_.uploads.find(submission.upload);
    if (download_.layout != "canvas" || owner == rules_.uploads.end() ||
        !directory_.students().contains(owner->second))
      return std::nullopt;
    return owner->second;
  }

  void join_anonymous_row(const Submission& submission, StudentId student) {
    const std::optional<StudentId> earlier = earlier_owner(submission);
    if (!earlier || *earlier == student || !is_anonymous(directory_.at(*earlier)) ||
        is_anonymous(directory_.at(student)))
      return;
    remark("", fmt::format("{} is {}, as the file's id shows; they are one student now",
                           directory_.at(*earlier).handle, directory_.at(student).handle));
    directory_.merge(student, *earlier);
  }

  // Canvas names a group's file after the group, but gives it the id of one member.
  void note_canvas_group(const Submission& submission, const Student& student) {
    const std::string& nickname = submission.people.front().nickname;
    if (download_.layout != "canvas" || folded(nickname).empty() || student.name.empty() ||
        is_made_of(nickname, student.name) || !student.team_in(rules_.task).empty())
      return;
    remark(submission.origin, group_advice(nickname, student.name, submission.owner));
  }

  std::optional<StudentId> student_for(const Submission& submission, const Person& person,
                                       const Match& match) {
    if (const auto earlier = earlier_owner(submission);
        earlier && match.students.empty() && is_anonymous(person)) {
      directory_.learn(*earlier, person);
      return earlier;
    }
    if (match.students.empty()) return directory_.add(person);
    if (match.is_certain()) {
      directory_.learn(match.students.front(), person);
      return match.students.front();
    }
    const std::string doubt = match.students.size() > 1
                                  ? "it could be from " + directory_.list(match.students)
                                  : "another entry could be from " + directory_.list(match.students) + " too";
    const std::string remedy =
        submission.people.size() > 1
            ? "correct the roster"
            : fmt::format("add --match '{}=STUDENT' with one of their ids, or with 'new' for somebody else",
                          submission.origin);
    remark(submission.origin, fmt::format("not graded, as {}; {}", doubt, remedy), true);
    return std::nullopt;
  }

  void note_named_team(const Submission& submission) {
    const auto student = known_.find(submission.owner);
    if (!submission.team.empty() && student != known_.end())
      directory_.set_team(student->second, rules_.task, submission.team);
  }

  static std::optional<Moment> latest_among(const Students& students,
                                            const std::map<StudentId, Moment>& times) {
    std::optional<Moment> latest;
    for (const StudentId student : students) {
      const auto time = times.find(student);
      if (time != times.end() && (!latest || time->second.clock > latest->clock)) latest = time->second;
    }
    return latest;
  }

  void hand_in(const Submission& submission) {
    const Students* named_team = team_named_by(submission);
    Students senders = named_team != nullptr ? *named_team : Students();
    std::vector<std::string> names;
    for (const Person& person : submission.people) {
      if (const auto student = known_.find(key_of(submission, person)); student != known_.end())
        senders.push_back(student->second);
      names.push_back(describe(person));
    }
    if (senders.empty()) return;
    std::optional<Moment> time = latest_among(senders, stated_times_);
    if (!time) time = submission.time ? submission.time : latest_among(senders, platform_times_);
    // Where the platform lists the members itself, the roster has no say.
    std::string team = names.size() > 1 ? fmt::format("{}", fmt::join(names, " & "))
                                        : directory_.at(senders.front()).team_in(rules_.task);
    if (names.size() == 1 && teams_.contains(folded(team))) senders = teams_.at(folded(team));
    for (const StudentId student : std::set(senders.begin(), senders.end()))
      result_.hand_ins.push_back(
          {&submission, student, time, team, submission.problem, submission.needs_settling});
  }

  const Download& download_;
  Directory& directory_;
  const MatchingRules& rules_;
  Teams teams_;
  std::map<std::string, StudentId> known_;
  std::map<StudentId, Moment> platform_times_;
  std::map<StudentId, Moment> stated_times_;
  Matching result_;
};

}  // namespace

Matching match_download(const Download& download, Directory& directory, const MatchingRules& rules) {
  return Matcher(download, directory, rules).run();
}

}  // namespace warpgrade
