// Sharing cores between jobs.
#include "system/parallel.hpp"

#include <atomic>
#include <random>
#include <thread>

#include "tests/support/testing.hpp"

namespace warpgrade::testing {
namespace {

std::vector<unsigned> shares_of(const std::vector<std::uint64_t>& weights, unsigned cores) {
  std::vector<unsigned> shares(weights.size());
  run_sharing_cores(weights, cores, [&](std::size_t index, unsigned threads) { shares[index] = threads; });
  return shares;
}

TEST_CASE("parallel: a job's share of the cores follows its weight") {
  CHECK(shares_of({10}, 16) == std::vector{16U});
  CHECK(shares_of({0, 0}, 16) == std::vector{8U, 8U});
  CHECK(shares_of({1, 7000, 1000, 4}, 16) == std::vector{1U, 14U, 2U, 1U});
  CHECK(shares_of({5, 9000}, 1) == std::vector{1U, 1U});
}

TEST_CASE("parallel: jobs that share cores all run and never have more threads than that") {
  std::mt19937 random(1);
  for (unsigned cores = 1; cores <= 20; ++cores) {
    std::vector<std::uint64_t> weights(random() % 12);
    for (std::uint64_t& weight : weights) weight = 1U << random() % 16;
    std::atomic<unsigned> in_use = 0;
    std::atomic<std::size_t> within_limit = 0;
    run_sharing_cores(weights, cores, [&](std::size_t /*index*/, unsigned threads) {
      if ((in_use += threads) <= cores && threads > 0) ++within_limit;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      in_use -= threads;
    });
    CHECK(within_limit == weights.size());
  }
}

TEST_CASE("parallel: a job that fails gives its cores back") {
  const std::vector<std::uint64_t> weights = {1000, 1, 1, 1};
  CHECK(error_of([&] {
          run_sharing_cores(weights, 4, [](std::size_t index, unsigned /*threads*/) {
            if (index == 0) throw GraderFault("broken");
          });
        }) == "broken");
}

}  // namespace
}  // namespace warpgrade::testing
