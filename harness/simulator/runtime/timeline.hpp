// The modelled timeline: each device has one compute engine, and one copy engine each way.
#pragma once

#include "evidence/counters.hpp"
#include "simulator/machine/history.hpp"

namespace warpgrade::sim {

class Timeline {
 public:
  struct Slot {
    const Operation* operation;
    Engine engine;
    double start;
    double end;
  };

  // Puts work into the engine's first gap at or after `ready`, and returns its end.
  double place(const Operation& operation, Engine engine, double ready, double duration);
  // Nothing can start before this any more.
  void forget_before(double time);

  // The work that took time, in the order in which it was placed.
  const std::vector<Slot>& slots() const { return slots_; }
  // Their engines stay busy.
  void forget_slots() { slots_.clear(); }

 private:
  // For each device and engine, from start to end.
  std::map<std::pair<unsigned, Engine>, std::map<double, double>> busy_;
  std::vector<Slot> slots_;
};

}  // namespace warpgrade::sim
