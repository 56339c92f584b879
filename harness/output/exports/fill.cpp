#include "output/exports/fill.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/roster/grade_column.hpp"
#include "course/roster/roster.hpp"
#include "output/exports/sheet_cells.hpp"
#include "output/terminal/wording.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct Filling {
  Score score;
  std::vector<std::string> feedback;
};

std::map<StudentId, Filling> fillings_of(Selection selection, const FillRules& rules) {
  std::map<StudentId, Filling> fillings;
  const bool counts_bonus = selection.course.course_policy().counts_bonus;
  selection.skips_unfinished = false;
  selection.totals_only = selection.task.empty();
  const Totals totals = selection.visit([&](const TaskMarks& task) {
    for (const Mark& mark : task.marks) {
      fillings[mark.student->number] = {
          {mark.standing, mark.result.score + (counts_bonus ? mark.result.bonus : 0), mark.result.max},
          feedback_lines(mark, rules.reveals_hidden)};
    }
  });
  for (const Total& total : selection.totals_only ? selection.rows_of(totals) : std::vector<Total>())
    fillings[total.student->number] = {total.total};
  return fillings;
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t most = 12;
  return fmt::format("{}{}", fmt::join(std::span(names).first(std::min(names.size(), most)), "; "),
                     names.size() > most ? fmt::format("; and {} more", names.size() - most) : "");
}

class Filler {
 public:
  Filler(const fs::path& file, const Selection& selection, const FillRules& rules)
      : sheet_(read_class_sheet(file, rules.columns)),
        selection_(selection),
        rules_(rules),
        directory_(selection.course.directory()),
        column_(find_grade_column(sheet_,
                                  selection.task.empty() ? nullptr : &selection.course.task(selection.task),
                                  selection.course.tasks(), rules.columns.contains(Role::grade))),
        fillings_(fillings_of(selection, rules)) {}

  FilledSheet run() {
    result_.notes = sheet_.notes;
    const std::vector<Person> people = people_in(sheet_, selection_.task);
    const std::vector<Match> matches = directory_.match(people);
    find_unknown_exemptions(matches);
    for (std::size_t row = 0; row < people.size(); ++row) {
      if (!describe(people[row]).empty()) take_row(row, people[row], matches[row]);
    }
    refuse_another_assignments(people, matches);
    if (!knows_anybody_) {
      refuse_anonymous_marks();
      throw InputError(fmt::format(
          "no row of {} is a student of the gradebook; if it is the right sheet, join the two with "
          "'warpgrade grade --sheet', or name the column of ids with --column id=HEADING",
          sheet_.file.string()));
    }
    if (!unfinished_.empty() && !rules_.resolves_unfinished) {
      throw InputError(fmt::format(
          "{} pending or under review: {}\nFinish them, or say what becomes of the points that are not "
          "assessed: "
          "--pending skip (leave the cell), zero, or rescale (for a course without a GPU)",
          unfinished_.size() == 1 ? "1 grade is" : fmt::format("{} grades are", unfinished_.size()),
          some_of(unfinished_)));
    }
    for (const auto& [student, filling] : fillings_) {
      if (!placed_.contains(student) && filling.score.standing != Standing::missing)
        lists_["graded, but without a row in the sheet"].push_back(directory_.at(student).introduction());
    }
    if (!unfinished_.empty()) lists_["left as they are, being pending or under review"] = unfinished_;
    result_.notes.insert(result_.notes.begin(),
                         fmt::format("{} filled into the column '{}'{}", count_of(filled_, "grade"),
                                     sheet_.header.text(column_.index),
                                     last_max_ > 0 ? ", out of " + short_number(last_max_) : ""));
    for (const auto& [what, names] : lists_)
      result_.notes.push_back(fmt::format("{}: {}", what, some_of(names)));
    if (assumes_max_)
      result_.notes.emplace_back(
          "the sheet gives no maximum, so the marks are not scaled; --out-of scales them");
    if (selection_.only_changed) remove_unchanged_rows();
    result_.content = edited_sheet(sheet_, edits_);
    return std::move(result_);
  }

