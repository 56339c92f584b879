#include "system/text/digest.hpp"

#include <sodium.h>

#include <array>

#include <fmt/format.h>

namespace warpgrade {

Digest& Digest::add(std::string_view label, std::string_view value) {
  [[maybe_unused]] static const int picked_fastest_code = sodium_init();
  const std::string head = fmt::format("{}|{}|{}|", state_, label, value.size());
  std::array<unsigned char, 20> hash{};
  crypto_generichash_state state;
  crypto_generichash_init(&state, nullptr, 0, hash.size());
  for (const std::string_view part : {std::string_view(head), value}) {
    crypto_generichash_update(&state, reinterpret_cast<const unsigned char*>(part.data()), part.size());
  }
  crypto_generichash_final(&state, hash.data(), hash.size());
  state_ = fmt::format("{:02x}", fmt::join(hash, ""));
  return *this;
}

std::string Digest::hex() const {
  return state_;
}

std::uint64_t Digest::number() const {
  return std::stoull(state_.substr(0, 16), nullptr, 16);
}

}  // namespace warpgrade
