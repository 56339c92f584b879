#include "output/pages/finding_cards.hpp"

#include <fmt/format.h>

#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// "case ragged, block (0,1), thread (3,0)".
std::string first_occurrence(const Finding& finding) {
  std::vector<std::string> parts;
  if (!finding.case_name.empty()) parts.push_back("case " + finding.case_name);
  if (!finding.block.empty()) parts.push_back(fmt::format("block ({})", fmt::join(finding.block, ",")));
  if (!finding.thread.empty()) parts.push_back(fmt::format("thread ({})", fmt::join(finding.thread, ",")));
  return fmt::format("{}", fmt::join(parts, ", "));
}

// The first line says what is wrong. The rest, such as a rule's formula or the compiler's excerpt, backs it
// up.
Place headline_of(const Finding& finding) {
  Place place = place_of(finding);
  place.note = line_of(finding.message, 1);
  return place;
}

PageTexts describe_finding(const Finding& finding, const SourceListing& listing) {
  PageTexts texts = listing.link_to(place_of(finding));
  texts.insert({{"kind", std::string(name_of(finding.kind))},
                {"severity", std::string(name_of(finding.severity))},
                {"message", headline_of(finding).note},
                {"where", first_occurrence(finding)},
                {"other_cases", fmt::format("{}", fmt::join(finding.other_cases, ", "))}});
  return texts;
}

PageView finding_card(const Finding& finding, const std::string& anchor, SourceListing& listing) {
  const Place place = headline_of(finding);
  listing.annotate(place, finding.kind, finding.severity, anchor);
  const std::size_t line_break = finding.message.find('\n');
  PageView card{describe_finding(finding, listing)};
  card.texts.insert(
      {{"id", listing.lists(place) ? "" : anchor},
       {"details", line_break == std::string::npos ? "" : finding.message.substr(line_break + 1)},
       {"hint", std::string(trim(finding.hint))},
       {"explanation", finding.explanation}});
  for (const Place& related : finding.related) {
    listing.annotate(related, finding.kind, Severity::note);
    card.add("related", listing.link_to(related)).texts["message"] = related.note;
  }
  for (const Finding& effect : finding.effects) {
    // An effect's line is not where the fix goes, so it is marked as a note.
    if (!is_same_line(place, place_of(effect)))
      listing.annotate(headline_of(effect), effect.kind, Severity::note);
    card.add("effects", describe_finding(effect, listing));
  }
  return card;
}

}  // namespace

std::vector<PageView> finding_cards(const std::vector<Finding>& findings, SourceListing& listing) {
  std::vector<PageView> cards;
  cards.reserve(findings.size());
  for (std::size_t index = 0; index < findings.size(); ++index)
    cards.push_back(finding_card(findings[index], finding_anchor(index), listing));
  return cards;
}

}  // namespace warpgrade
