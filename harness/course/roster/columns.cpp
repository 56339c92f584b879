#include "course/roster/columns.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

struct RoleInfo {
  std::string_view name;
  std::string_view headings;  // folded; an earlier one is preferred
};

// In the order of the enumeration.
constexpr auto roles = std::to_array<RoleInfo>({
    {"id",
     "sisuserid orgdefinedid studentid studentnumber studentno idnumber idnummer matrikelnr matrikelnummer "
     "matricola codiceidentificativo numerodidentification sid userid id"},
    {"login", "sisloginid username login loginid netid user userlogin anmeldename benutzername nomeutente"},
    {"email",
     "email emailaddress mail emailadresse indirizzoemail indirizzodipostaelettronica adressedecourriel "
     "direcciondecorreo"},
    {"canvas", "canvasid canvasuserid"},
    {"participant", "identifier identificativo identificatore identifiant identificador"},
    {"name",
     "fullname studentname name student vollstandigername nomecompleto nomecognome cognomenome nomeecognome "
     "cognomeenome nomcomplet nombrecompleto studente"},
    {"first_name", "firstname givenname forename first vorname nome prenom nombre"},
    {"last_name", "lastname surname familyname last nachname cognome nomdefamille apellidos"},
    {"team", "team teamname squadra"},
    {"group", "group groupname gruppo gruppe groupe grupo"},
    {"time",
     "lastmodifiedsubmission ultimamodificaconsegna zuletztgeandertabgabe dernieremodificationtravailremis "
     "ultimamodificacionentrega submittedat submitted submissiontime submissiondate handedin timestamp time"},
    {"grade", "grade valutazione bewertung calificacion voto score mark points"},
    {"max",
     "maximumgrade valutazionemassima bestwertung maximalebewertung notemaximale calificacionmaxima max"},
    {"feedback",
     "feedbackcomments commenti commentidifeedback feedbackalskommentar feedbackparcommentaires "
     "comentariosderetroalimentacion feedback"},
    {"changeable", "gradecanbechanged lavalutazionepuoesseremodificata bewertungkanngeandertwerden"},
});
static_assert(roles.size() == static_cast<std::size_t>(Role::changeable) + 1);

// "SIS User ID" is known; "SIS User ID,Section" is a row that was split at the wrong separator.
bool is_usual_heading(const std::string& heading) {
  const std::string word = fmt::format(" {} ", folded(heading));
  return std::ranges::any_of(
      roles, [&](const RoleInfo& role) { return contains(fmt::format(" {} ", role.headings), word); });
}

std::optional<std::size_t> column_headed(const Sheet& sheet, const std::string& word) {
  const auto& cells = sheet.header.cells;
  const auto found =
      std::ranges::find_if(cells, [&](const SheetCell& cell) { return folded(cell.text) == word; });
  return found == cells.end() ? std::nullopt : std::optional<std::size_t>(found - cells.begin());
}

// "Lab 2" is enough for "Lab 2 (7731)".
bool is_called(const std::string& heading, const std::string& given) {
  const std::vector<std::string> words = folded_words(heading);
  const std::vector<std::string> first = folded_words(given);
  return !first.empty() && std::ranges::mismatch(first, words).in1 == first.end();
}

std::size_t named_column(const Sheet& sheet, const std::string& given) {
  const std::vector<std::string> headings = sheet.headings();
  if (const auto exact = std::ranges::find(headings, given); exact != headings.end())
    return exact - headings.begin();
  if (const auto column = column_headed(sheet, folded(given))) return *column;
  std::vector<std::string> fitting;
  std::ranges::copy_if(headings, std::back_inserter(fitting),
                       [&](const auto& heading) { return is_called(heading, given); });
  if (fitting.size() == 1) return named_column(sheet, fitting.front());
  if (fitting.empty())
    throw InputError(
        fmt::format("{} has no column '{}'{}", sheet.file.string(), given, suggest(given, headings)));
  throw InputError(fmt::format("in {}, '{}' could be the column '{}'", sheet.file.string(), given,
                               fmt::join(fitting, "' or '")));
}

