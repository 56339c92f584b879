// The 3 x 3 Gaussian blur on one CPU core.
#include <vector_functions.h>

#include <algorithm>

void blur(const uchar4* in, uchar4* out, int width, int height) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      int3 sum = {8, 8, 8};
      for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
          const uchar4 pixel =
              in[std::clamp(y + dy, 0, height - 1) * width + std::clamp(x + dx, 0, width - 1)];
          const int weight = (dx == 0 ? 2 : 1) * (dy == 0 ? 2 : 1);
          sum.x += weight * pixel.x;
          sum.y += weight * pixel.y;
          sum.z += weight * pixel.z;
        }
      }
      out[y * width + x] = make_uchar4(sum.x / 16, sum.y / 16, sum.z / 16, in[y * width + x].w);
    }
  }
}
