#include "authoring/scaffold.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "authoring/templates.hpp"
#include "system/errors.hpp"
#include "system/locations.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"
#include "task/secret_seed.hpp"

namespace warpgrade {
namespace {

constexpr const char* schema_name = "task.schema.json";

// Tells an editor where a spec's schema is.
std::string with_schema_line(const std::string& spec) {
  return fmt::format("# yaml-language-server: $schema=../../{}\n{}", schema_name, spec);
}

bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

Scaffold write_missing(const fs::path& course, const Sources& files) {
  Scaffold scaffold;
  for (const auto& [name, content] : files) {
    const bool taken = is_taken(course / name);
    if (!taken) write_file(course / name, content);
    (taken ? scaffold.kept : scaffold.written).emplace_back(name);
  }
  return scaffold;
}

void add_folder(const fs::path& folder, const fs::path& place, Sources& files) {
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[place / entry.path().lexically_relative(folder)] = read_file(entry);
  }
}

void add_bundled_tasks(Sources& files) {
  const fs::path bundled = helper_folder().parent_path().parent_path() / "share/warpgrade/tasks";
  if (!fs::is_directory(bundled / "assignments")) {
    throw InputError(
        fmt::format("the bundled tasks are not in {}; they are a package of their own, warpgrade-tasks",
                    bundled.string()));
  }
  add_folder(bundled / "reference", "reference", files);
  for (const std::string& name : task_names(bundled)) {
    const fs::path task = fs::path("assignments") / name;
    add_folder(bundled / task, task, files);
    // The made-up students must not join the real class.
    add_folder(bundled / "submissions" / name, task / "examples", files);
    std::string& spec = files.at(task / "task.yaml");
    spec = with_schema_line(replace_all(spec, fmt::format("../../submissions/{}/", name), "examples/"));
  }
}

void check_task_name(const std::string& name) {
  const auto is_plain = [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; };
  if (name.empty() || name.size() > 64 || !is_plain(name.front()) ||
      !std::ranges::all_of(name, [&](char c) { return is_plain(c) || c == '-' || c == '_'; })) {
    throw InputError(fmt::format(
        "'{}' cannot be a task's name; use up to 64 letters, digits, '-' and '_', as in prefix-sum", name));
  }
}

void check_task_is_new(const fs::path& course, const std::string& name, const fs::path& reference) {
  check_task_name(name);
  for (const fs::path& path : {fs::path("assignments") / name, reference}) {
    if (is_taken(course / path))
      throw InputError(fmt::format("{} is there already", (course / path).lexically_normal().string()));
  }
}

Scaffold write_task(const fs::path& course, const std::string& name, Sources files) {
  if (!is_taken(course / schema_name)) files[schema_name] = from_template(schema_name);
  fs::create_directories(course / "submissions" / name);
  return write_missing(course, files);
}

}  // namespace

Scaffold make_course(const fs::path& course, bool with_bundled_tasks) {
  if (is_taken(course) && !fs::is_directory(course))
    throw InputError(fmt::format("{} is not a folder", course.string()));
  Sources files = {{"course.yaml", from_template("course.yaml")},
                   {".gitignore", from_template("gitignore")},
                   {schema_name, from_template(schema_name)}};
  if (with_bundled_tasks) add_bundled_tasks(files);
  for (const char* folder : {"assignments", "reference", "submissions"})
    fs::create_directories(course / folder);
  Scaffold scaffold = write_missing(course, files);
  const fs::path seed = secret_seed_path(course);
  const bool had_seed = is_taken(seed);
  ensure_secret_seed(course);
  (had_seed ? scaffold.kept : scaffold.written).push_back(seed.filename());
  return scaffold;
}

Scaffold make_task(const fs::path& course, const std::string& name, bool whole_program) {
  const fs::path task = fs::path("assignments") / name;
  const fs::path reference = fs::path("reference") / (name + ".cu");
  check_task_is_new(course, name, reference);
  const auto text = [&](const char* part) {
    return from_template(fmt::format("{}{}", whole_program ? "program" : "function", part), {{"task", name}});
  };
  Sources files = {{task / "task.yaml", with_schema_line(text(".yaml"))},
                   {task / "README.md", text(".md")},
                   {task / "starter.cu", text("_starter.cu")},
                   {reference, text("_reference.cu")}};
  if (!whole_program) files[task / "examples/no-guard.cu"] = text("_example.cu");
  return write_task(course, name, std::move(files));
}

DraftedTask make_task_from(const fs::path& course, const draft::Request& request) {
  check_task_is_new(course, request.task, fs::path("reference") / request.task);
  draft::Draft drafted = draft::draft_task(request);
  const fs::path folder = fs::path("assignments") / request.task;
  std::string& spec = drafted.files.at(folder / "task.yaml");
  spec = with_schema_line(spec);
  DraftedTask task{write_task(course, request.task, std::move(drafted.files)), std::move(drafted.notes)};
  try {
    load_task(course / folder);
  } catch (const InputError& error) {
    task.notes.to_do.insert(task.notes.to_do.begin(), fmt::format("Fix the spec: {}", error.what()));
  }
  return task;
}

}  // namespace warpgrade
