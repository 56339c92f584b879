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

// The grid, the block and the bytes of dynamic shared memory, which follow a kernel's own arguments.
inline constexpr std::size_t launch_words = 7;

// Throws InputError if CUDA would refuse the launch. The grid may be empty, and then nothing is launched.
std::array<unsigned, launch_words> evaluate_launch(const LaunchSpec& launch, const Case& test_case);

// What a pattern and a `where` call the element's index, and what a `where` calls the reference's return
// value.
inline constexpr const char* element_index_name = "i";
inline constexpr const char* where_result_name = "returned";

// Adds all of the shape that decides evidence.
void add_shape(Digest& digest, const FunctionShape& shape);
void add_shape(Digest& digest, const KernelShape& shape);

}  // namespace warpgrade
