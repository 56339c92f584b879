#include "authoring/kit_spec.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/kit.hpp"

namespace warpgrade {
namespace {

// YAML::Clone would keep aliases, so that changing one case could change another.
YAML::Node unaliased(const YAML::Node& node) {
  if (node.IsScalar()) return YAML::Node(node.Scalar());
  YAML::Node copy(node.Type());
  for (const auto& part : node) {
    if (node.IsMap()) copy[part.first.Scalar()] = unaliased(part.second);
    if (node.IsSequence()) copy.push_back(unaliased(part));
  }
  copy.SetStyle(node.Style());
  return copy;
}

class SpecRewriter {
 public:
  SpecRewriter(const Task& task, const KitSpecPlan& plan) : task_(task), plan_(plan) {
    const std::string text = decode_text_file(read_file(task.folder / "task.yaml"));
    for (const YAML::Node& document :
         YAML::LoadAll(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"))) {
      if (!document.IsNull()) spec_ = unaliased(document);
    }
  }

  Sources rewrite() {
    for (const char* key : {"reference", "sequential", "examples", "headers", "starter", "handouts"})
      spec_.remove(key);
    for (const auto& [name, content] : task_.headers) list_file("headers", "include/" + name, content);
    for (const fs::path& path : task_.starter_paths) list_file("starter", path.filename(), read_file(path));
    for (const fs::path& path : task_.handout_paths)
      list_file("handouts", handout_name(path), read_file(path));
    for (const Buffer& buffer : task_.buffers) rewrite_buffer(buffer);
    for (const Case& test_case : task_.cases) rewrite_case(test_case);
    if (plan_.memory_mb) spec_["limits"]["memory_mb"] = *plan_.memory_mb;
    add_kit_file("task.yaml", YAML::Dump(spec_) + "\n", files_);
    return std::move(files_);
  }

 private:
  void list_file(const char* key, const std::string& name, const std::string& content) {
    add_kit_file(name, content, files_);
    spec_[key].push_back(name);
  }

  // The statement may link to it.
  std::string handout_name(const fs::path& path) const {
    const fs::path real = fs::weakly_canonical(path.parent_path()) / path.filename();
    return is_within(real, task_.folder) ? real.lexically_relative(task_.folder) : path.filename();
  }

  std::string file_fill(const Fill& fill) {
    const std::string content = read_file(fill.file);
    std::string name = "data/" + fill.file.filename().string();
    for (int copy = 2; files_.contains(name) && files_.at(name) != content; ++copy)
      name = fmt::format("data/{}-{}", copy, fill.file.filename().string());
    files_[name] = content;
    return fmt::format("file({})", name);
  }

  // A fill that only withheld cases use is part of them.
  void rewrite_buffer(const Buffer& buffer) {
    if (!buffer.fill) return;
    const bool is_used = std::ranges::any_of(task_.cases, [&](const Case& test_case) {
      return !plan_.withheld.contains(test_case.name) &&
             fill_of(buffer, test_case)->text == buffer.fill->text;
    });
    if (!is_used) spec_["buffers"][buffer.name]["fill"] = "constant(0)";
    if (is_used && buffer.fill->file_values) spec_["buffers"][buffer.name]["fill"] = file_fill(*buffer.fill);
  }

  void rewrite_case(const Case& test_case) {
    if (!plan_.withheld.contains(test_case.name)) {
      for (const auto& [buffer, fill] : test_case.fills) {
        if (fill.file_values) spec_["cases"][test_case.name]["fill"][buffer] = file_fill(fill);
      }
      return;
    }
    YAML::Node stub;
    stub["withheld"] = true;
    if (test_case.hidden) stub["hidden"] = true;
    if (test_case.timed) stub["timed"] = true;
    if (test_case.fallback) stub["fallback"] = true;
    stub.SetStyle(YAML::EmitterStyle::Flow);
    spec_["cases"][test_case.name] = stub;
  }

  const Task& task_;
  const KitSpecPlan& plan_;
  YAML::Node spec_;
  Sources files_;
};

}  // namespace

void add_kit_file(const std::string& name, const std::string& content, Sources& files) {
  const auto [place, added] = files.emplace(name, content);
  if ((!added && place->second != content) || is_within(name, expected_folder))
    throw InputError(fmt::format("a kit has another file named {}; rename the task's", name));
}

Sources kit_spec_files(const Task& task, const KitSpecPlan& plan) {
  return SpecRewriter(task, plan).rewrite();
}

}  // namespace warpgrade
