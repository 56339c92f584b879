#include "body.h"

__global__ void bodyForce(const Body* p, Body* q, int n, float dt) {
  int i = blockDim.x * blockIdx.x + threadIdx.x;
  if (i >= n) return;
  Body b = p[i];
  float fx = 0, fy = 0, fz = 0;
  for (int j = 0; j < n; j++) {
    float dx = p[j].pos.x - b.pos.x, dy = p[j].pos.y - b.pos.y, dz = p[j].pos.z - b.pos.z;
    float d2 = dx * dx + dy * dy + dz * dz + softening;
    float f = p[j].mass / (d2 * sqrtf(d2));
    fx += f * dx, fy += f * dy, fz += f * dz;
  }
  b.vel = make_float3(b.vel.x + dt * fx, b.vel.y + dt * fy, b.vel.z + dt * fz);
  b.pos = make_float3(b.pos.x + dt * b.vel.x, b.pos.y + dt * b.vel.y, b.pos.z + dt * b.vel.z);
  q[i] = b;
}

void step(const Body* now, Body* next, int n, float dt) {
  bodyForce<<<(n + 127) / 128, 128>>>(now, next, n, dt);
}
