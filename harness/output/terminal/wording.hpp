// How marks are put into words, the same on a terminal, in a sheet and on a page.
#pragma once

#include "course/marks/mark.hpp"

namespace warpgrade {

// "72/100", "95/100 +5", or "-" where there is no score.
std::string score_text(const Mark& mark);
// "+5", "-2.5".
std::string signed_points(double points);
// The kinds of its errors and warnings, the most telling first.
std::vector<std::string> kinds_found(const Result& result);
// "2 days late", "late, within the grace period", or empty.
std::string lateness_text(const Mark& mark);
// Why the mark is under review, for staff. Empty if it is not.
std::string review_text(const Mark& mark);
// The same without names of files, which may be somebody else's, and without staff's own business.
std::string review_text_for_student(const Mark& mark);
// Why staff should look at a mark, apart from a review: a low score for real work, or an old adjustment.
std::vector<std::string> second_look_reasons(const Mark& mark, const TaskPolicy& policy);
// "2 days late", "style: read the code".
std::string step_text(const MarkStep& step);
// "score 80", "criterion style 5".
std::string describe(const Adjustment& adjustment);
// Who it is and when it came: a line for each fact that is known.
std::vector<std::pair<std::string, std::string>> facts_of(const Mark& mark, const TaskPolicy& policy);
// On the course's clock.
std::string local_time(const Moment& moment, const TaskPolicy& policy);
// What a student is told in a platform's comment box. Hidden cases keep their details unless `reveal`.
std::vector<std::string> feedback_lines(const Mark& mark, bool reveal);

// Names for files and folders, safe on any system and different for each owner.
class FileNames {
 public:
  std::string name_for(const std::string& owner);

 private:
  std::set<std::string> taken_;
};

}  // namespace warpgrade
