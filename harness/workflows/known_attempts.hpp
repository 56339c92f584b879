// Tells a hand-in that the gradebook has already from a new one. Downloads are repeated, overlap and come out
// of order, and none of that may lose a hand-in or its time, or put an old one in front of a newer.
#pragma once

#include "course/gradebook/records.hpp"

namespace warpgrade {

// What the gradebook has seen of a download before.
struct DownloadHistory {
  std::set<AttemptId> from_same_content;  // attempts held by earlier downloads with the very same entries
  std::set<AttemptId> from_same_path;     // and by those that were at the same place, with other entries
  bool is_repeat = false;                 // the very same entries have been entered before
  bool brings_new_work = false;           // somebody has never handed in one of its entries before
};

struct Sighting {
  std::string source_hash;
  Arrival arrival;
  bool is_alone = true;  // the download has nothing else for the student
};

// The attempt, of one student's, that the sighting is. Null if it is a new hand-in.
const Attempt* known_attempt(const std::vector<Attempt>& attempts, const Sighting& sighting,
                             const DownloadHistory& download);

// What a known attempt's arrival becomes when it is seen again. It never loses its time.
Arrival merged_arrival(const Arrival& stored, Arrival seen, const DownloadHistory& download);

}  // namespace warpgrade
