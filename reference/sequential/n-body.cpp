// One step of the n-body simulation on one CPU core.
#include <cmath>

#include "body.h"

void step(const Body* now, Body* next, int n, float dt) {
  for (int i = 0; i < n; ++i) {
    Body body = now[i];
    float3 a = {0, 0, 0};
    for (int j = 0; j < n; ++j) {
      const float3 d = {now[j].pos.x - body.pos.x, now[j].pos.y - body.pos.y, now[j].pos.z - body.pos.z};
      const float squared = d.x * d.x + d.y * d.y + d.z * d.z + softening;
      const float strength = now[j].mass / (squared * std::sqrt(squared));
      a = {a.x + strength * d.x, a.y + strength * d.y, a.z + strength * d.z};
    }
    body.vel = {body.vel.x + a.x * dt, body.vel.y + a.y * dt, body.vel.z + a.z * dt};
    body.pos = {body.pos.x + body.vel.x * dt, body.pos.y + body.vel.y * dt, body.pos.z + body.vel.z * dt};
    next[i] = body;
  }
}
