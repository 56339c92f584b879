#include "tests/system/sandbox/settings.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include "system/locations.hpp"

namespace warpgrade::testing {

fs::path test_program(const std::string& name) {
  return helper_folder().parent_path().parent_path() / "test-programs" / name;
}

// Root stays the saved user, which exec forgets.
OrdinaryUser::OrdinaryUser() : was_root_(geteuid() == 0) {
  constexpr uid_t nobody = 65534;
  if (!was_root_) return;
  REQUIRE(setresgid(nobody, nobody, 0) == 0);
  REQUIRE(setresuid(nobody, nobody, 0) == 0);
  prctl(PR_SET_DUMPABLE, 1);
}

OrdinaryUser::~OrdinaryUser() {
  if (was_root_ && (setresuid(0, 0, 0) != 0 || setresgid(0, 0, 0) != 0)) std::abort();
}

}  // namespace warpgrade::testing
