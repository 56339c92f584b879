#include "task/load.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/course_files.hpp"
#include "task/field_map.hpp"
#include "task/kit.hpp"
#include "task/load_parts.hpp"
#include "task/notebook.hpp"
#include "task/secret_seed.hpp"
#include "task/shape.hpp"
#include "task/submit_key.hpp"

namespace warpgrade {
namespace {

SizeTypes read_shape(const SpecValue& spec, Task& task) {
  if (static_cast<bool>(spec["entry"]) == static_cast<bool>(spec["program"])) {
    spec.complain("the spec needs either 'entry' (students write a function) or 'program' (they write main)");
    spec.throw_problems();
  }
  for (const char* key : {"launch", "sizes"}) {
    if (spec[key] && spec["program"])
      spec[key].complain(fmt::format("'{}' at this level goes with 'entry' only", key));
  }
  return spec["entry"] ? read_entry_shape(spec, task) : read_program_shape(spec, task);
}

// Its path as the spec writes it, less what leads out of the task's folder.
std::string name_with_folders(const SpecValue& item) {
  const fs::path written = fs::path(item.text()).lexically_normal();
  if (written.is_absolute()) return written.filename();
  fs::path name;
  for (const fs::path& part : written) {
    if (part != "..") name /= part;
  }
  return name;
}

Sources read_headers(const SpecValue& list) {
  Sources headers;
  for (const SpecValue& item : list.items()) {
    const fs::path name = name_with_folders(item);
    if (item.text().empty() || !fs::is_directory(item.path())) {
      headers[name] = read_named_file(item);
      continue;
    }
    for (const auto& file : fs::recursive_directory_iterator(item.path())) {
      const std::string ending = file.path().extension();
      if (file.is_regular_file() &&
          (ending.starts_with(".h") || ending.starts_with(".in") || ending == ".cuh"))
        headers[(name / file.path().lexically_relative(item.path())).lexically_normal()] = read_file(file);
    }
  }
  return headers;
}

Sources read_sources(const SpecValue& list) {
  Sources sources;
  for (const SpecValue& item : list.items()) sources[item.path().filename().string()] = read_named_file(item);
  return sources;
}

Sources read_reference_files(const SpecValue& list, const std::vector<std::string>& submit) {
  Sources sources = read_sources(list);
  for (const SpecValue& item : list.items()) {
    const std::string name = item.path().filename();
    if (!is_notebook_name(name) || !sources.contains(name)) continue;
    item.convert([&](const std::string& /*path*/) {
      sources.merge(reference_in_notebook(name, sources.extract(name).mapped(), submit));
    });
  }
  return sources;
}

std::vector<fs::path> read_paths(const SpecValue& list) {
  std::vector<fs::path> paths;
  for (const SpecValue& item : list.items()) {
    read_named_file(item);
    paths.push_back(fs::absolute(item.path()));
  }
  return paths;
}

void read_files(const SpecValue& spec, Task& task) {
  if (task.kit && spec["reference"])
    spec["reference"].complain("a kit has expected results, and no reference");
  task.submit = read_submit(spec["submit"]);
  if (!task.kit) task.reference = read_reference_files(spec.required("reference"), task.submit);
  task.reference_paths = read_paths(spec["reference"]);
  task.headers = read_headers(spec["headers"]);
  task.starter_paths = read_paths(spec["starter"]);
  if (const fs::path usual = task.folder / "starter.cu"; !spec["starter"] && fs::exists(usual))
    task.starter_paths = {usual};
  task.handout_paths = read_paths(spec["handouts"]);
}

void read_sequential(const SpecValue& list, Task& task) {
  if (list && entry_of(task) == nullptr) list.complain("'sequential' goes with 'entry' only");
  for (const SpecValue& item : list.items()) {
    if (contains(lower_case(item.path().filename().string()) + ".", ".cu."))
      item.complain("the sequential version is plain C++; name its file .cpp");
  }
  task.sequential = read_sources(list);
  task.sequential_paths = read_paths(list);
}

// The files are not read here, so that grading never depends on them.
void read_examples(const SpecValue& section, Task& task) {
  std::vector<std::string> verdicts = kind_names();
  verdicts.insert(verdicts.begin(), "ok");
  for (const SpecValue& entry : section.entries()) {
    entry.expect_keys({"expect", "line", "lost"});
    Example example{(entry.folder() / entry.key()).lexically_normal(),
                    kind_named(verdicts[entry.required("expect").choice(verdicts)])};
    example.line = static_cast<int>(entry["line"].whole_number(0, 1, 1e9));
    if (entry["lost"]) example.lost = entry["lost"].number(0, 0, 1e9);
    if (entry["line"] && entry["expect"].text() == "ok")
      entry["line"].complain("'line' places a finding, and 'ok' expects none");
    task.examples.push_back(std::move(example));
  }
}

void read_limits(const SpecValue& section, RunLimits& limits) {
  section.expect_keys({"instructions", "host_seconds", "gpu_seconds", "memory_mb", "device_memory_mb"});
  const auto read = [&]<typename T>(const char* key, T& limit, double least, double most) {
    limit = static_cast<T>(section[key].whole_number(static_cast<double>(limit), least, most));
  };
  read("instructions", limits.instructions, 1000, most_instructions);
  read("host_seconds", limits.host_seconds, 1, 3600);
  read("gpu_seconds", limits.gpu_seconds, 1, 3600);
  read("memory_mb", limits.memory_mb, 64, 1 << 20);
  read("device_memory_mb", limits.device_memory_mb, 1, 1 << 16);
}

void read_severities(const SpecValue& section, Task& task) {
  section.expect_keys(kind_names());
  for (const SpecValue& entry : section.entries()) {
    const auto kind = kind_named(entry.key());
    if (!kind) continue;
    const FindingGroup group = group_of(*kind);
    if (group != FindingGroup::memory && group != FindingGroup::ordering && group != FindingGroup::api &&
        kind != FindingKind::legacy_api) {
      entry.complain(fmt::format("the severity of '{}' cannot be changed", entry.key()));
    }
    task.severities[*kind] = static_cast<Severity>(entry.choice({"error", "warning", "note"}));
  }
}

void read_work(const SpecValue& section, const SizeTypes& sizes, Task& task) {
  if (!section) return;
  section.expect_keys({"flops", "bytes"});
  if (section.entries().size() != 1) section.complain("'work' takes either 'flops' or 'bytes'");
  const bool in_bytes = static_cast<bool>(section["bytes"]);
  task.work = Work{read_formula(section[in_bytes ? "bytes" : "flops"], keys_of(sizes)), in_bytes};
}

// true, false, or the share of an explained case's points that is lost.
void read_partial_credit(const SpecValue& value, Task& task) {
  const std::string text = value.text();
  const bool states_share = text.find_first_of("0123456789") != std::string::npos;
  task.partial_credit = states_share || value.flag();
  if (states_share) task.partial_credit_share = value.number(task.partial_credit_share, 0.01, 1);
}

void read_settings(const SpecValue& spec, Task& task) {
  task.device_case = read_case_name(spec["on_device"], task);
  if (const Case* judged = find_case(task, task.device_case);
      judged != nullptr && (judged->timed || judged->fallback)) {
    spec["on_device"].complain("on_device: the case must be one that the simulator always runs");
  }
  for (const SpecValue& item : spec["forbid"].items()) {
    if (!is_identifier(item.text()))
      item.complain(fmt::format("'{}' is not a library's or a function's name", item.text()));
    task.forbidden.push_back(item.text());
  }
  read_severities(spec["severity"], task);
  read_partial_credit(spec["partial_credit"], task);
  task.accepts_legacy = spec["legacy"].flag(true);
  // The default comes first.
  const std::vector<std::string> architectures = {"75", "70", "80", "86", "89", "90"};
  task.architecture = std::stoi(architectures[spec["architecture"].choice(architectures)]);
  task.devices = static_cast<unsigned>(spec["devices"].whole_number(1, 1, most_devices));
  if (task.devices > 1 && std::ranges::any_of(task.cases, &Case::timed))
    spec["devices"].complain(
        "devices: a task with several runs on the simulator only, so it can have no timed case");
  task.gpu = spec["gpu"].text();
  task.seed = spec["seed"].text(task.seed);
  read_limits(spec["limits"], task.limits);
}

}  // namespace

Formula read_formula(const SpecValue& value, const std::vector<std::string>& names) {
  Formula formula;
  value.convert([&](const std::string& text) { formula = Formula(text, names); });
  return formula;
}

Tolerance read_tolerance(const SpecValue& holder, const SizeTypes& sizes, const DataType& type) {
  const std::vector<SpecValue> absolute = values_by_field(holder["tolerance"], type);
  const std::vector<SpecValue> relative = values_by_field(holder["relative_tolerance"], type);
  const auto of_field = [&](std::size_t field) {
    return Tolerance{read_formula(absolute[field], keys_of(sizes)),
                     read_formula(relative[field], keys_of(sizes))};
  };
  if (!holder["tolerance"].is_mapping() && !holder["relative_tolerance"].is_mapping()) return of_field(0);
  Tolerance tolerance;
  for (std::size_t field = 0; field < type.fields.size(); ++field)
    tolerance.by_field.push_back(of_field(field));
  return tolerance;
}

std::string read_named_file(const SpecValue& value) {
  std::string content;
  value.convert([&](const std::string& /*name*/) {
    const fs::path path = value.path();
    std::error_code error;
    if (!fs::exists(path, error)) {
      std::vector<std::string> neighbours;
      for (const auto& entry :
           fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", error)) {
        neighbours.push_back(entry.path().filename().string());
      }
      std::ranges::sort(neighbours);
      throw InputError(fmt::format("the file {} is missing{}", path.string(),
                                   suggest(path.filename().string(), neighbours)));
    }
    content = read_file(path);
  });
  return content;
}

std::string read_case_name(const SpecValue& value, const Task& task) {
  std::string found;
  value.convert([&](const std::string& name) {
    std::vector<std::string> names;
    names.reserve(task.cases.size());
    for (const Case& test_case : task.cases) names.push_back(test_case.name);
    if (find_case(task, name) == nullptr)
      throw InputError(fmt::format("unknown case '{}'{}", name, suggest(name, names)));
    found = name;
  });
  return found;
}

Task load_task(const fs::path& folder) {
  const SpecValue spec = SpecValue::load(folder / "task.yaml");
  spec.expect_keys({"title",     "launch",         "sizes",    "reference", "sequential",   "headers",
                    "entry",     "program",        "buffers",  "returns",   "cases",        "rubric",
                    "on_device", "forbid",         "severity", "legacy",    "architecture", "gpu",
                    "work",      "seed",           "limits",   "starter",   "handouts",     "examples",
                    "submit",    "partial_credit", "support",  "checker",   "devices"});
  Task task;
  task.folder = fs::canonical(folder);
  task.name = task_name_of(folder);
  task.title = spec.required("title").text();
  if (is_kit(folder)) task.kit = std::make_shared<const Kit>(read_kit(folder));
  read_files(spec, task);
  read_course_files(spec, task);
  const SizeTypes sizes = read_shape(spec, task);
  read_sequential(spec["sequential"], task);
  read_rubric(spec, sizes, task);
  read_work(spec["work"], sizes, task);
  read_settings(spec, task);
  read_examples(spec["examples"], task);
  spec.throw_problems();
  // A kit's results hold for the seed that it was made with, whatever course it now lies in.
  task.secret_seed = task.kit ? task.kit->secret_seed : read_secret_seed(task.folder);
  return task;
}

}  // namespace warpgrade
