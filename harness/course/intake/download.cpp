#include "course/intake/download.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

bool holds_work(const Entry& entry) {
  return !entry.is_folder && (is_program_name(entry.path) || archive_stem(entry.path));
}

// The entries without the one folder that holds all the work, if there is one.
std::optional<std::vector<Entry>> without_outer_folder(const std::vector<Entry>& entries) {
  std::set<std::string> folders;
  for (const Entry& entry : entries) {
    if (entry.is_folder || contains(entry.path, "/")) folders.insert(top_of(entry.path));
    if (folders.size() > 1 || (holds_work(entry) && !contains(entry.path, "/"))) return std::nullopt;
  }
  if (folders.empty()) return std::nullopt;
  std::vector<Entry> inner;
  for (const Entry& entry : entries) {
    if (entry.is_folder && !contains(entry.path, "/")) continue;
    inner.push_back(entry);
    if (contains(entry.path, "/")) inner.back().path = below_top(entry.path);
  }
  return inner;
}

NamedLayout layout_for(const std::vector<Entry>& entries, const DownloadRules& rules) {
  if (!rules.patterns.empty()) return {"pattern", pattern_layout(rules.patterns)};
  return choose_layout(rules.layout, {entries, rules.task, rules.canvas_ids});
}

bool is_understood(const NamedLayout& layout, const std::vector<Entry>& entries) {
  return layout.name != "plain" &&
         std::ranges::any_of(entries, [&](const Entry& entry) { return layout.claim(entry).has_value(); });
}

// Zipping a folder puts one more level around the students. Without a platform's names to go by, one
// student's folder is told from such a wrapper by its name, or by holding a single source.
NamedLayout unwrap(std::vector<Entry>& entries, const DownloadRules& rules,
                   const std::optional<std::string>& archive_name) {
  NamedLayout layout = layout_for(entries, rules);
  if (is_understood(layout, entries)) return layout;
  std::optional<std::vector<Entry>> inner = without_outer_folder(entries);
  if (!inner) return layout;
  const auto is_named_alike = [&](const Entry& entry) { return entry.path.starts_with(*archive_name + "/"); };
  const bool is_wrapper = archive_name && (std::ranges::any_of(entries, is_named_alike) ||
                                           std::ranges::count_if(*inner, holds_work) > 1);
  NamedLayout inner_layout = unwrap(*inner, rules, std::nullopt);
  if (!is_wrapper && !is_understood(inner_layout, *inner)) return layout;
  entries = std::move(*inner);
  return inner_layout;
}

std::optional<Remark> remark_on_stray(const Entry& entry, const std::string& layout,
                                      const DownloadRules& rules) {
  if (skip_for(entry.path, rules.skipped) != nullptr) return Remark{entry.path, std::string(skipped_remark)};
  if (entry.problem.empty() && (entry.is_folder || (layout == "gradescope" && entry.path == metadata_name)))
    return std::nullopt;
  if (!entry.problem.empty())
    return Remark{entry.path,
                  fmt::format("not graded, as {}; replace it, or leave it out with --skip", entry.problem),
                  true};
  if (!holds_work(entry))
    return Remark{entry.path, "left out, as it is nobody's source file, folder or archive"};
  const std::string cause =
      layout == "gradescope"
          ? fmt::format("{} does not say whose it is", metadata_name)
          : fmt::format("its name does not follow the {}", layout == "pattern" ? layout : layout + " layout");
  return Remark{
      entry.path,
      fmt::format("not graded, as {}; rename it, grade it by itself, or leave it out with --skip", cause),
      true};
}

void check_skips(const Download& download, const DownloadRules& rules) {
  for (const std::string& given : rules.skipped) {
    const auto is_named = [&](const Remark& remark) { return skip_for(remark.path, {given}) != nullptr; };
    if (std::ranges::none_of(download.remarks, is_named))
      throw InputError(fmt::format("--skip {}: the download has no such entry", given));
  }
}

}  // namespace

Download read_download(const fs::path& path, const DownloadRules& rules) {
  const bool is_one_file = fs::is_regular_file(path) && is_program_name(path.string());
  std::vector<Entry> entries =
      is_one_file ? std::vector<Entry>{{safe_source_name(decode_file_name(path.filename().string())),
                                        read_source(path)}}
                  : read_entries(path, rules.names_to_read());
  Download download;
  for (const Entry& entry : entries) {
    if (entry.is_clutter && !entry.is_folder) download.clutter.push_back(entry.path);
  }
  std::erase_if(entries, [](const Entry& entry) { return entry.is_clutter; });
  std::ranges::stable_sort(entries, {}, &Entry::path);
  const NamedLayout layout =
      unwrap(entries, rules,
             fs::is_directory(path) ? std::nullopt
                                    : std::optional(archive_stem(path.filename().string()).value_or("")));
  download.layout = layout.name;

  std::map<std::pair<std::string, std::string>, std::vector<std::pair<Claim, Entry>>> groups;
  for (Entry& entry : entries) {
    std::optional<Claim> claim = layout.claim(entry);
    if (claim && skip_for(claim->origin, rules.skipped) == nullptr) {
      auto& parts = groups[{claim->owner, claim->attempt}];
      parts.emplace_back(std::move(*claim), std::move(entry));
    } else if (const std::optional<Remark> remark = remark_on_stray(entry, layout.name, rules)) {
      download.remarks.push_back(*remark);
    }
  }
  for (auto& group : groups)
    download.submissions.push_back(
        assemble_submission(std::move(group.second), rules, download.remarks, download.clutter));
  check_skips(download, rules);
  download.remarks = with_repeats_counted(download.remarks);
  return download;
}

}  // namespace warpgrade
