#include "task/course_files.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "system/errors.hpp"
#include "system/text/strings.hpp"
#include "task/load_parts.hpp"

namespace warpgrade {
namespace {

fs::path real_path(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path), error);
}

// A program that somebody built in the folder is stale at best, and at worst the solution.
bool is_executable_image(const fs::path& path, std::string_view content) {
  return content.starts_with("\177ELF") && path.extension() != ".o" &&
         !contains(path.filename().string(), ".so");
}

// The files and folders that the spec names for other purposes.
std::vector<fs::path> staff_paths(const SpecValue& spec) {
  std::vector<fs::path> paths = {real_path(spec.folder() / "task.yaml")};
  const auto add = [&](const fs::path& path) { paths.push_back(real_path(path)); };
  for (const char* key : {"reference", "starter", "sequential"}) {
    for (const SpecValue& item : spec[key].items()) {
      if (is_compiled_file(item.text())) add(item.path());
    }
  }
  if (spec["checker"]) add(spec["checker"].path());
  for (const char* name :
       {"starter.cu", "secret-seed", "gradebook.db", "gradebook.db-wal", "gradebook.db-shm", "kits"})
    add(spec.folder() / name);
  for (const SpecValue& example : spec["examples"].entries()) add(spec.folder() / example.key());
  for (const SpecValue& entry : spec["cases"].entries()) {
    if (spec["program"] && entry["data"]) add(entry["data"].path());
    if (!entry["hidden"].flag() && !entry["timed"].flag()) continue;
    std::vector<SpecValue> values = entry["files"].entries();
    for (const SpecValue& fill : entry["fill"].entries()) {
      if (fill.is_text()) values.push_back(fill);
    }
    values.push_back(entry["stdin"]);
    for (const SpecValue& value : values) {
      if (const auto path = path_in_file_call(value.text())) add(spec.folder() / *path);
    }
  }
  return paths;
}

// Whether the text has "NAME/" or "-INAME", where the name is not the end of a longer one.
bool names_folder(std::string_view text, const std::string& folder) {
  const auto is_name_letter = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
  };
  for (std::size_t at = text.find(folder); at != std::string_view::npos; at = text.find(folder, at + 1)) {
    const std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + folder.size());
    if (before.ends_with("-I") && (after.empty() || !is_name_letter(after.front()))) return true;
    const bool starts_path =
        before.empty() || before.ends_with("./") || (!is_name_letter(before.back()) && before.back() != '/');
    if (starts_path && after.starts_with('/')) return true;
  }
  return false;
}

class SupportReader {
 public:
  SupportReader(const SpecValue& spec, const Task& task)
      : spec_(spec), task_(task), staff_paths_(staff_paths(spec)) {}

  Sources read() {
    std::vector<SpecValue> listed;
    for (const SpecValue& item : spec_["support"].items()) {
      if (item.text().starts_with('!')) {
        exclusions_.push_back(item.text().substr(1));
      } else {
        listed.push_back(item);
      }
    }
    for (const SpecValue& item : listed) {
      if (is_outside(item)) note_outside(real_path(item.path()).parent_path());
    }
    for (const SpecValue& item : listed) item.convert([&](const std::string&) { read_item(item); });
    Sources support;
    for (const Item& item : items_) {
      const fs::path folder = item.folder.empty() || !is_referred_to(item) ? "" : item.folder;
      for (const auto& [name, content] : item.files) {
        const auto [place, added] = support.emplace(folder / name, content);
        if (!added && place->second != content)
          item.value.complain(fmt::format("support has two different files named {}", place->first));
      }
    }
    return support;
  }

 private:
  struct Item {
    SpecValue value;
    std::string folder;  // its name, if it is a folder
    Sources files;
  };

  static bool is_outside(const SpecValue& item) {
    const fs::path written = fs::path(item.text()).lexically_normal();
    return written.is_absolute() || (!written.empty() && *written.begin() == "..");
  }

  void note_outside(const fs::path& folder) {
    if (outside_top_.empty()) outside_top_ = folder;
    while (!is_within(folder, outside_top_)) outside_top_ = outside_top_.parent_path();
  }

  // Items outside the task's folder are named from the nearest folder that holds them all.
  fs::path name_of_item(const SpecValue& item) const {
    if (is_outside(item)) return real_path(item.path()).lexically_relative(outside_top_);
    const fs::path name = fs::path(item.text()).lexically_normal();
    return name.has_filename() ? name : name.parent_path();
  }

  bool leaves_out(const fs::path& path) const {
    const fs::path real = real_path(path);
    const auto matches = [&](const std::string& pattern) {
      return fnmatch(("*/" + pattern).c_str(), path.c_str(), 0) == 0;
    };
    std::error_code unreadable;
    const bool is_task_or_kit = fs::exists(path / "task.yaml", unreadable);
    return is_task_or_kit || std::ranges::count(staff_paths_, real) > 0 ||
           std::ranges::any_of(exclusions_, matches);
  }

  void read_item(const SpecValue& item) {
    const fs::path name = name_of_item(item);
    if (fs::is_directory(item.path())) {
      Sources files = read_file_tree(item.path(), [&](const fs::path& path) { return leaves_out(path); });
      items_.push_back({item, name == "." ? "" : name.string(), std::move(files)});
    } else if (!leaves_out(item.path())) {
      items_.push_back({item, "", {{name, read_named_file(item)}}});
    }
  }

