// Content hashes (BLAKE2b) for cache keys and provenance.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpgrade {

// Hashes labelled fields, so that no two different lists of fields give the same key.
class Digest {
 public:
  // `purpose` names what the key is for, and its version.
  explicit Digest(std::string_view purpose) { add("purpose", purpose); }

  Digest& add(std::string_view label, std::string_view value);
  std::string hex() const;
  std::uint64_t number() const;

 private:
  std::string state_;
};

}  // namespace warpgrade
