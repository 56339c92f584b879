// Times as people and learning platforms write them, with or without a time zone.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace warpgrade {

using Seconds = std::chrono::seconds;

// A time without an offset is kept as it was read, and takes the course's zone whenever it is used.
struct Moment {
  Seconds clock{};                // what the clock on the wall showed, since 1970
  std::optional<Seconds> offset;  // of that clock from UTC
  Seconds precision{1};           // a day for a date alone, a minute for a time without seconds

  bool operator==(const Moment&) const = default;
};

// Reads ISO 8601, and dates with a month's name in most European languages. "3/4/2026" is not read, as it
// means two different days.
std::optional<Moment> moment_in(std::string_view text);
// The same, but throws InputError.
Moment parse_moment(std::string_view text);
// "2026-03-02 23:41 +01:00". Reading it gives the same moment.
std::string to_text(const Moment& moment);

// "15 min", "2 days", "1h30m", "0:15". Nothing if it is no such length of time.
std::optional<Seconds> duration_in(std::string_view text);
// "1 day 2 h", in at most two units.
std::string to_text(Seconds duration);

// Throws InputError unless the system knows the zone.
void check_zone(const std::string& zone);

// Which one is meant where a clock shows the same time twice in a night.
enum class Repeat : std::uint8_t { earlier, later };

// Both are in seconds since 1970. An empty zone is UTC.
Seconds utc_of(const Moment& moment, const std::string& zone, Repeat repeat);
Seconds clock_at(Seconds utc, const std::string& zone);

}  // namespace warpgrade
