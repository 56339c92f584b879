// One simulated run: serves a program's calls until it ends or has to be stopped.
#pragma once

#include "protocol/job.hpp"

namespace warpgrade::sim {

struct SessionFiles {
  int socket = -1;
  int mapped = -1;
  int data = -1;
};

SimulatorReport run_session(const SimulatorJob& job, const SessionFiles& files);

}  // namespace warpgrade::sim
