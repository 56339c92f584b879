// Reads and writes dates and times. The date library parses, and ICU knows the months' names.
#include "course/policy/moment.hpp"

#include <date/date.h>
#include <unicode/dtfmtsym.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "course/policy/zone_abbreviation.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

using namespace std::chrono_literals;
using DateFields = date::fields<std::chrono::nanoseconds>;

// By folded name, long or short. Croatian is missing because its October is Polish for November.
std::map<std::string, unsigned> month_numbers() {
  std::map<std::string, unsigned> months;
  for (const char* language : {"en", "it", "de", "de_AT", "fr", "es", "pt", "nl", "ca", "gl",
                               "ro", "sv", "da", "nb",    "pl", "cs", "tr", "el", "ru", "uk"}) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::DateFormatSymbols symbols(icu::Locale(language), status);
    for (const auto context : {icu::DateFormatSymbols::FORMAT, icu::DateFormatSymbols::STANDALONE}) {
      for (const auto width : {icu::DateFormatSymbols::WIDE, icu::DateFormatSymbols::ABBREVIATED}) {
        std::int32_t count = 0;
        const icu::UnicodeString* names = symbols.getMonths(count, context, width);
        for (std::int32_t index = 0; index < count; ++index) {
          std::string name;
          months.emplace(folded_words(names[index].toUTF8String(name)).back(), index + 1);
        }
      }
    }
  }
  return months;
}

// English for a month's name or an unambiguous start of one, nothing for a filler, and else the word itself.
std::string english_word(const std::string& word) {
  const std::string plain = folded(word);
  if (contains(" de del d of at um alle ore à as uhr st nd rd th er ", " " + word + " ")) return "";
  if (plain.size() < 3) return word;
  static const std::map<std::string, unsigned> months = month_numbers();
  std::set<unsigned> found;
  for (auto month = months.lower_bound(plain); month != months.end() && month->first.starts_with(plain);
       ++month) {
    found.insert(month->second);
    if (month->first == plain) break;
  }
  return found.size() == 1 ? date::format("%b", date::month(*found.begin())) : word;
}

std::string in_english(std::string_view typed) {
  std::string text = lower_case(typed);
  for (const char* blank : {"\u00a0", "\u202f", ","}) text = replace_all(text, blank, " ");
  for (const char* dotted : {". m.", ".m.", ".m"}) {
    for (const char half : {'a', 'p'})
      text = replace_all(text, fmt::format(" {}{}", half, dotted), fmt::format(" {}m", half));
  }
  std::string english;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of("0123456789 .:/_+-()'", start), text.size());
    english += end == start ? text.substr(start, 1) : english_word(text.substr(start, end - start));
    start = std::max(end, start + 1);
  }
  return std::string(trim(english));
}

// On success `text` keeps only what follows, which must not continue a number.
bool take(std::string& text, const char* format, DateFields& fields) {
  std::istringstream stream(text + "\n");
  fields = {};
  fields.has_tod = true;
  std::string rest;
  if (!date::from_stream(stream, format, fields) || !std::getline(stream, rest)) return false;
  if (is_digits(rest.substr(0, 1))) return false;
  text = trim(rest);
  return true;
}

// All formats are tried, so that a day and a month which could be either way round are noticed.
std::optional<date::sys_days> take_day(std::string& text) {
  std::map<date::sys_days, std::string> readings;
  for (const char* format : {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d. %m. %Y", "%d/%m/%Y", "%m/%d/%Y",
                             "%d-%m-%Y", "%m-%d-%Y", "%d %b %Y", "%d. %b %Y", "%d %b. %Y", "%d. %b. %Y",
                             "%d-%b-%Y", "%d-%b.-%Y", "%b %d %Y", "%b. %d %Y"}) {
    std::string rest = text;
    DateFields fields;
    // A year of two digits could be the day.
    if (!take(rest, format, fields) || !fields.ymd.ok() || fields.ymd.year() < date::year(1000)) continue;
    readings.emplace(fields.ymd, rest);
    if (std::string_view(format).starts_with("%Y")) break;
  }
  if (readings.size() != 1) return std::nullopt;
  text = readings.begin()->second;
  return readings.begin()->first;
}

