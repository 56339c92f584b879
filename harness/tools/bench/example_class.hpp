// The example class, as the rows that grade it set it up.
#pragma once

#include <array>

#include "tools/bench/bench.hpp"

namespace warpgrade::bench {

inline constexpr std::array tasks = {"matmul", "dot-product", "reverse", "stream-overlap"};

void copy_course(const Bench& bench);

// Copies the first of a task's example submissions, and returns their paths.
Words copy_submissions(const Bench& bench, const fs::path& task);

// A shell command that compiles the files as one would by hand, `jobs` at a time.
std::string bare_compile(const Bench& bench, const Words& files);

}  // namespace warpgrade::bench
