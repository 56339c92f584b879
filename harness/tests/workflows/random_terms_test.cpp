// Plays random terms through the workflows, and holds the gradebook to a small model of what staff expect.
#include <array>
#include <random>

#include "output/terminal/changes.hpp"
#include "tests/support/term.hpp"
#include "workflows/adjust.hpp"
#include "workflows/release.hpp"
#include "workflows/withdraw.hpp"

namespace warpgrade::testing {
namespace {

constexpr int term_days = 5;  // from 1 March; the deadline ends the second

std::string noon_of(int day) {
  return fmt::format("2026-03-0{} 12:00", day + 1);
}

struct ModelStudent {
  std::map<int, std::string> uploads;  // by day
  std::set<int> entered;
  std::set<int> withdrawn;
  int extension = 0;   // days
  int deductions = 0;  // of 5% each

  // In percent. Nothing if no upload counts.
  std::optional<int> expected(const std::string& rule) const {
    std::vector<int> days;
    std::ranges::set_difference(entered, withdrawn, std::back_inserter(days));
    if (days.empty()) return std::nullopt;
    const auto worth = [&](int day) {
      const std::string& source = uploads.at(day);
      const int points = source.starts_with("right") ? 100 : source.starts_with("careless") ? 70 : 0;
      return std::max(points - 10 * std::max(day - 1 - extension, 0), 0);
    };
    while (rule == "latest" && days.size() > 1 && uploads.at(days.back()) == uploads.at(days.rbegin()[1]))
      days.pop_back();
    const int day = rule == "best"    ? std::ranges::max(days, {}, worth)
                    : rule == "first" ? days.front()
                                      : days.back();
    return std::max(worth(day) - 5 * deductions, 0);
  }
};

class RandomTerm : Term {
 public:
  explicit RandomTerm(unsigned seed) : Term(Storage::memory), random_(seed) {
    rule_ = std::array{"latest", "latest", "best", "first"}.at(below(4));
    write("course.yaml", policy_text + "attempt: " + rule_ + "\n");
    for (const std::string name : {"ada", "ben", "cy"}) {
      ModelStudent& student = students_[name];
      for (int day = 0; day < term_days; ++day) {
        if (day == 0 || below(2) == 0)
          student.uploads[day] = std::array{"right", "right too", "careless", "broken"}.at(below(4));
        hand_in(fmt::format("d{}", day), name, student.uploads.rbegin()->second);
      }
    }
  }

  void play() {
    enter_download();
    for (int step = 0; step < 14; ++step) {
      const int choice = below(12);
      if (choice < 6) enter_download();
      if (choice == 6) edit_task();
      if (choice == 7 || choice == 8) adjust();
      if (choice == 9 || choice == 10) withdraw_or_restore();
      if (choice == 11) try_release();
      check_hand_ins();
      if (!is_interrupted_) check_marks();
    }
  }

 private:
  int below(std::size_t count) { return static_cast<int>(random_() % count); }

  void hear(const std::vector<MarkChange>& changes) {
    for (const MarkChange& change : changes) {
      REQUIRE((!lines_of_changes({change}).ends_with(": ") ||
               change.before.result.score == change.after.result.score));
      told_.insert(change.handle);
    }
  }

  // The download of any day, with its times or, if they have been given before, perhaps without.
  void enter_download() {
    const int day = below(term_days);
    const bool gives_times = timed_downloads_.insert(day).second || below(2) == 0;
    std::string times;
    for (auto& [name, student] : students_) {
      const int uploaded = std::prev(student.uploads.upper_bound(day))->first;
      student.entered.insert(uploaded);
      if (gives_times) times += fmt::format("{},{}\n", name, noon_of(uploaded));
    }
    const std::string download = fmt::format("d{}", day);
    try {
      if (is_released_) {
        REQUIRE_THROWS_AS(grade(download, times), InputError);
        const Intake more = intake(download, times);
        hear(regrade_for_good(&more).changes);
      } else {
        jobs_before_kill = below(3) == 0 ? below(4) : -1;
        hear(grade(download, times).changes);
      }
      is_interrupted_ = false;
      graded_max_ = max_;
    } catch (const Killed&) {
      is_interrupted_ = true;
    }
  }

