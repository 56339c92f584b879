// The settings that containment is tested in: each sandbox, as root and as an ordinary user.
#pragma once

#include "tests/support/testing.hpp"

namespace warpgrade::testing {

// A program that only the tests build.
fs::path test_program(const std::string& name);

// While it lives, a process of root's is an ordinary user's. Anyone else's stays as it is.
class OrdinaryUser {
 public:
  OrdinaryUser();
  OrdinaryUser(const OrdinaryUser&) = delete;
  OrdinaryUser& operator=(const OrdinaryUser&) = delete;
  ~OrdinaryUser();

 private:
  bool was_root_;
};

}  // namespace warpgrade::testing
