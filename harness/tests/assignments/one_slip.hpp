// What a submission with a single slip must get: marks that a TA would sign, and feedback on one screen.
#pragma once

#include "output/terminal/results.hpp"
#include "system/text/encoding.hpp"
#include "tests/support/testing.hpp"

namespace warpgrade::testing {

// The points for speed need a GPU, so 90 is the most that any bundled task with such points gives here.
inline void check_one_slip_score(const Result& result) {
  CHECK(result.score >= 40);
  CHECK(result.score <= 90);
}

// Of 80 columns by 24 rows, one of which is the next prompt's.
inline void check_fits_on_screen(const Result& result, const Sources& sources) {
  Palette terminal;
  terminal.columns = 80;
  const std::string text = render_result(result, sources, terminal);
  std::size_t rows = 0;
  for (const std::string& line : split(trim(text), '\n'))
    rows += std::max<std::size_t>(1, (display_width(line) + terminal.columns - 1) / terminal.columns);
  CHECK_MESSAGE(rows < 24, text);
}

}  // namespace warpgrade::testing
