// What abbreviations such as CET and PDT stand for, by the system's time zone database.
#pragma once

#include "course/policy/moment.hpp"

namespace warpgrade {

// Nothing if it stands for several offsets, as CST and IST do, or is not in force at that time: people write
// "CET" in summer both for local time and for +01:00.
std::optional<Seconds> offset_of_abbreviation(std::string_view abbreviation, Seconds clock);

}  // namespace warpgrade
