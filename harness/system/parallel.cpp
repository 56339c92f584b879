#include "system/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpgrade {

unsigned available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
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
