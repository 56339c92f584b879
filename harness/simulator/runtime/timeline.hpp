// The modelled timeline: one compute engine, and one copy engine each way.
#pragma once

#include "evidence/counters.hpp"
#include "simulator/machine/history.hpp"

namespace warpgrade::sim {

class Timeline {
 public:
  // Puts work into the engine's first gap at or after `ready`, and returns its end.
  double place(const Operation& operation, Engine engine, double ready, double duration);
  // Nothing can start before this any more.
  void forget_before(double time);
  // Leaves what has been placed out of the profile.
  void restart_profile();

  void add_to(Profile& profile, const Locations& locations) const;

 private:
  struct Placed {
    const Operation* operation;
    Engine engine;
    double start;
    double end;
  };

  void count_kernel_time(Counters& totals) const;

  std::array<std::map<double, double>, 3> busy_;  // for each engine, from start to end
  std::vector<Placed> placed_;
};

}  // namespace warpgrade::sim
