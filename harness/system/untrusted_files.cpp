#include "system/untrusted_files.hpp"

#include <fcntl.h>

#include <charconv>

#include <fmt/format.h>

#include "system/errors.hpp"

namespace warpgrade {
namespace {

// Takes "5:hello" from the front.
std::optional<std::string> take_counted(std::string_view& rest) {
  std::size_t size = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), size);
  rest.remove_prefix(end - rest.data());
  if (error != std::errc{} || !rest.starts_with(':') || size >= rest.size()) return std::nullopt;
  std::string text(rest.substr(1, size));
  rest.remove_prefix(size + 1);
  return text;
}

}  // namespace

void write_program(const fs::path& path, std::string_view content) {
  fs::create_directories(path.parent_path());
  // The mode is given here because a sandbox cannot change it later.
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0755));
  if (!file || !write_exactly(file.get(), content.data(), content.size()))
    throw system_fault("write " + path.string());
}

std::optional<std::string> read_left_file(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  const fs::path file = fs::canonical(folder / name, error);
  if (error || !is_within(file, fs::canonical(folder)) || !fs::is_regular_file(file, error))
    return std::nullopt;
  return read_file_if_present(file);
}

std::string pack_files(const std::map<std::string, std::string>& files) {
  std::string packed;
  for (const auto& [name, content] : files) {
    packed += fmt::format("{}:{}{}:", name.size(), name, content.size());
    packed += content;
  }
  return packed;
}

std::optional<std::map<std::string, std::string>> unpack_files(std::string_view packed) {
  std::map<std::string, std::string> files;
  while (!packed.empty()) {
    std::optional<std::string> name = take_counted(packed);
    std::optional<std::string> content = name ? take_counted(packed) : std::nullopt;
    if (!content) return std::nullopt;
    files[*name] = std::move(*content);
  }
  return files;
}

}  // namespace warpgrade
