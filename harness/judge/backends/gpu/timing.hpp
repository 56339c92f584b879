// Judges measured times. Nothing here touches a GPU or reads a clock.
#pragma once

#include <functional>
#include <vector>

#include "evidence/evidence.hpp"
#include "task/task.hpp"

namespace warpgrade {

// One call of an entry, in seconds.
struct CallTimes {
  double claimed = 0;     // by the timer in the code's own process: precise, but the code could forge it
  double observed = 0;    // by the grader's clock, from asking for the call to hearing that it is done
  double exposed = 0;     // by the grader's clock, from releasing the inputs to holding the outputs
  double turnaround = 0;  // of next to no work just before the call, by the timer in the code's process
};

// The two run one after the other, on the same inputs.
struct Round {
  CallTimes own;
  CallTimes reference;
};

// What a card cannot exceed. All are 0 if it does not say.
struct CardLimits {
  double bytes_per_second = 0;
  double flops = 0;  // in single precision, without tensor cores
  double cache_bytes = 0;
};

// What is known of a timed case before a submission runs. A time is 0 where it is not known.
struct Expectation {
  bool crosses_link = false;      // it moves data between host and device, which repeats less well
  double quiet_seconds = 0;       // the reference's best on this card
  double ideal_seconds = 0;       // at the card's limit
  double least_seconds = 0;       // below which a time is impossible
  std::vector<SpeedTest> slopes;  // on which the time decides points
};

Expectation expectation_for(const Task& task, const Case& test_case, const CardLimits& limits);

// A slow submission gets fewer rounds.
bool has_enough_rounds(const std::vector<Round>& rounds);

// Beyond those, rounds make the time more exact. They are taken where they are cheap, or points depend on it.
bool is_worth_another_round(const std::vector<Round>& rounds, const Expectation& expectation);

Timing judge_timing(const std::vector<Round>& rounds, const Expectation& expectation);

// Measures again while the time is in doubt, a few times at most. `measure` gives nothing if the submission
// has gone wrong, and then so does this.
std::optional<Timing> settle_timing(const std::function<std::optional<Timing>()>& measure);

}  // namespace warpgrade
