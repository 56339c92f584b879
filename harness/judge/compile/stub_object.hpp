// The object code of a call stub, which is compiled once for all submissions that define the entry alike.
#pragma once

#include "system/toolkit.hpp"

namespace warpgrade {

// Takes it from the cache if it is there. The source is warpgrade's own, so a failure throws GraderFault.
std::string stub_object(const Toolkit& toolkit, const Confinement& confinement, const std::string& source);

}  // namespace warpgrade
