// The roles that a column of a roster or grade sheet can have, and the headings that usually mean them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warpgrade {

// Those up to last_name tell who a row is.
enum class Role : std::uint8_t {
  id,
  login,
  email,
  canvas,
  participant,
  name,
  first_name,
  last_name,
  team,
  group,  // a team only where a platform says so, as it is as often a lab section
  time,
  grade,
  max,
  feedback,
  changeable,
  status,
  due,
  scale,
};

// The position among `headings` of each role that one of them has.
std::map<Role, std::size_t> roles_of(const std::vector<std::string>& headings);

// The headings that the user has named.
using ColumnNames = std::map<Role, std::string>;
// From "ROLE=HEADING", or a heading alone for the grade. Throws InputError.
ColumnNames parse_column_names(const std::vector<std::string>& words);

}  // namespace warpgrade
