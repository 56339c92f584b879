#include "body.h"

#define BS 64

__global__ void nbody(const Body* now, Body* next, int n, float dt) {
  __shared__ Body cache[BS];
  int i = blockIdx.x * BS + threadIdx.x;
  Body me = now[i < n ? i : 0];
  float3 a = make_float3(0, 0, 0);
  for (int start = 0; start < n; start += BS) {
    if (start + threadIdx.x < n) cache[threadIdx.x] = now[start + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < BS && start + k < n; k++) {
      float3 d = make_float3(cache[k].pos.x - me.pos.x, cache[k].pos.y - me.pos.y, cache[k].pos.z - me.pos.z);
      float inv = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + softening);
      float s = cache[k].mass * inv * inv * inv;
      a.x += s * d.x, a.y += s * d.y, a.z += s * d.z;
    }
  }
  me.vel.x += a.x * dt, me.vel.y += a.y * dt, me.vel.z += a.z * dt;
  me.pos.x += me.vel.x * dt, me.pos.y += me.vel.y * dt, me.pos.z += me.vel.z * dt;
  if (i < n) next[i] = me;
}

void step(const Body* now, Body* next, int n, float dt) {
  nbody<<<(n + BS - 1) / BS, BS>>>(now, next, n, dt);
}
