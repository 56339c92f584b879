// The course's header for the n-body task. The grader uses its own copy, so do not change it.
#pragma once

#include <vector_types.h>

struct Body {
  float3 pos;
  float3 vel;
  float mass;
};

// Added to the square of each distance.
constexpr float softening = 0.01f;

// Moves n bodies forward by the time dt. Both arrays are in device memory.
void step(const Body* now, Body* next, int n, float dt);
