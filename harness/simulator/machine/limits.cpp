#include "simulator/machine/limits.hpp"

#include <fmt/format.h>

#include "simulator/ptx/syntax.hpp"

namespace warpgrade::sim {

void Limit::require(std::size_t amount) const {
  if (amount > most) throw ptx::Unsupported(fmt::format("more than {} {}", most, what));
}

}  // namespace warpgrade::sim
