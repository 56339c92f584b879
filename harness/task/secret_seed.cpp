#include "task/secret_seed.hpp"

#include <sodium.h>

#include <array>

#include <fmt/format.h>

#include "system/text/encoding.hpp"
#include "system/text/strings.hpp"
#include "task/load.hpp"

namespace warpgrade {

fs::path secret_seed_path(const fs::path& folder) {
  return find_course(folder).value_or(folder) / "secret-seed";
}

std::string read_secret_seed(const fs::path& folder) {
  const fs::path path = secret_seed_path(folder);
  return fs::exists(path) ? std::string(trim(decode_text_file(read_file(path)))) : "";
}

std::string ensure_secret_seed(const fs::path& folder) {
  if (std::string seed = read_secret_seed(folder); !seed.empty()) return seed;
  create_private_file(secret_seed_path(folder));
  // Two graders that start together must end up with the same seed.
  const FileLock lock(secret_seed_path(folder));
  if (std::string seed = read_secret_seed(folder); !seed.empty()) return seed;
  std::array<unsigned char, 32> bytes{};
  randombytes_buf(bytes.data(), bytes.size());
  std::string seed = fmt::format("{:02x}", fmt::join(bytes, ""));
  write_file(secret_seed_path(folder), seed + "\n");
  return seed;
}

}  // namespace warpgrade
