#include "task/submit_key.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "evidence/notebook_cells.hpp"
#include "system/errors.hpp"
#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"

namespace warpgrade {
namespace {

std::string submitted_name(const std::string& text) {
  const fs::path path = fs::path(replace_all(text, "\\", "/")).lexically_normal();
  std::string name = path.string();
  if (!path.has_filename() || name == "." || name.find_first_of("*?") != std::string::npos)
    throw InputError(fmt::format("'{}' is no file's name; list each file, as in [scan.cu, scan.cuh]", text));
  if (contains(name, ","))
    throw InputError(
        fmt::format("'{}' is read as one name; write a list in brackets, as in [scan.cu, scan.cuh]", text));
  if (path.is_absolute() || name.starts_with('.') || contains(name, "\"") || printable_line(name) != name)
    throw InputError(fmt::format("'{}' must be a plain path inside the submission", text));
  if (is_notebook_name(name))
    throw InputError(fmt::format("name the file that a cell of {} writes, not the notebook", text));
  return name;
}

}  // namespace

std::vector<std::string> read_submit(const SpecValue& list) {
  std::vector<std::string> names;
  for (const SpecValue& item : list.items()) {
    item.convert([&](const std::string& text) {
      const std::string name = submitted_name(text);
      if (std::ranges::count(names, name) > 0) throw InputError(fmt::format("'{}' is named twice", text));
      names.push_back(name);
    });
  }
  return names;
}

}  // namespace warpgrade
