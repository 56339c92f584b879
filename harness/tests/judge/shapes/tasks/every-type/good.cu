#include "geo/types.h"

namespace geo {

template <typename T>
__global__ void move(Particle* p, Grid<T> grid, float2 shift, Mode mode, __half scale) {
  const int i = threadIdx.x;
  Particle own = p[i];
  own.pos.x += shift.x;
  own.vel.y += shift.y * static_cast<int>(mode);
  own.weights[1][0] = __hmul(own.weights[1][0], scale);
  p[i] = own;
  grid.cells[i] = own.tag + own.alive;
}

template <typename T>
Summary step(Particle* p, Grid<T> grid, float2 shift, const Mode& mode, __half scale, int& visits) {
  move<<<1, grid.count>>>(p, grid, shift, mode, scale);
  ++visits;
  return {shift.x + shift.y + __half2float(scale), grid.count * static_cast<int>(mode)};
}

}  // namespace geo
