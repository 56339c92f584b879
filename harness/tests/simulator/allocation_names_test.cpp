// The names that messages give to allocations.
#include "simulator/runtime/allocation_names.hpp"

#include <random>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

std::string names_allocated_in(std::string_view line, std::size_t calls) {
  Words names;
  for (std::size_t call = 0; call < calls; ++call) names.push_back(sim::variable_allocated_in(line, call));
  return fmt::format("{}", fmt::join(names, ","));
}

TEST_CASE("allocation names: each call of a line gets its own variable or none") {
  CHECK(names_allocated_in("CHECK(cudaMalloc(reinterpret_cast<void**>(&d_in), n));", 2) == "d_in,d_in");
  CHECK(names_allocated_in("cudaMallocHost(&a, n); cudaMalloc((void **) &b.x, n);", 3) == "a,b.x,a");
  CHECK(names_allocated_in("if (cudaMalloc(&a, n) || cudaMalloc(&b, n)) return;", 2) == "a,b");
  CHECK(names_allocated_in("for (i = 0; i < 2; ++i) { cudaMalloc(&a[i], n); cudaMalloc(&b[i], n); }", 2) ==
        "a[i],b[i]");
  CHECK(names_allocated_in("/* cudaMalloc(&old, n); */ cudaMalloc(&a, n);  // cudaMalloc(&b, n)", 2) ==
        "a,a");
  CHECK(names_allocated_in("cudaMemcpy(&x, p, 4, kind); cudaMalloc(&a, n);", 1) == "a");
  CHECK(names_allocated_in("cudaMalloc(slot, n); cudaMalloc(&b, n);", 2) == ",b");
  CHECK(names_allocated_in("GPU_ALLOC(&a, n);", 1) == "a");
  CHECK(names_allocated_in("ALLOC_BOTH(&a, &b);", 2) == ",");
  CHECK(names_allocated_in("if (small) cudaMalloc(&a, 1); else cudaMalloc(&b, 2);", 1).empty());
  CHECK(names_allocated_in("for (i = 0; i < 2; ++i) cudaMalloc(&a[i], n); cudaMalloc(&b, n);", 2) == ",");
}

TEST_CASE("allocation names: a host block is named after the variable that is assigned") {
  CHECK(sim::host_variable_allocated_in("float *h_out = (float*)malloc(n);") == "h_out");
  CHECK(sim::host_variable_allocated_in("for (int i = 0; i < n; ++i) rows[i] = new int[m];") == "rows[i]");
  CHECK(sim::host_variable_allocated_in("a = new int[n], b = new int[n];").empty());
  CHECK(sim::host_variable_allocated_in("int n = 4; use(malloc(n));").empty());
  CHECK(sim::host_variable_allocated_in("std::vector<float> h(n);").empty());
}

TEST_CASE("allocation names: whatever the line holds a name is a part of it") {
  const Words pieces = {"cudaMalloc", "malloc", "(", ")", "&",  "a",  ",",  ";",
                        "if",         " ",      "=", "{", "/*", "*/", "\"", "\\"};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string line;
    for (std::size_t count = random() % 14; count > 0; --count) line += pieces[random() % pieces.size()];
    REQUIRE_MESSAGE(contains(line, sim::variable_allocated_in(line, random() % 3)), line);
    REQUIRE_MESSAGE(contains(line, sim::host_variable_allocated_in(line)), line);
  }
}

}  // namespace
}  // namespace warpgrade::testing
