#include "course/intake/competing_entries.hpp"

#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

namespace warpgrade {

void withhold_competing_entries(std::vector<HandIn>& hand_ins) {
  std::map<StudentId, std::vector<HandIn*>> by_student;
  for (HandIn& hand_in : hand_ins) by_student[hand_in.student].push_back(&hand_in);
  std::vector<HandIn> kept;
  for (const auto& [student, rivals] : by_student) {
    std::set<std::pair<Seconds, std::int64_t>> places;
    std::vector<std::string> origins;
    bool differ = false;
    for (const HandIn* rival : rivals) {
      if (rival->time || rival->submission->upload > 0)
        places.emplace(rival->time ? rival->time->clock : Seconds(), rival->submission->upload);
      origins.push_back(rival->submission->origin);
      differ |= rival->submission->sources != rivals.front()->submission->sources;
    }
    for (const HandIn* rival : std::span(rivals).first(places.size() == rivals.size() ? rivals.size() : 1))
      kept.push_back(*rival);
    if (places.size() == rivals.size() || !differ) continue;
    kept.back().problem =
        fmt::format("{} differ, and nothing tells which is the later; leave all but one out with --skip",
                    fmt::join(origins, " and "));
    kept.back().needs_settling = true;
  }
  hand_ins = std::move(kept);
}

}  // namespace warpgrade
