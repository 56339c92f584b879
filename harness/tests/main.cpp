// Runs the tests, with a cache of their own in the build folder.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <clocale>

#include "system/locations.hpp"

int main(int count, char** arguments) {
  std::setlocale(LC_CTYPE, "C.UTF-8");
  setenv("XDG_CACHE_HOME", (warpgrade::helper_folder().parent_path().parent_path() / "test-cache").c_str(),
         1);
  setenv("RC_PARAMS", "seed=1", 0);  // property tests repeat exactly, unless the caller chooses a seed
  return doctest::Context(count, arguments).run();
}