 private:
  // A task from which only the sheet exempts a student still counts in the gradebook's total.
  void find_unknown_exemptions(const std::vector<Match>& matches) {
    for (const TaskRecord& task : selection_.course.tasks()) {
      if (!selection_.task.empty() && task.name != selection_.task) continue;
      for (const std::size_t row : exempt_rows(sheet_, task)) {
        if (!matches[row].is_certain()) continue;
        const StudentId student = matches[row].students.front();
        if (selection_.course.mark_for(task.name, student).standing == Standing::excused) continue;
        result_.notes.push_back(
            fmt::format("the sheet exempts {0} from {1}, which still counts in their total; 'warpgrade "
                        "adjust {1} \"{0}\" "
                        "--excuse --why exempt' leaves it out",
                        directory_.at(student).handle, task.name));
        if (selection_.task.empty()) disputed_totals_.insert(row);
      }
    }
  }

  // Both platforms take a blank cell beside a stored grade as a change, and the sheet may be older than the
  // first upload.
  void remove_unchanged_rows() {
    for (std::size_t row = 0; row < sheet_.rows.size(); ++row) edits_.try_emplace(row);
    result_.notes.emplace_back(
        "only the rows of changed marks are kept. If the sheet is older than your last upload, download it "
        "again: "
        "Moodle skips such rows, and Canvas takes their other cells as changes");
  }

  void refuse_anonymous_marks() const {
    const auto is_unnamed = [&](const auto& filling) { return is_anonymous(directory_.at(filling.first)); };
    if (sheet_.platform != Platform::canvas || std::ranges::none_of(fillings_, is_unnamed)) return;
    throw InputError(fmt::format(
        "the download was anonymous, so no row of {} can be matched. Turn off anonymous grading in Canvas, "
        "download the "
        "submissions again and grade that download: marks and adjustments carry over by the files' ids",
        sheet_.file.string()));
  }

  // Without a roster, this is the first time that a file's name meets its user's.
  void note_canvas_group(const Person& person, const Student& student) {
    if (sheet_.platform == Platform::canvas && student.name.empty() && !person.name.empty() &&
        student.ids.size() == 1 && !student.id(IdKind::canvas).empty() &&
        !is_made_of(student.handle, person.name))
      result_.notes.push_back(group_advice(student.handle, person.name, student.id(IdKind::canvas)));
  }

  // Moodle numbers the same students anew for each assignment.
  void refuse_another_assignments(const std::vector<Person>& people,
                                  const std::vector<Match>& matches) const {
    bool differs = false;
    for (std::size_t row = 0; row < people.size() && sheet_.platform == Platform::moodle; ++row) {
      for (const StudentId student : matches[row].students) {
        for (const Identifier& id : directory_.at(student).ids) {
          if (id.kind != IdKind::participant || id.task != selection_.task) continue;
          if (id.value == people[row].id(IdKind::participant)) return;
          differs = true;
        }
      }
    }
    if (differs)
      throw InputError(
          fmt::format("{} is another assignment's worksheet: it has none of the participant numbers of {}",
                      sheet_.file.string(), selection_.task));
  }

  void take_row(std::size_t row, const Person& person, Match match) {
    // A group's download that was graded without the worksheet is under the group's name.
    const std::string& group = sheet_.text(sheet_.rows[row], Role::group);
    if (match.students.empty() && sheet_.platform == Platform::moodle && !group.empty())
      match = directory_.match({{group}}).front();
    knows_anybody_ |= !match.students.empty();
    const auto has_nothing = [&](StudentId student) {
      return !fillings_.contains(student) || fillings_.at(student).score.standing == Standing::missing;
    };
    if (std::ranges::all_of(match.students, has_nothing)) {
      const bool is_selected =
          !selection_.only_changed ||
          std::ranges::any_of(match.students, [&](StudentId one) { return fillings_.contains(one); });
      if (is_selected) fill(row, describe(person), {{Standing::missing, 0, 1}, {"Nothing was handed in."}});
      return;
    }
    if (match.by_id) std::erase_if(match.students, has_nothing);
    placed_.insert(match.students.begin(), match.students.end());
    note_canvas_group(person, directory_.at(match.students.front()));
    if (match.is_certain()) return fill(row, describe(person), fillings_.at(match.students.front()));
    result_.notes.push_back(
        fmt::format("{}: left as it is, since the row could be {}{}; enter the sheet with 'warpgrade "
                    "roster', then join the "
                    "right two with --same",
                    sheet_.place_of(sheet_.rows[row]), directory_.list(match.students),
                    match.contested ? ", as could another" : ""));
    result_.needs_settling = true;
  }

