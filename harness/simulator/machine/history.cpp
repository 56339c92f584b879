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
  operation.serial = operations_;
  operation.number = issued(operation.stream) + 1;
  return streams_[operation.stream].emplace_back(operation);
}

}  // namespace warpgrade::sim
