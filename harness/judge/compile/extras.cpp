#include "judge/compile/extras.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "system/text/strings.hpp"

namespace warpgrade {

std::vector<std::string> Extras::flags() const {
  std::vector<std::string> flags;
  if (extended_lambdas_) flags.emplace_back("--extended-lambda");
  // This is the guard of their header in libstdc++.
  if (!special_functions_) flags.emplace_back("-D_GLIBCXX_BITS_SPECFUN_H");
  return flags;
}

bool Extras::add_named_by(const std::string& log) {
  // An error quotes the name. These are their beginnings.
  constexpr std::array names = {
      "\"airy_",  "\"assoc_l", "\"beta",   "\"comp_ellint_", "\"conf_hyperg", "\"cyl_",         "\"ellint_",
      "\"expint", "\"hermite", "\"hyperg", "\"laguerre",     "\"legendre",    "\"riemann_zeta", "\"sph_"};
  if (contains(log, "extended-lambda") && !std::exchange(extended_lambdas_, true)) return true;
  return std::ranges::any_of(names, [&](const char* name) { return contains(log, name); }) &&
         !std::exchange(special_functions_, true);
}

}  // namespace warpgrade
