#include "simulator/machine/history.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "simulator/machine/limits.hpp"

namespace warpgrade::sim {

std::string operation_text(const Operation& operation) {
  return operation.is_kernel() ? fmt::format("kernel '{}'", operation.name) : std::string(operation.name);
}

std::string stream_text(unsigned stream) {
  return stream == 0 ? "the default stream" : fmt::format("stream {}", stream);
}

std::string operation_and_stream_text(const Operation& operation) {
  return fmt::format(
      "{} in {}", operation_text(operation),
      operation.runs_in.empty() ? stream_text(operation.stream) : std::string(operation.runs_in));
}

std::string thread_text(const Dim3& shape, std::uint64_t number) {
  if (shape.dimensions() == 1) return std::to_string(number);
  const auto coordinates = shape.coordinates(number);
  return fmt::format("({})", fmt::join(std::span(coordinates).first(shape.dimensions()), ","));
}

void set_thread(Finding& finding, const Operation& kernel, std::uint64_t block, unsigned thread) {
  const auto block_position = kernel.grid.coordinates(block);
  const auto thread_position = kernel.block.coordinates(thread);
  finding.kernel = kernel.name;
  finding.block.assign(block_position.begin(), block_position.end());
  finding.thread.assign(thread_position.begin(), thread_position.end());
}

Operation& History::add(Operation operation) {
  limits::operations.require(++operations_);
  if (operation.stream >= streams_.size()) streams_.resize(operation.stream + 1);
  operation.number = issued(operation.stream) + 1;
  return streams_[operation.stream].emplace_back(operation);
}

Time History::begin_slice(Operation& operation, std::uint64_t block) {
  tick();
  if (operation.started == 0) operation.started = now_;
  if (!series_.empty()) {
    Series& last = series_.back();
    if (last.count == 1) last.interval = now_ - last.start;
    if (last.first.operation == &operation && last.first.block + last.count == block &&
        last.start + std::uint64_t{last.count} * last.interval == now_) {
      ++last.count;
      return now_;
    }
  }
  series_.push_back({.start = now_, .first = {&operation, block}});
  return now_;
}

History::Slice History::slice_at(Time time) const {
  const Series& series = *std::prev(std::ranges::upper_bound(series_, time, {}, &Series::start));
  return {series.first.operation,
          series.first.block + std::min((time - series.start) / series.interval, series.count - 1)};
}

Time History::horizon(const VectorClock& clock) const {
  Time oldest = now_ + 1;
  for (unsigned stream = 0; stream < streams_.size(); ++stream) {
    if (clock[stream] >= streams_[stream].size()) continue;
    const Time started = streams_[stream][clock[stream]].started;
    if (started != 0) oldest = std::min(oldest, started);
  }
  return oldest;
}

}  // namespace warpgrade::sim
