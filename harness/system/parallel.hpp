// Runs independent jobs on several threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace warpgrade {

// The cores that this process may use, by its affinity and by its container's quota.
unsigned available_cores();
// The model, as the kernel names it.
std::string processor_name();

// Calls job(0) ... job(count - 1), started in that order. After an exception no new job starts, and
// the first exception is thrown again once the running ones have ended.
void run_in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job);

// Calls job(index, threads) for each weight, the heaviest first. A job gets a share of the cores by its
// weight, and the running jobs never have more than `cores` threads together. Exceptions as above.
void run_sharing_cores(std::span<const std::uint64_t> weights, unsigned cores,
                       const std::function<void(std::size_t, unsigned)>& job);

// Calls job(start, length) for pieces that cover `bytes` of memory, on as many threads as memory can feed.
// The pieces start at multiples of a megabyte, and are the same on every machine.
void run_over_memory(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& job);

void copy_in_parallel(void* to, const void* from, std::size_t bytes);

}  // namespace warpgrade
