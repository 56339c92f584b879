#include "judge/estimate/card_description.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "system/errors.hpp"

namespace warpgrade {

std::vector<std::string> card_names() {
  return {default_card_name};
}

CardDescription find_card_description(const std::string& name) {
  if (!boost::iequals(name, default_card_name))
    throw InputError("there is no description of a card named " + name);
  return {default_card_name, "NVIDIA H100 80GB HBM3", false, false, 90, 132, 1980, 3000, 50, 12, 3};
}

}  // namespace warpgrade
