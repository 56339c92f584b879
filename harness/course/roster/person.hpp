// A person as one source describes them: a row of a sheet, or the name of a file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpgrade {

enum class IdKind : std::uint8_t {
  id,  // the institution's
  login,
  email,
  canvas,
  platform,     // the user number of a platform that is read through a name pattern
  participant,  // holds for one task only: Moodle's, and that of anonymous marking
  label,        // the name of a file or folder that a person chose
  entry,        // what staff have said that an entry of one task's download belongs to
};

std::string_view name_of(IdKind kind);
IdKind id_kind_named(std::string_view name);

struct Identifier {
  IdKind kind = IdKind::id;
  std::string value;
  std::string task;  // empty unless it holds for one task only

  bool operator==(const Identifier&) const = default;
};

// The form in which ids are compared: without case, a leading # and leading zeros, which spreadsheets drop.
std::string comparable_id(std::string_view value);

struct Person {
  std::string name;  // the full one; empty if unknown
  std::vector<Identifier> ids;
  std::string nickname;  // resembles the name or an id, and decides nothing: Canvas's "novakmira"

  // The first of that kind, or empty.
  std::string id(IdKind kind) const;
};

// What to call a person until they have a row of their own.
std::string describe(const Person& person);

// Whether nothing is known of them but a code that stands in for their name in one task.
bool is_anonymous(const Person& person);

// "Novak, Mira" and "mira novák" give the same words, in the order of speech.
std::vector<std::string> name_words(std::string_view name);

// Whether a platform could have made the nickname of the name: "novakmira" of "Mira Novak", but not "larks".
bool is_made_of(std::string_view nickname, std::string_view name);

}  // namespace warpgrade
