#include "course/intake/submission.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "course/intake/definitions.hpp"
#include "course/intake/selection.hpp"
#include "judge/compile/build.hpp"
#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

class Assembler {
 public:
  Assembler(const SubmissionRules& rules, std::vector<std::string>& clutter)
      : rules_(rules), clutter_(clutter) {}

  void add(const Claim& claim, Entry entry) {
    if (result_.origin.empty() || (upload_.files.empty() && is_program_name(claim.file))) {
      const std::int64_t upload = result_.upload;
      const bool marked_late = result_.marked_late;
      static_cast<Claim&>(result_) = claim;
      result_.upload = upload;
      result_.marked_late = marked_late;
    }
    result_.marked_late |= claim.marked_late;
    result_.upload = std::max(result_.upload, claim.upload);
    const std::string origin = std::exchange(entry.path, safe_source_name(claim.file));
    add_entry(std::move(entry), origin, claim.upload, 0);
  }

  Submission finish(std::vector<Remark>& remarks) {
    select_sources(upload_, rules_);
    for (UploadedFile& file : upload_.files) {
      result_.sources[file.name] = std::move(file.content);
      files_[file.name] = file;
    }
    if (rules_.submit.empty()) restore_included_names();
    if (rules_.submit.empty()) keep_one_version();
    result_.problem = first_few(upload_.problems, "; ");
    result_.needs_settling = !upload_.problems.empty();
    const bool has_work =
        rules_.submit.empty() ? !choose_units(result_.sources).empty() : !result_.sources.empty();
    if (upload_.lack.empty() && !others_.empty())
      upload_.lack = "it holds no source file, only " + first_few(others_);
    if (result_.problem.empty() && !has_work) result_.problem = upload_.lack;
    remarks.insert(remarks.end(), upload_.remarks.begin(), upload_.remarks.end());
    return std::move(result_);
  }

 private:
  void add_entry(Entry entry, const std::string& origin, std::int64_t upload, unsigned depth) {
    constexpr unsigned deepest_archive = 2;
    if (entry.is_clutter) return clutter_.push_back(origin);
    if (skip_for(origin, rules_.skipped) != nullptr)
      return upload_.remarks.push_back({origin, std::string(skipped_remark)});
    UploadedFile file{std::move(entry.path), std::move(entry.content), origin, upload,
                      std::move(entry.problem)};
    if (!entry.is_folder && !archive_stem(file.name)) {
      if (is_source_or_notebook(file.name) || is_named_in(rules_.submit, file.name))
        return upload_.files.push_back(std::move(file));
      others_.push_back(file.name.substr(0, 200));
      return upload_.leave_out_unwanted(file, "it is not a source file", rules_);
    }
    try {
      if (!file.problem.empty()) throw InputError(file.problem);
      if (entry.is_folder) return;
      if (depth == deepest_archive) throw InputError("archives are nested too deeply");
      for (Entry& inner : read_archive_entries(file.content, unpacked_, rules_.names_to_read())) {
        const std::string inner_origin = origin + "/" + inner.path;
        add_entry(std::move(inner), inner_origin, upload, depth + 1);
      }
    } catch (const InputError& problem) {
      file.problem = problem.what();
      upload_.refuse(file, rules_);
    }
  }

  void restore_included_names() {
    std::set<std::string> wanted;
    for (const auto& [name, content] : result_.sources) {
      for (const Include& include : includes_of(decode_text_file(content))) {
        const std::string target = (fs::path(name).parent_path() / include.name).lexically_normal().string();
        if (include.quoted && safe_source_name(target) == target) wanted.insert(target);
      }
    }
    for (const std::string& name : wanted) {
      if (result_.sources.contains(name)) continue;
      std::vector<std::string> renamed;
      for (const auto& source : result_.sources) {
        if (!wanted.contains(source.first) && name_before_upload(source.first) == lower_case(name))
          renamed.push_back(source.first);
      }
      if (renamed.empty()) continue;
      const std::string newest = *std::ranges::max_element(renamed, {}, [&](const std::string& file) {
        return std::tuple(files_.at(file).upload, file.size(), file);
      });
      files_[name] = files_.at(newest);
      result_.sources[name] = std::move(result_.sources.extract(newest).mapped());
      upload_.remarks.push_back(
          {files_.at(name).origin, fmt::format("taken as {}, which the source includes", name)});
    }
  }

  // Two files that both define the entry would not link.
  void keep_one_version() {
    std::vector<std::string> versions = files_defining(result_.sources, rules_.entry_name);
    if (versions.size() < 2) return;
    std::ranges::stable_sort(versions, {}, [&](const std::string& file) {
      return std::pair(-files_.at(file).upload, file.size());
    });
    const std::string& kept = versions.front();
    for (const std::string& other : std::span(versions).subspan(1)) {
      const bool is_copy = result_.sources.at(other) == result_.sources.at(kept);
      const bool is_older = files_.at(other).upload < files_.at(kept).upload &&
                            name_before_upload(other) == name_before_upload(kept);
      if (!is_copy && !is_older) {
        upload_.refuse_either(files_.at(kept), files_.at(other), "both define " + rules_.entry_name, rules_);
        continue;
      }
      upload_.leave_out(files_.at(other),
                        fmt::format("it is {} of {}", is_copy ? "a copy" : "an earlier upload", kept));
      result_.sources.erase(other);
    }
  }

  const SubmissionRules& rules_;
  std::vector<std::string>& clutter_;
  Upload upload_;
  Submission result_;
  std::map<std::string, UploadedFile> files_;  // where each of the sources came from
  std::vector<std::string> others_;            // names of files that are no sources
  Allowance unpacked_ = submission_allowance;
};

}  // namespace

Submission assemble_submission(std::vector<std::pair<Claim, Entry>> parts, const SubmissionRules& rules,
                               std::vector<Remark>& remarks, std::vector<std::string>& clutter) {
  Assembler assembler(rules, clutter);
  for (auto& part : parts) assembler.add(part.first, std::move(part.second));
  return assembler.finish(remarks);
}

}  // namespace warpgrade
