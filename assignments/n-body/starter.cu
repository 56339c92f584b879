#include "body.h"

__global__ void step_kernel(const Body* now, Body* next, int n, float dt) {
  // TODO: sum the pull of every body on this thread's, a tile at a time, and then move it.
}

void step(const Body* now, Body* next, int n, float dt) {
  // TODO: launch a thread for each body.
}
