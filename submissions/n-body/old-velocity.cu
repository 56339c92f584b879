#include "body.h"

__global__ void integrate(const Body* cur, Body* nxt, int count, float dt) {
  extern __shared__ float4 sh[];
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  Body b = cur[min(id, count - 1)];
  float acc[3] = {0, 0, 0};
  for (int off = 0; off < count; off += blockDim.x) {
    int len = min((int)blockDim.x, count - off);
    if (threadIdx.x < len) {
      const Body& o = cur[off + threadIdx.x];
      sh[threadIdx.x] = make_float4(o.pos.x, o.pos.y, o.pos.z, o.mass);
    }
    __syncthreads();
    for (int j = 0; j < len; j++) {
      float x = sh[j].x - b.pos.x, y = sh[j].y - b.pos.y, z = sh[j].z - b.pos.z;
      float r = rsqrtf(x * x + y * y + z * z + softening);
      float w = sh[j].w * r * r * r;
      acc[0] += w * x, acc[1] += w * y, acc[2] += w * z;
    }
    __syncthreads();
  }
  b.pos.x += b.vel.x * dt, b.pos.y += b.vel.y * dt, b.pos.z += b.vel.z * dt;
  b.vel.x += acc[0] * dt, b.vel.y += acc[1] * dt, b.vel.z += acc[2] * dt;
  if (id < count) nxt[id] = b;
}

void step(const Body* now, Body* next, int n, float dt) {
  integrate<<<(n + 255) / 256, 256, 256 * sizeof(float4)>>>(now, next, n, dt);
}
