// What a solution does with one of its entry's pointers, followed through the functions that it is passed to.
#pragma once

#include "authoring/draft/outline.hpp"

namespace warpgrade::draft {

struct PointerUse {
  bool reads = false;
  bool writes = false;
  bool accumulates = false;     // with an atomic or +=, so what it holds beforehand matters
  bool is_indexed = false;      // else only its first element is used
  bool gives_indices = false;   // its values pick elements of another array
  bool reaches_kernel = false;  // else host code copies it
  Tokens bytes_copied_back;     // if host code copies into it
};

PointerUse pointer_use(const Function& function, const std::string& parameter,
                       const std::vector<const Outline*>& files);

}  // namespace warpgrade::draft
