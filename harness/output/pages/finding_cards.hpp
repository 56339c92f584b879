// Shows a result's findings on the student's page: each cause as a card, with its effects folded under it.
#pragma once

#include "output/pages/source_listing.hpp"

namespace warpgrade {

// Also annotates the findings' lines in the listing.
std::vector<PageView> finding_cards(const std::vector<Finding>& findings, SourceListing& listing);

}  // namespace warpgrade
