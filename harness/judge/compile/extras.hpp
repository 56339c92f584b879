// Two parts of the language that few files use, and whose headers together double the time that nvcc takes.
// A file is compiled without them first, and again if its errors name one.
#pragma once

#include <string>
#include <vector>

namespace warpgrade {

class Extras {
 public:
  std::vector<std::string> flags() const;
  // Whether the compiler's errors ask for one that is not there yet.
  bool add_named_by(const std::string& log);

 private:
  bool extended_lambdas_ = false;
  bool special_functions_ = false;  // C++17's std::cyl_bessel_j and its kin
};

}  // namespace warpgrade
