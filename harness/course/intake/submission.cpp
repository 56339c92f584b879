#include "course/intake/submission.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "course/intake/definitions.hpp"
#include "judge/compile/build.hpp"
#include "judge/compile/units.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

// A platform or a browser makes "util-1.h" or "util (1).h" of a second "util.h", and Windows "util.h.txt".
std::string name_before_upload(const std::string& name) {
  fs::path path = lower_case(name);
  if (path.extension() == ".txt") path.replace_extension();
  std::string stem = path.stem().string();
  const std::size_t mark = stem.find_last_of(stem.ends_with(')') ? '(' : '-');
  if (mark != std::string::npos && mark > 0 && is_digits(replace_all(stem.substr(mark + 1), ")", "")))
    stem = std::string(trim(stem.substr(0, mark)));
  return (path.parent_path() / (stem + path.extension().string())).string();
}

class Assembler {
 public:
  Assembler(const SubmissionRules& rules, std::vector<Remark>& remarks, std::vector<std::string>& clutter)
      : rules_(rules), remarks_(remarks), clutter_(clutter) {}

  void add(const Claim& claim, Entry entry) {
    if (result_.origin.empty() || (result_.sources.empty() && is_compiled_file(claim.file))) {
      const std::int64_t upload = result_.upload;
      static_cast<Claim&>(result_) = claim;
      result_.upload = upload;
    }
    result_.marked_late |= claim.marked_late;
    result_.upload = std::max(result_.upload, claim.upload);
    const Origin origin{entry.path, claim.upload};
    entry.path = safe_source_name(claim.file);
    add_file(std::move(entry), origin, 0);
  }

  Submission finish() {
    restore_included_names();
    keep_one_version();
    if (result_.problem.empty() && choose_units(result_.sources).empty() && !others_.empty())
      result_.problem = fmt::format("it holds no source file, only {}", fmt::join(others_, ", "));
    return std::move(result_);
  }

 private:
  struct Origin {
    std::string path;  // in the download
    std::int64_t upload = 0;
  };

  void withhold(const std::string& problem) {
    result_.problem += (result_.problem.empty() ? "" : "; ") + problem;
    result_.needs_settling = true;
  }

  void add_file(Entry entry, const Origin& origin, unsigned depth) {
    constexpr unsigned deepest_archive = 2;
    const bool is_archive = !entry.is_folder && archive_stem(entry.path);
    if (entry.is_clutter) return clutter_.push_back(origin.path);
    if (skip_for(origin.path, rules_.skipped) != nullptr)
      return remarks_.push_back({origin.path, std::string(skipped_remark)});
    if (!entry.is_folder && !is_archive && !is_source_name(entry.path)) {
      others_.push_back(entry.path);
      return remarks_.push_back({origin.path, "left out, as it is not a source file"});
    }
    try {
      if (!entry.problem.empty()) throw InputError(entry.problem);
      if (entry.is_folder) return;
      if (!is_archive) return add_source(std::move(entry), origin);
      if (depth == deepest_archive) throw InputError("archives are nested too deeply");
      for (Entry& inner : read_archive_entries(entry.content, unpacked_)) {
        const Origin inner_origin{origin.path + "/" + inner.path, origin.upload};
        add_file(std::move(inner), inner_origin, depth + 1);
      }
    } catch (const InputError& problem) {
      withhold(fmt::format("cannot use {}: {}; leave it out with --skip", origin.path, problem.what()));
    }
  }

  void add_source(Entry entry, const Origin& origin) {
    const auto earlier = result_.sources.find(entry.path);
    if (earlier != result_.sources.end() && earlier->second != entry.content) {
      const Origin other = origins_.at(entry.path);
      if (other.upload == origin.upload)
        throw InputError(fmt::format("{} has the same name and other content", other.path));
      remarks_.push_back(
          {(other.upload < origin.upload ? other : origin).path, "left out, as a later upload replaces it"});
      if (other.upload > origin.upload) return;
    }
    result_.sources[entry.path] = std::move(entry.content);
    origins_[entry.path] = origin;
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
        return std::tuple(origins_.at(file).upload, file.size(), file);
      });
      origins_[name] = origins_.at(newest);
      result_.sources[name] = std::move(result_.sources.extract(newest).mapped());
      remarks_.push_back(
          {origins_.at(name).path, fmt::format("taken as {}, which the source includes", name)});
    }
  }

  // Two files that both define the entry would not link.
  void keep_one_version() {
    std::vector<std::string> versions = files_defining(result_.sources, rules_.entry_name);
    if (versions.size() < 2) return;
    std::ranges::stable_sort(versions, {}, [&](const std::string& file) {
      return std::pair(-origins_.at(file).upload, file.size());
    });
    const std::string& kept = versions.front();
    for (const std::string& other : std::span(versions).subspan(1)) {
      const bool is_copy = result_.sources.at(other) == result_.sources.at(kept);
      const bool is_older = origins_.at(other).upload < origins_.at(kept).upload &&
                            name_before_upload(other) == name_before_upload(kept);
      if (!is_copy && !is_older) {
        withhold(fmt::format("{} and {} both define {}; leave one out with --skip", origins_.at(kept).path,
                             origins_.at(other).path, rules_.entry_name));
        continue;
      }
      remarks_.push_back(
          {origins_.at(other).path,
           fmt::format("left out, as it is {} of {}", is_copy ? "a copy" : "an earlier upload", kept)});
      result_.sources.erase(other);
    }
  }

  const SubmissionRules& rules_;
  std::vector<Remark>& remarks_;
  std::vector<std::string>& clutter_;
  Submission result_;
  std::map<std::string, Origin> origins_;
  std::vector<std::string> others_;
  Allowance unpacked_ = submission_allowance;
};

}  // namespace

const std::string* skip_for(const std::string& path, const std::vector<std::string>& skipped) {
  const auto found = std::ranges::find_if(skipped, [&](const std::string& given) {
    return contains("/" + path + "/", "/" + safe_source_name(decode_file_name(given)) + "/");
  });
  return found == skipped.end() ? nullptr : &*found;
}

Submission assemble_submission(std::vector<std::pair<Claim, Entry>> parts, const SubmissionRules& rules,
                               std::vector<Remark>& remarks, std::vector<std::string>& clutter) {
  Assembler assembler(rules, remarks, clutter);
  for (auto& part : parts) assembler.add(part.first, std::move(part.second));
  return assembler.finish();
}

}  // namespace warpgrade
