// Estimates for a terminal, and the sentences that the student's page shares with it.
#pragma once

#include "evidence/estimate.hpp"
#include "output/terminal/terminal.hpp"
#include "task/task.hpp"

namespace warpgrade {

// For `run`: every kernel, with the lines and changes of those that matter.
std::string render_estimate(const Estimate& estimate, const Sources& sources, const Palette& palette);
// For `check`.
std::string render_case_estimate(const CaseEstimate& estimate, const Sources& sources,
                                 const Palette& palette);

inline constexpr const char* estimate_of_wrong_code =
    "Some cases fail, so the estimate may not cover all of the work.";

// With the two digits that an estimate is good for: "0.034 ms", "17 ms", "2.4 s".
std::string estimated_time_text(double ms);
// "H100", or "T4 (not validated)".
std::string card_text(const Estimate& estimate);
// "about 17 ms, about 6x the reference's 2.9 ms".
std::string estimate_summary(const CaseEstimate& estimate);
// "uses 4 of every 32 bytes that it loads; coalesced, about 1.2x the reference", of a whole of `ms`. It ends
// with a time if `reference_ms` is 0.
std::string advice_text(const SpeedAdvice& advice, double ms, double reference_ms);
// A sentence for each doubt.
std::vector<std::string> doubt_texts(const Estimate& estimate);

}  // namespace warpgrade
