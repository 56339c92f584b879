// Converts between UTC and a course's clock.
#include <date/tz.h>

#include <set>

#include <fmt/format.h>

#include "course/policy/zone_abbreviation.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct AbbreviatedZone {
  std::string name;
  Seconds offset;
  bool is_in_force;
};

// Among one zone for each common abbreviation, those that use it at that time or half a year later.
std::vector<AbbreviatedZone> zones_abbreviated(std::string_view abbreviation, Seconds clock) {
  std::vector<AbbreviatedZone> found;
  for (const date::time_zone& zone : date::get_tzdb().zones) {
    if (!contains(
            " America/New_York America/Chicago America/Denver America/Los_Angeles America/Anchorage "
            "America/Halifax Pacific/Honolulu Europe/London Europe/Lisbon Europe/Paris Europe/Athens "
            "Europe/Moscow Asia/Jerusalem Asia/Kolkata Asia/Shanghai Asia/Hong_Kong Asia/Seoul Asia/Tokyo "
            "Australia/Perth Australia/Adelaide Australia/Sydney Pacific/Auckland ",
            " " + zone.name() + " "))
      continue;
    for (const int days : {0, 182}) {
      const date::sys_info info = zone.get_info(date::local_seconds(clock + date::days(days))).first;
      if (lower_case(info.abbrev) == lower_case(abbreviation))
        found.push_back({zone.name(), info.offset, days == 0});
    }
  }
  return found;
}

const date::time_zone* zone_named(const std::string& zone) {
  try {
    return date::locate_zone(zone);
  } catch (const std::runtime_error&) {
    std::vector<std::string> names;
    try {
      for (const date::time_zone& known : date::get_tzdb().zones) names.push_back(known.name());
    } catch (const std::runtime_error&) {
      throw InputError("this machine has no time zones; install the package tzdata");
    }
    std::set<std::string> meant;
    constexpr date::sys_days a_january = date::year(2026) / 1 / 15;
    for (const AbbreviatedZone& one : zones_abbreviated(zone, a_january.time_since_epoch()))
      meant.insert(one.name);
    if (!meant.empty())
      throw InputError(fmt::format("'{}' is an abbreviation; name the zone by its city, as in {}", zone,
                                   fmt::join(meant, " or ")));
    throw InputError(fmt::format("there is no time zone '{}'{}", zone, suggest(zone, names)));
  }
}

}  // namespace

void check_zone(const std::string& zone) {
  zone_named(zone);
}

std::optional<Seconds> offset_of_abbreviation(std::string_view abbreviation, Seconds clock) {
  check_zone("UTC");
  std::set<Seconds> offsets;
  bool is_in_force = false;
  for (const AbbreviatedZone& zone : zones_abbreviated(abbreviation, clock)) {
    offsets.insert(zone.offset);
    is_in_force |= zone.is_in_force;
  }
  return is_in_force && offsets.size() == 1 ? std::optional(*offsets.begin()) : std::nullopt;
}

Seconds utc_of(const Moment& moment, const std::string& zone, Repeat repeat) {
  if (moment.offset || zone.empty()) return moment.clock - moment.offset.value_or(Seconds());
  return zone_named(zone)
      ->to_sys(date::local_seconds(moment.clock),
               repeat == Repeat::earlier ? date::choose::earliest : date::choose::latest)
      .time_since_epoch();
}

Seconds clock_at(Seconds utc, const std::string& zone) {
  return zone.empty() ? utc : zone_named(zone)->to_local(date::sys_seconds(utc)).time_since_epoch();
}

}  // namespace warpgrade
