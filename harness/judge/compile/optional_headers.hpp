// The headers that nvcc reads before every file, although few files use them. They are a third of its time
// for a small file, so they are left out unless the submission's text may need them. If that guess was
// wrong, the compilation fails and is repeated with all of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgrade {

class OptionalHeaders {
 public:
  // Every text that the compiler may read must come through here.
  void keep_for(std::string_view text);
  // Whether any had been left out.
  bool keep_all();

  std::vector<std::string> flags() const;

 private:
  unsigned kept_ = 0;  // a bit for each row of the table
};

}  // namespace warpgrade