bool take_time_of_day(std::string& text, Moment& moment) {
  if (contains("t-_", text.substr(0, 1))) text = trim(text.substr(1));
  constexpr std::array formats = {"%H:%M:%S", "%H-%M-%S", "%H.%M.%S", "%H_%M_%S", "%H:%M", "%H-%M",
                                  "%H.%M",    "%H_%M",    "%Hh%M",    "%H",       "%1H%M", "%H%M"};
  DateFields fields;
  const auto* format =
      std::ranges::find_if(formats, [&](const char* one) { return take(text, one, fields); });
  if (format == formats.end() || fields.tod.minutes() > 59min || fields.tod.seconds() > 60s) return false;
  Seconds time = std::chrono::floor<Seconds>(fields.tod.to_duration());
  text = replace_all(text, ".", "");
  if (text.starts_with("am") || text.starts_with("pm")) {
    if (time >= 13h) return false;
    time = time % 12h + (text.front() == 'p' ? 12h : 0h);
    text = trim(text.substr(2));
  } else if (time > 24h || !contains(*format, "%M")) {
    return false;
  }
  moment.clock += time;
  moment.precision = contains(*format, "%S") ? 1s : 1min;
  return true;
}

// "z", "cet", "+01:00" or "gmt+1".
std::optional<Seconds> offset_in(std::string text, Seconds clock) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  const std::size_t sign = std::min(text.find_first_of("+-"), text.size());
  const std::string name(trim(text.substr(0, sign)));
  const bool is_utc = name.empty() || name == "z" || name == "utc" || name == "gmt";
  if (sign == text.size()) return is_utc ? 0s : offset_of_abbreviation(name, clock);
  std::string rest = text.substr(sign + 1);
  DateFields fields;
  if (!is_utc || !(take(rest, "%H:%M", fields) || take(rest, "%H", fields) || take(rest, "%H%M", fields)) ||
      !rest.empty() || fields.tod.hours() > 14h)
    return std::nullopt;
  return (text[sign] == '-' ? -1 : 1) * std::chrono::floor<Seconds>(fields.tod.to_duration());
}

}  // namespace

std::optional<Moment> moment_in(std::string_view text) {
  constexpr std::size_t longest = 80;
  if (text.size() > longest) return std::nullopt;
  std::string rest = in_english(text);
  std::optional<date::sys_days> day = take_day(rest);
  // The day of the week may come first.
  if (const std::size_t blank = rest.find(' '); !day && blank < rest.find_first_of("0123456789")) {
    rest = trim(rest.substr(blank));
    day = take_day(rest);
  }
  if (!day) return std::nullopt;
  Moment moment{day->time_since_epoch(), std::nullopt, 24h};
  if (!rest.empty() && !take_time_of_day(rest, moment)) return std::nullopt;
  if (rest.empty()) return moment;
  moment.offset = offset_in(rest, moment.clock);
  return moment.offset ? std::optional(moment) : std::nullopt;
}

Moment parse_moment(std::string_view text) {
  if (const auto moment = moment_in(text)) return *moment;
  const std::size_t blank = std::min(text.rfind(' '), text.size());
  const std::optional<Moment> start = moment_in(text.substr(0, blank));
  if (start && start->precision < 24h)
    throw InputError(
        fmt::format("cannot read '{}' as a time: '{}' is not one zone on that day; leave it out, or write an "
                    "offset such as +01:00",
                    printable_line(text), printable_line(trim(text.substr(blank)))));
  throw InputError(fmt::format("cannot read '{}' as a time{}; write it as 2027-03-02 23:59",
                               printable_line(text.substr(0, 100)),
                               contains(text, "/") ? ", as day and month could be either way round" : ""));
}

std::string to_text(const Moment& moment) {
  const char* form = moment.precision == 1s ? "%F %T" : "%F %R";
  std::string text = date::format(moment.precision == 24h ? "%F" : form, date::sys_seconds(moment.clock));
  if (!moment.offset) return text;
  const auto minutes = std::chrono::abs(*moment.offset) / 1min;
  return fmt::format("{} {}{:02}:{:02}", text, *moment.offset < 0s ? '-' : '+', minutes / 60, minutes % 60);
}

}  // namespace warpgrade
