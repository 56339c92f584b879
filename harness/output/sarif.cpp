#include "output/sarif.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "evidence/json.hpp"
#include "evidence/notebook_cells.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string uri_of(const fs::path& path) {
  std::string uri;
  for (const char letter : path.string()) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain = std::isalnum(byte) != 0 || contains("/-._~", {&letter, 1});
    uri += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// In a message, single braces would be placeholders and "](" would end a link.
Json sarif_message(const std::string& text) {
  return {{"text", replace_all(replace_all(replace_all(text, "{", "{{"), "}", "}}"), "](", "] (")}};
}

Json sarif_location(const fs::path& path, int line) {
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri_of(path)}}}, {"region", {{"startLine", std::max(line, 1)}}}}}};
}

Json sarif_result(const Finding& finding, const SourcePaths& paths) {
  std::string text = finding.message;
  if (finding.cell > 0) text = fmt::format("cell {}, line {}: {}", finding.cell, finding.line, text);
  if (!finding.case_name.empty()) text += fmt::format(" (case '{}')", finding.case_name);
  if (!finding.hint.empty()) text += "\n" + finding.hint;
  Json entry = {{"ruleId", name_of(finding.kind)},
                {"level", name_of(finding.severity)},
                {"message", sarif_message(text)},
                {"occurrenceCount", std::max<std::uint64_t>(finding.count, 1)}};
  // GitHub shows no result without a place, so one that has none goes at the top of a source.
  const auto own = paths.find(finding.file);
  if (own != paths.end()) {
    entry["locations"].push_back(sarif_location(own->second, finding.cell > 0 ? 1 : finding.line));
  } else if (!paths.empty()) {
    const auto cuda =
        std::ranges::find_if(paths, [](const auto& path) { return path.first.ends_with(".cu"); });
    entry["locations"].push_back(sarif_location((cuda != paths.end() ? cuda : paths.begin())->second, 1));
  }
  for (const Place& place : finding.related) {
    if (!paths.contains(place.file)) continue;
    Json related = sarif_location(paths.at(place.file), place.cell > 0 ? 1 : place.line);
    related.update({{"id", entry["relatedLocations"].size() + 1}, {"message", sarif_message(place.note)}});
    entry["relatedLocations"].push_back(std::move(related));
  }
  return entry;
}

// A source may have been given another name, or taken from deep in a folder, so its content decides.
std::optional<fs::path> locate_source(const std::string& name, const std::string& content,
                                      const std::vector<fs::path>& named) {
  std::vector<fs::path> candidates;
  for (const fs::path& path : named)
    candidates.insert(candidates.end(), {path / name, path.parent_path() / name});
  candidates.insert(candidates.end(), named.begin(), named.end());
  std::error_code not_a_folder;
  for (const fs::path& path : named) {
    for (const auto& entry : fs::recursive_directory_iterator(
             path, fs::directory_options::skip_permission_denied, not_a_folder)) {
      if (entry.path().extension() == fs::path(name).extension()) candidates.push_back(entry);
    }
  }
  const auto found = std::ranges::find_if(candidates, [&](const fs::path& path) {
    return fs::is_regular_file(path) && read_file_if_present(path) == content;
  });
  return found != candidates.end() ? std::optional(fs::proximate(*found)) : std::nullopt;
}

}  // namespace

SourcePaths locate_sources(const Sources& sources, const std::vector<fs::path>& named) {
  SourcePaths paths;
  for (const auto& [name, content] : sources)
    paths[name] = locate_source(name, content, named).value_or(name);
  for (const NotebookCell& cell : notebook_cells_in(sources)) {
    paths.erase(cell.file);
    paths[cell.notebook] = cell.notebook;
    for (const fs::path& path : named) {
      for (const fs::path& candidate : {path / cell.notebook, path.parent_path() / cell.notebook}) {
        if (fs::is_regular_file(candidate)) paths[cell.notebook] = fs::proximate(candidate);
      }
    }
  }
  return paths;
}

std::string render_sarif(const Result& result, const SourcePaths& paths) {
  Json rules = Json::array();
  Json results = Json::array();
  for (const Finding& finding : result.findings) {
    const Json rule = {{"id", name_of(finding.kind)},
                       {"defaultConfiguration", {{"level", name_of(default_severity(finding.kind))}}}};
    if (std::find(rules.begin(), rules.end(), rule) == rules.end()) rules.push_back(rule);
    results.push_back(sarif_result(finding, paths));
  }
  const Json run = {
      {"tool", {{"driver", {{"name", "warpgrade"}, {"version", WARPGRADE_VERSION}, {"rules", rules}}}}},
      {"invocations", Json::array({{{"executionSuccessful", result.status != Status::review}}})},
      {"results", results},
      {"properties",
       {{"task", result.task},
        {"status", name_of(result.status)},
        {"score", json_number(result.score)},
        {"max", json_number(result.max)},
        {"pending", json_number(result.pending)}}}};
  return json_text({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}},
                   2) +
         "\n";
}

}  // namespace warpgrade