  // A folder gives its contents, unless what lies outside it looks for them under the folder's name.
  bool is_referred_to(const Item& folder) const {
    std::vector<std::string> texts;
    for (const Item& other : items_) {
      for (const auto& [name, content] : other.files) {
        if (&other != &folder && (is_source_file(name) || is_build_script(name))) texts.push_back(content);
      }
    }
    for (const auto& file : task_.reference) {
      for (const std::string& line : split(file.second, '\n')) {
        if (contains(line, "#include")) texts.push_back(line);
      }
    }
    std::vector<SpecValue> holders = spec_["cases"].entries();
    holders.push_back(spec_["program"]);
    for (const SpecValue& holder : holders) {
      for (const SpecValue& argument : holder["arguments"].items()) texts.push_back(argument.text());
    }
    for (const SpecValue& step : spec_["program"]["build"].items()) texts.push_back(step.text());
    return std::ranges::any_of(texts,
                               [&](const std::string& text) { return names_folder(text, folder.folder); });
  }

  const SpecValue& spec_;
  const Task& task_;
  std::vector<fs::path> staff_paths_;
  std::vector<std::string> exclusions_;
  fs::path outside_top_;
  std::vector<Item> items_;
};

bool has_file_name(const fs::path& path, const fs::path& other) {
  return path.filename() == other.filename();
}

// A skeleton holds a stub of each file that students write. Theirs takes its place, in whatever folder.
void make_room_for_submissions(const SpecValue& spec, Task& task) {
  std::vector<fs::path> known;
  for (const auto& file : task.support) known.emplace_back(file.first);
  for (const SpecValue& item : spec["support"].items()) {
    for (const fs::path& starter : task.starter_paths) {
      if (const fs::path folder = real_path(item.path()); is_within(real_path(starter).parent_path(), folder))
        known.push_back(real_path(starter).lexically_relative(folder));
    }
  }
  for (std::string& name : task.submit) {
    const auto is_stub = [&](const fs::path& path) { return path.filename() == name; };
    if (std::ranges::count_if(known, is_stub) == 1) name = *std::ranges::find_if(known, is_stub);
    task.support.erase(name);
  }
  if (!task.submit.empty()) return;
  std::erase_if(task.support, [&](const auto& file) {
    return is_compiled_file(file.first) && std::ranges::any_of(task.reference, [&](const auto& own) {
             return has_file_name(own.first, file.first);
           });
  });
}

// The reference is built as a submission is, under the names that the course's files expect.
void name_reference_as_submitted(Task& task) {
  Sources named;
  for (const auto& [name, content] : task.reference) {
    const std::string& own_name = name;
    auto submitted = std::ranges::find_if(
        task.submit, [&](const std::string& path) { return has_file_name(path, own_name); });
    if (task.submit.size() == 1 && task.reference.size() == 1) submitted = task.submit.begin();
    named[submitted == task.submit.end() ? name : *submitted] = content;
  }
  task.reference = std::move(named);
}

}  // namespace

bool is_compiled_file(std::string_view name) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(std::array{".cu", ".cu.txt", ".cpp", ".cc", ".cxx", ".c"},
                             [&](const char* ending) { return lower.ends_with(ending); });
}

bool is_header_file(std::string_view name) {
  const std::string lower = lower_case(name);
  return std::ranges::any_of(std::array{".cuh", ".h", ".hpp", ".hh", ".inl", ".inc"},
                             [&](const char* ending) { return lower.ends_with(ending); });
}

bool is_build_script(std::string_view name) {
  const std::string lower = lower_case(fs::path(name).filename().string());
  return contains(lower, "makefile") || lower == "cmakelists.txt" || lower.ends_with(".mk") ||
         lower.ends_with(".cmake") || lower.ends_with(".sh");
}

Sources read_file_tree(const fs::path& folder, const std::function<bool(const fs::path&)>& leaves_out) {
  constexpr std::uintmax_t most_megabytes = 256;
  constexpr std::size_t most_files = 10'000;
  std::vector<fs::path> paths;
  std::uintmax_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path& path = entry->path();
    std::error_code broken;
    if (path.filename().string().starts_with('.') || fs::exists(path / "CMakeCache.txt", broken) ||
        (leaves_out && leaves_out(path))) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(broken)) {
      paths.push_back(path);
      bytes += entry->file_size();
    }
    if (paths.size() > most_files || bytes > most_megabytes << 20) {
      throw InputError(fmt::format("the folder {} holds more than the limit of {} files or {} MB",
                                   folder.string(), most_files, most_megabytes));
    }
  }
  if (error) throw InputError(fmt::format("cannot read the folder {}: {}", folder.string(), error.message()));
  Sources files;
  for (const fs::path& path : paths) {
    std::string content = read_file(path);
    if (!is_executable_image(path, content)) files[path.lexically_relative(folder)] = std::move(content);
  }
  return files;
}

std::optional<std::string> path_in_file_call(std::string_view text) {
  constexpr std::string_view opening = "file(";
  text = trim(text);
  if (!text.starts_with(opening) || !text.ends_with(')') || contains(text, "\n")) return std::nullopt;
  return std::string(trim(text.substr(opening.size(), text.size() - opening.size() - 1)));
}

void read_course_files(const SpecValue& spec, Task& task) {
  if (spec["checker"]) {
    task.checker_name = spec["checker"].path().filename();
    task.checker = read_named_file(spec["checker"]);
  }
  if (spec["support"]) task.support = SupportReader(spec, task).read();
  make_room_for_submissions(spec, task);
  name_reference_as_submitted(task);
}

}  // namespace warpgrade
