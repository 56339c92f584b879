#include "course/roster/headings.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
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
     "sisuserid orgdefinedid studentid studentnumber studentno studentnr studentidnumber idnumber idnummer "
     "matrikelnr matrikelnummer matricola codiceidentificativo numerodidentification numeroetudiant "
     "numerodetudiant numerodeidentificacao numerodeidentificacion numerodeid matricula studentnummer "
     "universityid campusid registrationnumber rollnumber rollno emplid sid userid id uid"},
    {"login", "sisloginid username login loginid netid user userlogin anmeldename benutzername nomeutente"},
    {"email",
     "email emailaddress mail emailadresse indirizzoemail indirizzodipostaelettronica adressedecourriel "
     "direcciondecorreo courriel correo correoelectronico enderecodeemail emailadres studentemail"},
    {"canvas", "canvasid canvasuserid"},
    {"participant", "identifier identificativo identificatore identifiant identificador"},
    {"name",
     "fullname studentname name student vollstandigername nomecompleto nomecognome cognomenome nomeecognome "
     "cognomeenome nomcomplet nombrecompleto volledigenaam studente nom naam"},
    {"first_name", "firstname givenname forename first vorname nome prenom nombre voornaam"},
    {"last_name",
     "lastname surname familyname last nachname cognome nomdefamille apellidos apellido sobrenome "
     "achternaam"},
    {"team", "team teamname squadra"},
    {"group", "group groupname gruppo gruppe groupe grupo groep"},
    {"time",
     "lastmodifiedsubmission ultimamodificaconsegna zuletztgeandertabgabe dernieremodificationtravailremis "
     "ultimamodificacionentrega ultimamodificacaoenvio ultimamodificacaosubmissao submittedat submitted "
     "submissiontime submissiondate handedin timestamp time"},
    {"grade", "grade valutazione bewertung calificacion voto cijfer score mark points"},
    {"max",
     "maximumgrade valutazionemassima bestwertung maximalebewertung notemaximale calificacionmaxima "
     "notamaxima "
     "maximumcijfer maxpoints maxscore maximum outof pointspossible max"},
    {"feedback",
     "feedbackcomments commenti commentidifeedback feedbackalskommentar feedbackparcommentaires "
     "comentariosderetroalimentacion comentariosdefeedback feedback"},
    {"changeable",
     "gradecanbechanged lavalutazionepuoesseremodificata lavalutazionepuoesserecambiata "
     "bewertungkanngeandertwerden lanotepeutetremodifiee lacalificacionpuedesercambiada notapodeseralterada "
     "anotapodeseralterada"},
    {"status", "status stato statut estado situacao"},
    {"due",
     "duedate termineconsegne datadiscadenza falligkeitsdatum abgabetermin datelimite datederemise "
     "fechadeentrega datadeentrega"},
    {"scale", "scale scala skala bareme escala"},
});
static_assert(roles.size() == static_cast<std::size_t>(Role::scale) + 1);

// "Student #" gives "studentnumber".
std::string heading_key(const std::string& heading) {
  return folded(heading) + (heading.ends_with('#') ? "number" : "");
}

}  // namespace

std::map<Role, std::size_t> roles_of(const std::vector<std::string>& headings) {
  std::map<Role, std::size_t> columns;
  std::map<Role, std::size_t> ranks;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    const std::string key = " " + heading_key(headings[column]) + " ";
    for (std::size_t index = 0; index < roles.size(); ++index) {
      const auto role = static_cast<Role>(index);
      const std::size_t rank = fmt::format(" {} ", roles.at(index).headings).find(key);
      if (rank == std::string::npos || (ranks.contains(role) && ranks.at(role) <= rank)) continue;
      ranks[role] = rank;
      columns[role] = column;
    }
  }
  return columns;
}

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

}  // namespace warpgrade
