#include "workflows/known_attempts.hpp"

#include <algorithm>

#include "course/marks/mark.hpp"

namespace warpgrade {
namespace {

// The platform's own number or time names one upload, whatever time staff give it.
bool is_same_upload(const Arrival& stored, const Arrival& seen) {
  return (seen.upload > 0 && stored.upload == seen.upload) ||
         (seen.platform_time && stored.platform_time == seen.platform_time);
}

bool is_other_upload(const Arrival& stored, const Arrival& seen) {
  return (seen.upload > 0 && stored.upload > 0 && stored.upload != seen.upload) ||
         (seen.platform_time && stored.platform_time && stored.platform_time != seen.platform_time);
}

// One file may give a time to the minute, and another the same time to the second.
bool is_same_time(const std::optional<Moment>& first, const std::optional<Moment>& second) {
  if (!first || !second || first->precision != second->precision) {
    return first && second && first->offset == second->offset &&
           std::chrono::floor<std::chrono::minutes>(first->clock) ==
               std::chrono::floor<std::chrono::minutes>(second->clock);
  }
  return utc_of(*first, "", Repeat::earlier) == utc_of(*second, "", Repeat::earlier);
}

class AttemptFinder {
 public:
  AttemptFinder(const std::vector<Attempt>& attempts, const Sighting& sighting,
                const DownloadHistory& download)
      : live_(in_order_of_arrival(attempts)),
        sighting_(sighting),
        seen_(sighting.arrival),
        download_(download) {
    for (const Attempt& attempt : attempts) {
      if (attempt.corrects == 0 && attempt.source_hash == sighting.source_hash &&
          attempt.arrival.problem == seen_.problem && !is_other_upload(attempt.arrival, seen_))
        twins_.push_back(&attempt);
    }
    std::ranges::stable_sort(twins_, {}, [](const Attempt* one) { return !one->is_withdrawn; });
  }

  const Attempt* find() const {
    if (twins_.empty()) return nullptr;
    if (const Attempt* same =
            twin_where([&](const Attempt* one) { return is_same_upload(one->arrival, seen_); }))
      return same;
    return seen_.time ? find_by_time() : find_without_time();
  }

 private:
  // The latest, and one that is not withdrawn if there is a choice.
  template <typename Condition>
  const Attempt* twin_where(const Condition& condition) const {
    const auto found = std::find_if(twins_.rbegin(), twins_.rend(), condition);
    return found == twins_.rend() ? nullptr : *found;
  }

  bool was_in_this_download(const Attempt* attempt) const {
    return download_.from_same_content.contains(attempt->id);
  }

  const Attempt* find_by_time() const {
    const auto has_the_time = [&](const Attempt* one) { return is_same_time(one->arrival.time, seen_.time); };
    if (const Attempt* same = twin_where(has_the_time)) return same;
    // Other files came at that time, so this is an old download with a newer list of times.
    const bool is_time_taken = std::ranges::any_of(live_, [&](const Attempt* one) {
      return has_the_time(one) && one->source_hash != sighting_.source_hash && one->arrival.problem.empty();
    });
    if (is_time_taken && seen_.upload == 0 && !seen_.platform_time && seen_.problem.empty())
      return twins_.back();
    // An attempt that was entered without a time is given one now.
    return twin_where([&](const Attempt* one) {
      return !one->arrival.time && (was_in_this_download(one) || (!live_.empty() && one == live_.back()));
    });
  }

  const Attempt* find_without_time() const {
    const Attempt* repeated = twin_where([&](const Attempt* one) { return was_in_this_download(one); });
    const bool is_latest = !live_.empty() && std::ranges::count(twins_, live_.back()) > 0;
    if (is_latest) return live_.back();
    const Attempt* twin = repeated != nullptr ? repeated : twins_.back();
    // One with a problem must not come back once staff have settled it.
    if (!seen_.problem.empty() || twin->is_withdrawn) return twin;
    return sighting_.is_alone && has_gone_back(*twin) ? nullptr : twin;
  }

  // Whether the student has gone back to older files, and staff are not just grading an older download.
  // Either the place that gave the latest attempt now holds these files, or the download is itself a new one.
  bool has_gone_back(const Attempt& twin) const {
    if (download_.from_same_path.contains(live_.back()->id)) return true;
    return !download_.is_repeat && download_.brings_new_work && !download_.from_same_path.contains(twin.id);
  }

  std::vector<const Attempt*> live_;
  std::vector<const Attempt*> twins_;  // with the same files, the withdrawn ones first
  const Sighting& sighting_;
  const Arrival& seen_;
  const DownloadHistory& download_;
};

}  // namespace

const Attempt* known_attempt(const std::vector<Attempt>& attempts, const Sighting& sighting,
                             const DownloadHistory& download) {
  return AttemptFinder(attempts, sighting, download).find();
}

Arrival merged_arrival(const Arrival& stored, Arrival seen, const DownloadHistory& download) {
  const bool is_same = is_same_upload(stored, seen);
  const bool is_overruled = is_same && seen.time && seen.time != seen.platform_time;
  if (stored.time && !is_overruled) seen.time = stored.time;
  // A platform takes its flag back after an extension, which only a newer download of the upload can tell.
  if (download.is_repeat || !is_same) seen.marked_late = stored.marked_late;
  if (!seen.platform_time) seen.platform_time = stored.platform_time;
  if (seen.upload == 0) seen.upload = stored.upload;
  return seen;
}

}  // namespace warpgrade
