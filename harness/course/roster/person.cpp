#include "course/roster/person.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

constexpr std::array<std::string_view, 8> id_kind_names = {"id",       "login",       "email", "canvas",
                                                           "platform", "participant", "label", "entry"};

}  // namespace

std::string_view name_of(IdKind kind) {
  return id_kind_names.at(static_cast<std::size_t>(kind));
}

IdKind id_kind_named(std::string_view name) {
  return static_cast<IdKind>(std::find(id_kind_names.begin(), id_kind_names.end() - 1, name) -
                             id_kind_names.begin());
}

std::string comparable_id(std::string_view value) {
  if (value.starts_with('#')) value.remove_prefix(1);
  if (is_digits(value)) value.remove_prefix(std::min(value.find_first_not_of('0'), value.size() - 1));
  return lower_case(value);
}

std::string Person::id(IdKind kind) const {
  const auto found = std::ranges::find(ids, kind, &Identifier::kind);
  return found == ids.end() ? "" : found->value;
}

std::string describe(const Person& person) {
  if (!person.name.empty()) return person.name;
  if (!person.nickname.empty()) return person.nickname;
  if (std::string login = person.id(IdKind::login); !login.empty()) return login;
  if (person.ids.empty()) return "";
  const Identifier& first = *std::ranges::min_element(person.ids, {}, &Identifier::kind);
  return first.kind == IdKind::participant ? "Participant " + first.value : first.value;
}

bool is_anonymous(const Person& person) {
  return person.name.empty() && !person.id(IdKind::participant).empty() &&
         std::ranges::none_of(person.ids, &std::string::empty, &Identifier::task);
}

std::vector<std::string> name_words(std::string_view name) {
  const std::size_t comma = name.find(',');
  if (comma == std::string_view::npos) return folded_words(name);
  return folded_words(fmt::format("{} {}", name.substr(comma + 1), name.substr(0, comma)));
}

bool is_made_of(std::string_view nickname, std::string_view name) {
  const std::string letters = folded(nickname);
  const std::vector<std::string> words = name_words(name);
  // Platforms drop or respell accented letters, so one word suffices.
  return std::ranges::any_of(words, [&](const std::string& word) {
    return word.size() > 2 ? contains(letters, word) : letters.starts_with(word) || letters.ends_with(word);
  });
}

}  // namespace warpgrade