  void edit_task() {
    max_ = 300 - max_;
    set_spec(max_ == 100
                 ? untimed_spec
                 : edited(edited(untimed_spec, "points: 70", "points: 140"), "points: 30", "points: 60"));
  }

  std::pair<const std::string, ModelStudent>& any_student() {
    return *std::next(students_.begin(), below(students_.size()));
  }

  void adjust() {
    auto& [name, student] = any_student();
    Adjustment adjustment{.action = Action::add, .value = "-5%", .why = fmt::format("reason {}", ++reasons_)};
    if (below(2) == 0 && student.expected(rule_)) {
      ++student.deductions;
    } else {
      student.extension = 1 + below(2);
      adjustment.action = Action::extend;
      adjustment.value = fmt::format("{} days", student.extension);
    }
    hear(enter_requests(CourseMarks(gradebook, policy()), {{"", "scale", name, {adjustment}}}, false));
  }

  void withdraw_or_restore() {
    auto& [name, student] = any_student();
    const int day = *std::next(student.entered.begin(), below(student.entered.size()));
    const bool restores = student.withdrawn.erase(day) > 0;
    if (!restores) student.withdrawn.insert(day);
    const std::vector<Attempt> attempts = gradebook.attempts("scale", gradebook.directory().named(name));
    const unsigned number = std::ranges::find(attempts, noon_of(day), [](const Attempt& one) {
                              return to_text(one.arrival.time.value());
                            })->number;
    hear(withdraw(gradebook, policy(), {"scale", "", name, number, false, restores, true, "staff", "a test"})
             .changes);
  }

  // Whatever has happened, a release never leaves a class on two rubrics, or on an old one.
  void try_release() {
    if (is_released_) return;
    const Task task_now = current();
    try {
      hear(release(gradebook, policy(), "scale", &task_now, "staff", change_line).changes);
    } catch (const InputError&) {
      REQUIRE((is_interrupted_ || graded_max_ != max_));
      return;
    }
    is_released_ = true;
    const CourseMarks course(gradebook, policy());
    for (const Mark& mark : course.marks_for("scale").marks)
      REQUIRE((!mark.has_score() || (mark.standing == Standing::graded && mark.result.max == max_)));
  }

  void check_hand_ins() {
    for (const auto& [name, student] : students_) {
      std::multiset<std::string> expected;
      for (const int day : student.entered)
        expected.insert(
            fmt::format("{} {} {}", noon_of(day), student.uploads.at(day), student.withdrawn.contains(day)));
      std::multiset<std::string> stored;
      for (const Attempt& attempt : gradebook.attempts("scale", gradebook.directory().named(name))) {
        stored.insert(fmt::format("{} {} {}", to_text(attempt.arrival.time.value()),
                                  gradebook.sources_of(attempt.id).at("a.cu"), attempt.is_withdrawn));
      }
      REQUIRE(stored == expected);
    }
  }

  void check_marks() {
    const CourseMarks course(gradebook, policy());
    for (const auto& [name, student] : students_) {
      const Mark mark = course.mark_for("scale", course.directory().named(name));
      const std::optional<int> percent = student.expected(rule_);
      REQUIRE(mark.standing == (percent ? Standing::graded : Standing::missing));
      REQUIRE(mark.result.score == percent.value_or(0) * graded_max_ / 100.0);
      const auto last = last_scores_.find(name);
      REQUIRE((last == last_scores_.end() || last->second == mark.result.score || told_.contains(name)));
      last_scores_[name] = mark.result.score;
    }
    told_.clear();
  }

  std::mt19937 random_;
  std::string rule_;
  std::map<std::string, ModelStudent> students_;
  std::set<int> timed_downloads_;
  int max_ = 100;         // in task.yaml
  int graded_max_ = 100;  // at the last grade that finished
  int reasons_ = 0;
  bool is_interrupted_ = false;
  bool is_released_ = false;
  std::map<std::string, double> last_scores_;
  std::set<std::string> told_;  // whose moves have had a line since those scores
};

SLOW_TEST_CASE("terms: no hand-in or time is lost and no mark moves without a line that says why") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    RandomTerm(seed).play();
  }
}

}  // namespace
}  // namespace warpgrade::testing
