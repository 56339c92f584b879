#include "authoring/kit_spec.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include <fmt/format.h>

#include "authoring/kit_keys.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/kit.hpp"
#include "task/shape.hpp"

namespace warpgrade {
namespace {

YAML::Node read_spec(const Task& task) {
  const std::string text = decode_text_file(read_file(task.folder / "task.yaml"));
  const std::vector<YAML::Node> documents =
      YAML::LoadAll(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"));
  return *std::ranges::find_if(documents, &YAML::Node::IsMap);
}

// Starts from the keys that may be copied, and adds those that kit_keys.cpp lists as rewritten.
class KitSpecWriter {
 public:
  KitSpecWriter(const Task& task, const KitSpecPlan& plan)
      : task_(task), plan_(plan), original_(read_spec(task)), spec_(copy_disclosed_keys(original_)) {}

  Sources write() {
    for (const auto& [name, content] : task_.headers) list_file("headers", "include/" + name, content);
    for (const fs::path& path : task_.starter_paths) list_file("starter", path.filename(), read_file(path));
    for (const fs::path& path : task_.handout_paths)
      list_file("handouts", handout_name(path), read_file(path));
    write_course_files();
    for (const Buffer& buffer : task_.buffers) write_fill(buffer);
    for (const Case& test_case : task_.cases) write_case(test_case);
    if (plan_.memory_mb) spec_["limits"]["memory_mb"] = *plan_.memory_mb;
    add_kit_file("task.yaml", YAML::Dump(spec_) + "\n", files_);
    return std::move(files_);
  }

 private:
  void list_file(const char* key, const std::string& name, const std::string& content) {
    add_kit_file(name, content, files_);
    spec_[key].push_back(name);
  }

  // The data that only withheld cases use is not among them: the task keeps that with those cases.
  void write_course_files() {
    for (const auto& [name, content] : task_.support) add_kit_file("support/" + name, content, files_);
    if (!task_.support.empty()) spec_["support"].push_back("support");
    // As they are now, they have the folders that the course's stubs had.
    if (!task_.submit.empty()) spec_["submit"] = task_.submit;
    if (task_.checker_name.empty()) return;
    add_kit_file("checker/" + task_.checker_name, task_.checker, files_);
    spec_["checker"] = "checker/" + task_.checker_name;
  }

  // The statement may link to it.
  std::string handout_name(const fs::path& path) const {
    const fs::path real = fs::weakly_canonical(path.parent_path()) / path.filename();
    return is_within(real, task_.folder) ? real.lexically_relative(task_.folder) : path.filename();
  }

  YAML::Node fill_node(const Fill& fill) {
    if (!fill.file_values) return fill.text.starts_with('{') ? YAML::Load(fill.text) : YAML::Node(fill.text);
    const std::string content = read_file(fill.file);
    std::string name = "data/" + fill.file.filename().string();
    for (int copy = 2; files_.contains(name) && files_.at(name) != content; ++copy)
      name = fmt::format("data/{}-{}", copy, fill.file.filename().string());
    files_[name] = content;
    return YAML::Node(fmt::format("file({})", name));
  }

  // A fill that only withheld cases use is part of them.
  void write_fill(const Buffer& buffer) {
    if (!buffer.fill) return;
    const bool is_used = std::ranges::any_of(task_.cases, [&](const Case& test_case) {
      return is_included(test_case) && fill_of(buffer, test_case)->text == buffer.fill->text;
    });
    spec_["buffers"][buffer.name]["fill"] = is_used ? fill_node(*buffer.fill) : YAML::Node("constant(0)");
  }

  bool is_included(const Case& test_case) const { return !plan_.withheld.contains(test_case.name); }

  void write_case(const Case& test_case) {
    YAML::Node written = spec_["cases"][test_case.name];
    if (!is_included(test_case)) {
      written["withheld"] = true;
      written.SetStyle(YAML::EmitterStyle::Flow);
      return;
    }
    const YAML::Node own = original_["cases"][test_case.name];
    const auto copy = [&](const YAML::Node& from, const std::string& key) {
      if (from && from.IsMap() && from[key]) written[key] = without_aliases(from[key]);
    };
    for (const auto& size : test_case.sizes) {
      copy(own, size.first);
      // The fields of a struct may stand together under its name.
      copy(own, size.first.substr(0, size.first.find_first_of(".[")));
    }
    for (const char* key : {"calls", "tolerance"}) copy(own, key);
    for (const auto& [buffer, fill] : test_case.fills) written["fill"][buffer] = fill_node(fill);
    if (const auto* program = std::get_if<ProgramShape>(&task_.shape->form))
      write_program_input(program->inputs.at(test_case.name),
                          fmt::format("cases/{}", &test_case - task_.cases.data()), written);
  }

  // Each case gets its whole input, as what the cases have in common may be used by withheld ones alone.
  void write_program_input(const ProgramInput& input, const std::string& folder, YAML::Node& written) {
    if (!input.arguments.empty()) written["arguments"] = input.arguments;
    if (!input.standard_input.empty()) written["stdin"] = input.standard_input;
    if (!input.files.empty()) written["files"] = input.files;
    for (const auto& [name, content] : input.data) {
      const std::string path = fmt::format("{}/{}", folder, name);
      add_kit_file(path, content, files_);
      written["files"][name] = fmt::format("file({})", path);
    }
    if (!input.input_data) return;
    add_kit_file(folder + ".stdin", *input.input_data, files_);
    written["stdin"] = fmt::format("file({}.stdin)", folder);
  }

  const Task& task_;
  const KitSpecPlan& plan_;
  const YAML::Node original_;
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
  return KitSpecWriter(task, plan).write();
}

}  // namespace warpgrade
