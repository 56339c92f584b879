#include "course/marks/totals.hpp"

#include <algorithm>

namespace warpgrade {
namespace {

// One task's part in a student's total.
struct WeightedScore {
  Score* score = nullptr;
  double share = 0;  // of the task's maximum
  double weight = 0;
  bool is_droppable = true;
};

// Of two tasks that are as low, dropping the heavier helps more. At least one task always stays.
void drop_lowest(std::vector<WeightedScore>& parts, unsigned count) {
  std::ranges::stable_sort(parts, {}, [](const WeightedScore& part) {
    return std::tuple(!part.is_droppable, part.share, -part.weight);
  });
  for (; count > 0 && parts.size() > 1 && parts.front().is_droppable; --count) {
    parts.front().score->is_dropped = true;
    parts.erase(parts.begin());
  }
}

// A task that is dropped counts here too: until its mark is final, it may not be the lowest.
Standing standing_of_total(const std::vector<WeightedScore>& parts) {
  for (const Standing standing : {Standing::review, Standing::pending, Standing::graded, Standing::missing}) {
    if (std::ranges::any_of(parts,
                            [&](const WeightedScore& part) { return part.score->standing == standing; }))
      return standing;
  }
  return Standing::excused;
}

}  // namespace

void Totals::add(const TaskMarks& task) {
  for (const Mark& mark : task.marks) {
    Total& total = students_[mark.student->handle];
    total.student = mark.student;
    total.scores.resize(tasks_.size());
    total.scores.push_back({mark.standing, mark.result.score, mark.result.max, mark.result.bonus});
    // What is left accounts for the tasks that are not added here, too.
    total.late_days_spent = mark.late_days_left
                                ? policy_.late_days - std::min(policy_.late_days, *mark.late_days_left)
                                : total.late_days_spent + mark.late_days_spent;
  }
  tasks_.push_back(task.task);
}

unsigned Totals::late_days_left(const Total& total) const {
  return policy_.late_days - std::min(policy_.late_days, total.late_days_spent);
}

std::vector<Total> Totals::finish() const {
  std::vector<Total> totals;
  for (const auto& entry : students_) {
    Total& total = totals.emplace_back(entry.second);
    total.scores.resize(tasks_.size());
    std::vector<WeightedScore> parts;
    for (std::size_t task = 0; task < tasks_.size(); ++task) {
      Score& score = total.scores[task];
      const std::string& name = tasks_[task].name;
      if (score.standing == Standing::excused || policy_.weight_of(name) == 0) continue;
      const double points = score.points + (policy_.counts_bonus ? score.bonus : 0);
      parts.push_back({&score, score.max > 0 ? points / score.max : 0, policy_.weight_of(name),
                       !policy_.never_dropped.contains(name)});
    }
    const Standing standing = standing_of_total(parts);
    if (policy_.drop_lowest > 0) drop_lowest(parts, policy_.drop_lowest);
    double weights = 0;
    double earned = 0;
    for (const WeightedScore& part : parts) {
      weights += part.weight;
      earned += part.weight * part.share;
    }
    total.total = {standing, weights > 0 ? rounded_points(earned / weights * policy_.scale) : 0,
                   policy_.scale};
  }
  return totals;
}

}  // namespace warpgrade
