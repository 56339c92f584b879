#pragma once
#include <cuda_fp16.h>

namespace geo {

typedef double real;
enum class Mode : short { back = -2, forth = 3 };

struct Tagged {
  char tag;
};

struct Particle : Tagged {
  float3 pos;
  struct {
    real x, y;
  } vel;
  __half weights[2][2];
  bool alive;
};

template <typename T>
struct Grid {
  int count;
  T* cells;
};

struct Summary {
  real sum;
  int count;
};

template <typename T>
Summary step(Particle* p, Grid<T> grid, float2 shift, const Mode& mode, __half scale, int& visits);

}  // namespace geo
