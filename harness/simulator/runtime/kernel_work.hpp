// A kernel's launch as work in a stream, whether the host, a graph or another kernel issues it.
#pragma once

#include "simulator/runtime/runtime.hpp"

namespace warpgrade::sim {

struct LaunchShape {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes = 0;
  bool cooperative = false;
};

// One grid, from its first step to its last. A copy of one that has not started runs it again.
class GridWork {
 public:
  // Throws ApiError, as an invalid-launch, if a GPU would refuse the launch.
  GridWork(Runtime& runtime, Kernel& kernel, const LaunchShape& shape);

  const Routine& routine() const { return routine_; }
  void set_parameters(std::vector<std::byte> bytes) { setup_.parameters = std::move(bytes); }
  void describe(Operation& operation) const;

  std::optional<double> operator()(Work& work);

 private:
  std::optional<double> run(Work& work);
  void write_back_registered(Footprints& footprints);

  Runtime& runtime_;
  const Kernel& kernel_;
  const Routine& routine_;
  LaunchShape shape_;
  unsigned resident_blocks_ = 0;  // on one multiprocessor
  LaunchSetup setup_;
  IssuedLaunch* issued_ = nullptr;
};

// A grid that the host has launched, and then all that it and its descendants launch.
class KernelWork {
 public:
  KernelWork(Runtime& runtime, GridWork grid) : runtime_(runtime), grid_(std::move(grid)) {}

  std::optional<double> operator()(Work& work);

 private:
  Runtime& runtime_;
  GridWork grid_;
  bool grid_is_done_ = false;
  std::list<Work> descendants_;  // in the order in which they run
  double duration_ = 0;
};

}  // namespace warpgrade::sim
