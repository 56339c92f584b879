#include "body.h"

__global__ void forces(const Body* in, Body* out, int n, float dt) {
  const unsigned ALL = 0xffffffffu;
  int me = blockIdx.x * blockDim.x + threadIdx.x;
  Body b = in[min(me, n - 1)];
  float ax = 0, ay = 0, az = 0;
  for (int base = 0; base < n; base += 32) {
    int j = base + threadIdx.x % 32;
    float3 p = in[min(j, n - 1)].pos;
    float m = j < n ? in[j].mass : 0.0f;
    for (int lane = 0; lane < 32; lane++) {
      float dx = __shfl_sync(ALL, p.x, lane) - b.pos.x;
      float dy = __shfl_sync(ALL, p.y, lane) - b.pos.y;
      float dz = __shfl_sync(ALL, p.z, lane) - b.pos.z;
      float r = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      float s = __shfl_sync(ALL, m, lane) * r * r * r;
      ax += s * dx, ay += s * dy, az += s * dz;
    }
  }
  b.vel.x += ax * dt, b.vel.y += ay * dt, b.vel.z += az * dt;
  b.pos.x += b.vel.x * dt, b.pos.y += b.vel.y * dt, b.pos.z += b.vel.z * dt;
  if (me < n) out[me] = b;
}

void step(const Body* now, Body* next, int n, float dt) {
  forces<<<(n + 63) / 64, 64>>>(now, next, n, dt);
}
