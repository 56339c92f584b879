// The two shapes in which the grader calls the student's code: a host function, and a kernel alone.
#pragma once

#include <array>

#include "task/signature.hpp"
#include "task/task.hpp"

namespace warpgrade {

class Digest;

// What the two have in common. Most stages need no more.
struct EntryShape {
  Signature entry;
};

struct FunctionShape : EntryShape {};

// Formulas of the kernel's scalar parameters.
struct LaunchSpec {
  std::array<Formula, 3> grid;
  std::array<Formula, 3> block;
  Formula shared_bytes;
};

struct KernelShape : EntryShape {
  LaunchSpec launch;
};

// Adds all of the shape that decides evidence.
void add_shape(Digest& digest, const FunctionShape& shape);
void add_shape(Digest& digest, const KernelShape& shape);

}  // namespace warpgrade
