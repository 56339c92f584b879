// The estimate on a student's page: each kernel's bound, a roofline, the dearest lines and what would help.
#pragma once

#include "output/pages/source_listing.hpp"

namespace warpgrade {

PageView estimate_figure(const CaseEstimate& estimate, const SourceListing& listing);

}  // namespace warpgrade
