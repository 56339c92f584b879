#include "course/policy/moment.hpp"

#include <date/tz.h>

#include <algorithm>
#include <array>
#include <regex>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::string_view, 12> month_names = {"january gennaio januar janner janvier enero",
                                                          "february febbraio februar fevrier febrero",
                                                          "march marzo marz mars",
                                                          "april aprile avril abril",
                                                          "may maggio mai mayo",
                                                          "june giugno juni juin junio",
                                                          "july luglio juli juillet julio",
                                                          "august agosto aout",
                                                          "september settembre septembre septiembre",
                                                          "october ottobre oktober octobre octubre",
                                                          "november novembre noviembre",
                                                          "december dicembre dezember decembre diciembre"};

// 0 unless the word is the name of just one month, or three or more of its first letters.
unsigned month_named(const std::string& word) {
  unsigned found = 0;
  for (unsigned month = 1; word.size() >= 3 && month <= month_names.size(); ++month) {
    if (!contains(fmt::format(" {}", month_names.at(month - 1)), " " + word)) continue;
    if (found != 0) return 0;
    found = month;
  }
  return found;
}

struct Day {
  date::year_month_day date;
  std::string rest;
};

Day day_of(const std::string& year, unsigned month, const std::string& day, std::string rest) {
  return {date::year(std::stoi(year)) / date::month(month) / date::day(std::stoi(day)), std::move(rest)};
}

std::optional<Day> leading_day(const std::string& text) {
  static const std::regex year_first(R"((\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)(.*))");
  static const std::regex dotted(R"((\d\d?)\.(\d\d?)\.(\d{4})(?!\d)(.*))");
  // Both may follow the name of a day of the week.
  static const std::regex day_first(
      R"((?:[^\d ]+ )?(\d\d?)\.?[ -](?:de )?([^\d ,-]+),?[ -](?:de )?(\d{4})(?!\d)(.*))");
  static const std::regex month_first(R"((?:[^\d ]+ )?([^\d ]+) (\d\d?),? (\d{4})(?!\d)(.*))");
  std::smatch part;
  if (std::regex_match(text, part, year_first)) return day_of(part[1], std::stoi(part[2]), part[3], part[4]);
  if (std::regex_match(text, part, dotted)) return day_of(part[3], std::stoi(part[2]), part[1], part[4]);
  if (std::regex_match(text, part, day_first))
    return day_of(part[3], month_named(folded(part[2].str())), part[1], part[4]);
  if (std::regex_match(text, part, month_first))
    return day_of(part[3], month_named(folded(part[1].str())), part[2], part[4]);
  return std::nullopt;
}

bool add_time_of_day(const std::string& text, Moment& moment) {
  static const std::regex time(
      R"((?:t|[-_]|,? (?:at )?)(\d\d?)[-:._]?(\d\d)(?:[-:._](\d\d)(?:\.\d+)?)?(?: ?([ap])m| uhr)?)"
      R"((?: ?(z|utc|gmt))?(?: ?([-+])(\d\d):?(\d\d)?)?)");
  std::smatch part;
  if (!std::regex_match(text, part, time)) return false;
  const auto number = [&](std::size_t group) { return part[group].matched ? std::stoi(part[group]) : 0; };
  int hour = number(1);
  if (hour > (part[4].matched ? 12 : 23) || number(2) > 59 || number(3) > 60 || number(7) > 14) return false;
  if (part[4].matched) hour = hour % 12 + (part[4] == "p" ? 12 : 0);
  moment.clock += hour * 1h + number(2) * 1min + number(3) * 1s;
  moment.precision = part[3].matched ? 1s : 1min;
  if (part[5].matched || part[6].matched)
    moment.offset = (part[6] == "-" ? -1 : 1) * (number(7) * 1h + number(8) * 1min);
  return true;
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
    throw InputError(fmt::format("there is no time zone '{}'{}", zone, suggest(zone, names)));
  }
}

}  // namespace

std::optional<Moment> moment_in(std::string_view text) {
  constexpr std::size_t longest = 80;
  if (text.size() > longest) return std::nullopt;
  std::string plain = lower_case(text);
  for (const char* space : {"\u00a0", "\u202f", "  "}) plain = replace_all(plain, space, " ");
  const std::optional<Day> day = leading_day(std::string(trim(plain)));
  if (!day || !day->date.ok()) return std::nullopt;
  Moment moment{date::sys_days(day->date).time_since_epoch(), std::nullopt, 24h};
  return day->rest.empty() || add_time_of_day(day->rest, moment) ? std::optional(moment) : std::nullopt;
}

Moment parse_moment(std::string_view text) {
  if (const auto moment = moment_in(text)) return *moment;
  throw InputError(fmt::format("cannot read '{}' as a time{}; write it as 2027-03-02 23:59", text,
                               contains(text, "/") ? ", as day and month could be either way round" : ""));
}

std::string to_text(const Moment& moment) {
  const char* form = moment.precision == 1s ? "%F %T" : "%F %R";
  std::string text = date::format(moment.precision == 24h ? "%F" : form, date::sys_seconds(moment.clock));
  if (!moment.offset) return text;
  const auto minutes = std::chrono::abs(*moment.offset) / 1min;
  return fmt::format("{} {}{:02}:{:02}", text, *moment.offset < 0s ? '-' : '+', minutes / 60, minutes % 60);
}

std::optional<Seconds> duration_in(std::string_view text) {
  if (contains(text, "\u00a0")) return duration_in(replace_all(std::string(text), "\u00a0", " "));
  const std::size_t unit_start = std::min(text.find_first_not_of("+0123456789., "), text.size());
  const std::optional<double> count = typed_number(text.substr(0, unit_start));
  const std::string unit = lower_case(trim(text.substr(unit_start)));
  constexpr double most = 1e6;
  if (!count || *count > most) return std::nullopt;
  if (*count == 0) return 0s;
  const std::array<std::pair<std::string_view, Seconds>, 5> units = {
      {{"seconds", 1s}, {"minutes", 1min}, {"hours", 1h}, {"days", 24h}, {"weeks", 7 * 24h}}};
  for (const auto& [name, length] : units) {
    if (!unit.empty() && name.starts_with(unit)) return std::chrono::round<Seconds>(*count * length);
  }
  return std::nullopt;
}

std::string to_text(Seconds duration) {
  std::vector<std::string> parts;
  if (duration >= 24h) parts.push_back(count_of(duration / 24h, "day"));
  if (duration % 24h >= 1h) parts.push_back(fmt::format("{} h", duration % 24h / 1h));
  if (duration % 1h >= 1min && duration < 24h) parts.push_back(fmt::format("{} min", duration % 1h / 1min));
  return parts.empty() ? fmt::format("{} s", duration.count()) : fmt::format("{}", fmt::join(parts, " "));
}

void check_zone(const std::string& zone) {
  zone_named(zone);
}

Seconds utc_of(const Moment& moment, const std::string& zone, Repeat repeat) {
  if (moment.offset || zone.empty()) return moment.clock - moment.offset.value_or(0s);
  return zone_named(zone)
      ->to_sys(date::local_seconds(moment.clock),
               repeat == Repeat::earlier ? date::choose::earliest : date::choose::latest)
      .time_since_epoch();
}

Seconds clock_at(Seconds utc, const std::string& zone) {
  return zone.empty() ? utc : zone_named(zone)->to_local(date::sys_seconds(utc)).time_since_epoch();
}

}  // namespace warpgrade
