#include "system/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <fstream>
#include <functional>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

namespace warpgrade {
namespace {

// Hands out cores to jobs in the order of their turns.
class CorePool {
 public:
  explicit CorePool(unsigned cores) : free_(cores) {}

  // Waits for one core, and takes up to `wanted`.
  unsigned take(std::size_t turn, unsigned wanted) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return turn == turn_ && free_ > 0; });
    const unsigned taken = std::min(wanted, free_);
    free_ -= taken;
    ++turn_;
    changed_.notify_all();
    return taken;
  }

  void give_back(unsigned cores) {
    const std::scoped_lock lock(mutex_);
    free_ += cores;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  unsigned free_;
  std::size_t turn_ = 0;
};

}  // namespace

unsigned available_cores() {
  cpu_set_t set;
  const unsigned cores = sched_getaffinity(0, sizeof set, &set) == 0
                             ? CPU_COUNT(&set)
                             : std::max(1U, std::thread::hardware_concurrency());
  // Without a quota the file begins with "max".
  double quota = 0;
  double period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) return cores;
  return static_cast<unsigned>(std::clamp<double>(std::ceil(quota / period), 1, cores));
}

std::string processor_name() {
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    const std::size_t mark = line.find(": ");
    if (line.starts_with("model name") && mark != std::string::npos) return line.substr(mark + 2);
  }
  return "unknown processor";
}

void run_in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        job(index);
      } catch (...) {
        const std::scoped_lock lock(mutex);
        if (!failure) failure = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t started = 1; started < std::min<std::size_t>(threads, count); ++started)
      others.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

void run_sharing_cores(std::span<const std::uint64_t> weights, unsigned cores,
                       const std::function<void(std::size_t, unsigned)>& job) {
  std::vector<std::size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return weights[index]; });
  // Jobs that all weigh nothing share evenly.
  const double total = std::accumulate(weights.begin(), weights.end(), static_cast<double>(weights.size()));
  CorePool pool(cores);
  run_in_parallel(order.size(), cores, [&](std::size_t turn) {
    const double share = cores * (static_cast<double>(weights[order[turn]]) + 1) / total;
    const unsigned threads = pool.take(turn, std::max(1U, static_cast<unsigned>(std::lround(share))));
    try {
      job(order[turn], threads);
    } catch (...) {
      pool.give_back(threads);
      throw;
    }
    pool.give_back(threads);
  });
}

void run_over_memory(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& job) {
  constexpr std::size_t piece_bytes = 4 << 20;
  constexpr unsigned most_threads = 8;
  if (bytes <= piece_bytes) return job(0, bytes);
  run_in_parallel((bytes + piece_bytes - 1) / piece_bytes, std::min(available_cores(), most_threads),
                  [&](std::size_t piece) {
                    const std::size_t start = piece * piece_bytes;
                    job(start, std::min(piece_bytes, bytes - start));
                  });
}

void copy_in_parallel(void* to, const void* from, std::size_t bytes) {
  run_over_memory(bytes, [&](std::size_t start, std::size_t length) {
    std::copy_n(static_cast<const std::byte*>(from) + start, length, static_cast<std::byte*>(to) + start);
  });
}

}  // namespace warpgrade
