// Lays out the picture of a case's copies and kernels over time, with a lane for each stream.
#pragma once

#include "evidence/evidence.hpp"
#include "output/pages/source_listing.hpp"

namespace warpgrade {

// Whether the submission or the reference uses several streams. With one, the picture has nothing to teach.
bool is_about_streams(const CaseRun& run);

PageView timeline_figure(const Profile& profile, const std::string& case_name, const SourceListing& listing);

}  // namespace warpgrade