  double max_in(const SheetRow& row, const Score& score) {
    const std::string& text = sheet_.text(row, Role::max);
    if (!rules_.out_of && !column_.max && text.empty()) {
      // Canvas takes any number, and Moodle skips a row without a word.
      if (sheet_.platform != Platform::other)
        throw InputError(fmt::format("{} has no {}; give the assignment's maximum with --out-of",
                                     sheet_.file.string(),
                                     sheet_.platform == Platform::canvas ? "'Points Possible' for this column"
                                                                         : "column 'Maximum Grade'"));
      assumes_max_ = true;
    }
    const std::optional<double> max = rules_.out_of  ? rules_.out_of
                                      : column_.max  ? column_.max
                                      : text.empty() ? score.max
                                                     : sheet_number(text);
    if (max && *max > 0) return *max;
    throw InputError(fmt::format("{} gives no number above 0 as the maximum; give one with --out-of",
                                 sheet_.file.string()));
  }

  void fill(std::size_t row, const std::string& name, const Filling& filling) {
    const Score& score = filling.score;
    const SheetRow& cells = sheet_.rows[row];
    const std::string& before = cells.text(column_.index);
    if (is_exemption(before, sheet_.platform) && score.standing != Standing::excused)
      return lists_["left as they are, being excused or not assigned in the sheet"].push_back(
          fmt::format("{} ({})", name, before));
    if (disputed_totals_.contains(row)) {
      result_.needs_settling = true;
      return lists_["left as they are, as the total counts a task that the sheet exempts them from"]
          .push_back(name);
    }
    if (score.standing == Standing::pending || score.standing == Standing::review)
      return unfinished_.push_back(name);
    if (score.standing == Standing::missing && !rules_.zeroes_missing)
      return lists_["handed in nothing, and are left as they are unless you give --missing zero"].push_back(
          name);
    if (is_locked(sheet_, cells))
      return lists_["left as they are, being locked in the platform"].push_back(name);
    if (sheet_.has(Role::feedback) && !filling.feedback.empty())
      edits_[row][sheet_.columns.at(Role::feedback)] = feedback_cell(filling.feedback, sheet_.platform);
    if (score.standing == Standing::excused && sheet_.platform != Platform::canvas)
      return lists_["excused, which the sheet cannot say: do it in the platform"].push_back(name);
    std::string text = score.standing == Standing::excused ? "EX" : "0";
    if (score.standing == Standing::graded) {
      last_max_ = max_in(cells, score);
      double points = score.max > 0 ? rounded_points(score.points / score.max * last_max_) : 0;
      if (sheet_.platform == Platform::moodle && points > last_max_) {
        lists_["cut to the maximum, as Moodle would skip a higher grade"].push_back(name);
        points = last_max_;
      }
      text = short_number(points);
    }
    if (score.standing == Standing::missing) lists_["handed in nothing, and get 0"].push_back(name);
    if (!folded(before).empty() && before != text &&
        (!sheet_number(before) || sheet_number(before) != typed_number(text)))
      lists_["had another grade in the sheet"].push_back(fmt::format("{} ({})", name, before));
    edits_[row][column_.index] = column_.has_decimal_comma ? replace_all(text, ".", ",") : text;
    ++filled_;
  }

  ClassSheet sheet_;
  const Selection& selection_;
  const FillRules& rules_;
  const Directory& directory_;
  GradeColumn column_;
  std::map<StudentId, Filling> fillings_;

  SheetEdits edits_;
  std::set<StudentId> placed_;
  std::set<std::size_t> disputed_totals_;  // rows
  std::vector<std::string> unfinished_;
  std::map<std::string, std::vector<std::string>> lists_;
  bool knows_anybody_ = false;
  bool assumes_max_ = false;
  std::size_t filled_ = 0;
  double last_max_ = 0;
  FilledSheet result_;
};

}  // namespace

FilledSheet fill_sheet(const fs::path& file, const Selection& selection, const FillRules& rules) {
  return Filler(file, selection, rules).run();
}

}  // namespace warpgrade