// Moodle writes "Participant 7001" in the user's language, at times without the space.
bool is_participant(const std::string& text) {
  const std::size_t last_letter = text.find_last_not_of("0123456789");
  return last_letter != std::string::npos && last_letter >= 3 && last_letter + 1 < text.size();
}

void recognise_platform(ClassSheet& sheet) {
  const auto id = column_headed(sheet, "id");
  const auto is_marker = [](const SheetRow& row) { return folded(row.text(0)) == "pointspossible"; };
  const auto marker = std::ranges::find_if(sheet.rows, is_marker);
  if (id && column_headed(sheet, "student") &&
      (column_headed(sheet, "section") || marker != sheet.rows.end())) {
    sheet.platform = Platform::canvas;
    if (sheet.has(Role::id) && sheet.columns.at(Role::id) == *id) sheet.columns.erase(Role::id);
    sheet.columns[Role::canvas] = *id;
    if (marker != sheet.rows.end()) sheet.points_possible = *marker;
    // Below the header stand rows about the columns, and at the end Canvas's own "Test Student".
    std::erase_if(sheet.rows, [&](const SheetRow& row) {
      return is_marker(row) || (row.text(0).empty() && row.text(*id).empty()) ||
             row.text(0) == "Student, Test";
    });
    return;
  }
  const std::size_t first =
      sheet.has(Role::participant) ? sheet.columns.at(Role::participant) : id.value_or(0);
  const bool is_moodle =
      (sheet.has(Role::participant) ||
       (sheet.has(Role::grade) && (sheet.has(Role::max) || sheet.has(Role::time)))) &&
      std::ranges::any_of(sheet.rows, [&](const SheetRow& row) { return is_participant(row.text(first)); });
  if (sheet.has(Role::participant) && !is_moodle) sheet.columns.emplace(Role::id, first);
  sheet.columns.erase(Role::participant);
  if (!is_moodle) return;
  sheet.platform = Platform::moodle;
  if (sheet.has(Role::id) && sheet.columns.at(Role::id) == first) sheet.columns.erase(Role::id);
  sheet.columns[Role::participant] = first;
}

}  // namespace

ColumnNames parse_column_names(const std::vector<std::string>& words) {
  ColumnNames names;
  for (const std::string& word : words) {
    const std::size_t sign = word.find('=');
    const std::string name = sign == std::string::npos ? "grade" : word.substr(0, sign);
    const auto* role = std::ranges::find(roles, name, &RoleInfo::name);
    if (role == roles.end()) {
      std::vector<std::string> known;
      known.reserve(roles.size());
      for (const RoleInfo& info : roles) known.emplace_back(info.name);
      throw InputError(fmt::format("--column {}: there is no role '{}'{}", word, name, suggest(name, known)));
    }
    names[static_cast<Role>(role - roles.begin())] = word.substr(sign + 1);
  }
  return names;
}

const std::string& ClassSheet::text(const SheetRow& row, Role role) const {
  return row.text(has(role) ? columns.at(role) : row.cells.size());
}

ClassSheet read_class_sheet(const fs::path& file, const ColumnNames& names) {
  ClassSheet sheet{read_sheet(file, [&](const std::string& heading) {
    return is_usual_heading(heading) || std::ranges::any_of(names, [&](const auto& name) {
             return folded(heading) == folded(name.second);
           });
  })};
  for (std::size_t role = 0; role < roles.size(); ++role) {
    for (const std::string& heading : split(roles.at(role).headings, ' ')) {
      if (const auto column = column_headed(sheet, heading))
        sheet.columns.emplace(static_cast<Role>(role), *column);
    }
  }
  recognise_platform(sheet);
  for (const auto& [role, heading] : names) {
    const std::size_t column = named_column(sheet, heading);
    std::erase_if(sheet.columns, [&](const auto& entry) { return entry.second == column; });
    sheet.columns[role] = column;
  }
  if (sheet.columns.empty() || sheet.columns.begin()->first > Role::last_name) {
    throw InputError(
        fmt::format("no column of {} tells who a row is: its headings are '{}'; name one with --column "
                    "id=HEADING, or with "
                    "login=, email= or name=",
                    file.string(), fmt::join(sheet.headings(), "', '")));
  }
  return sheet;
}

}  // namespace warpgrade
