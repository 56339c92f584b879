// nvcc's own options on the command line of `warpgrade run`.
#pragma once

#include <string>
#include <vector>

namespace warpgrade::cli {

struct NvccFlags {
  std::vector<unsigned> architectures;  // the simulated ones nearest to those named, in rising order
  std::vector<std::string> flags;       // that change what the program does; safe to hand to a shell
  std::vector<std::string> libraries;
  std::vector<std::string> notes;
};

// Takes nvcc's options out of the words, and respells those that `run` has too. Throws InputError.
NvccFlags take_nvcc_flags(std::vector<std::string>& words);

}  // namespace warpgrade::cli
