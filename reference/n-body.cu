// One step of an all-pairs n-body simulation, with a thread for each body. Every thread needs every body, so
// a block loads a tile of them into shared memory once, and all of its threads use it from there.
#include "body.h"

constexpr int block_size = 128;

// `other` holds a position in x, y and z, and a mass in w.
__device__ void add_pull(float3 pos, float4 other, float3& acceleration) {
  const float3 d = {other.x - pos.x, other.y - pos.y, other.z - pos.z};
  const float inverse_distance = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + softening);
  const float strength = other.w * inverse_distance * inverse_distance * inverse_distance;
  acceleration.x += strength * d.x;
  acceleration.y += strength * d.y;
  acceleration.z += strength * d.z;
}

__device__ float3 advance(float3 value, float3 rate, float dt) {
  return {value.x + rate.x * dt, value.y + rate.y * dt, value.z + rate.z * dt};
}

__global__ void move_bodies(const Body* now, Body* next, int n, float dt) {
  // The pull needs no velocities, and a float4 is read in one instruction.
  __shared__ float4 tile[block_size];
  const int i = blockIdx.x * block_size + threadIdx.x;
  // A thread past the end must not return: it helps to load the tiles, and the barriers wait for it.
  const Body own = i < n ? now[i] : Body{};

  float3 acceleration = {0, 0, 0};
  for (int first = 0; first < n; first += block_size) {
    const int j = first + threadIdx.x;
    const Body other = j < n ? now[j] : Body{};  // without mass, it pulls on nothing
    tile[threadIdx.x] = {other.pos.x, other.pos.y, other.pos.z, other.mass};
    __syncthreads();  // the tile is complete
    for (int k = 0; k < block_size; ++k) add_pull(own.pos, tile[k], acceleration);
    __syncthreads();  // all have finished with it, so it may be replaced
  }

  const float3 vel = advance(own.vel, acceleration, dt);
  if (i < n) next[i] = {advance(own.pos, vel, dt), vel, own.mass};
}

void step(const Body* now, Body* next, int n, float dt) {
  move_bodies<<<(n + block_size - 1) / block_size, block_size>>>(now, next, n, dt);
}
