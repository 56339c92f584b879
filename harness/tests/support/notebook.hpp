// Makes Jupyter notebooks for tests.
#pragma once

#include "tests/support/testing.hpp"

namespace warpgrade::testing {

// With a code cell for each text.
inline std::string notebook_of(const Words& cells) {
  Json list = Json::array();
  for (const std::string& text : cells)
    list.push_back({{"cell_type", "code"}, {"source", text}, {"outputs", {{{"text", "%%writefile no.cu"}}}}});
  return Json{{"cells", list}, {"nbformat", 4}}.dump(1);
}

}  // namespace warpgrade::testing
