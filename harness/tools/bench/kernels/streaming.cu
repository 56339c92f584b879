// Kernels that do little but move data: sums of vectors, transposes, gathers and changes of layout.
#include "timed.cuh"

__global__ void add(const float* a, const float* b, float* c, int n) {
  if (thread_x() < n) c[thread_x()] = a[thread_x()] + b[thread_x()];
}

__global__ void add_striding(const float* a, const float* b, float* c, int n) {
  for (int i = thread_x(); i < n; i += gridDim.x * blockDim.x) c[i] = a[i] + b[i];
}

__global__ void add_chunks(const float* a, const float* b, float* c, int each) {
  for (int i = thread_x() * each; i < (thread_x() + 1) * each; ++i) c[i] = a[i] + b[i];
}

__global__ void add_vectors(const float4* a, const float4* b, float4* c) {
  const float4 p = a[thread_x()], q = b[thread_x()];
  c[thread_x()] = {p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w};
}

__global__ void add_by_columns(const float* a, const float* b, float* c, int side) {
  const int i = thread_x() * side + thread_y();
  c[i] = a[i] + b[i];
}

__global__ void transpose_rows(const float* in, float* out, int n) {
  out[thread_x() * n + thread_y()] = in[thread_y() * n + thread_x()];
}

__global__ void transpose_columns(const float* in, float* out, int n) {
  out[thread_y() * n + thread_x()] = in[thread_x() * n + thread_y()];
}

template <int padding, int rows>
__global__ void transpose_tiles(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + padding];
  const int x = threadIdx.x, y = threadIdx.y;
  for (int i = 0; i < 32; i += rows) tile[y + i][x] = in[(blockIdx.y * 32 + y + i) * n + blockIdx.x * 32 + x];
  __syncthreads();
  for (int i = 0; i < 32; i += rows)
    out[(blockIdx.x * 32 + y + i) * n + blockIdx.y * 32 + x] = tile[x][y + i];
}

__global__ void transpose_row_per_thread(const float* in, float* out, int n) {
  for (int i = 0; i < n; ++i) out[i * n + thread_x()] = in[thread_x() * n + i];
}

__global__ void gather(const float* in, const int* index, float* out) {
  out[thread_x()] = in[index[thread_x()]];
}

__global__ void scatter(const float* in, const int* index, float* out) {
  out[index[thread_x()]] = in[thread_x()];
}

struct Particle {
  float position[3], velocity[3], mass, charge;
};

__global__ void move_structs(Particle* particles) {
  Particle& particle = particles[thread_x()];
  for (int axis = 0; axis < 3; ++axis) particle.position[axis] += 0.01f * particle.velocity[axis];
}

__global__ void move_arrays(float* positions, const float* velocities, int n) {
  for (int axis = 0; axis < 3; ++axis)
    positions[axis * n + thread_x()] += 0.01f * velocities[axis * n + thread_x()];
}

__global__ void grey_bytes(const unsigned char* rgb, unsigned char* grey, int width) {
  const int i = thread_y() * width + thread_x();
  grey[i] = 0.21f * rgb[3 * i] + 0.72f * rgb[3 * i + 1] + 0.07f * rgb[3 * i + 2];
}

__global__ void grey_doubles(const unsigned char* rgb, unsigned char* grey, int width) {
  const int i = thread_x() * width + thread_y();
  grey[i] = 0.21 * rgb[3 * i] + 0.72 * rgb[3 * i + 1] + 0.07 * rgb[3 * i + 2];
}

__global__ void every_nth(const float* in, float* out, int stride) {
  out[thread_x()] = in[thread_x() * stride];
}

void run_all() {
  const int n = 1 << 25, side = 6144, most = 1 << 26;
  float *a = randoms(most), *b = randoms(n), *c = zeros<float>(most);
  RUN("add/plain", add<<<n / 256, 256>>>(a, b, c, n));
  RUN("add/blocks-of-32", add<<<n / 32, 32>>>(a, b, c, n));
  RUN("add/blocks-of-1024", add<<<n / 1024, 1024>>>(a, b, c, n));
  RUN("add/blocks-of-4", add<<<n / 4, 4>>>(a, b, c, n));
  RUN("add/striding", add_striding<<<1024, 256>>>(a, b, c, n));
  RUN("add/striding-32-blocks", add_striding<<<32, 256>>>(a, b, c, n));
  RUN("add/striding-128-blocks", add_striding<<<128, 128>>>(a, b, c, n));
  RUN("add/chunks-of-8", add_chunks<<<n / 8 / 256, 256>>>(a, b, c, 8));
  RUN("add/chunks-of-128", add_chunks<<<n / 128 / 256, 256>>>(a, b, c, 128));
  RUN("add/float4", add_vectors<<<n / 1024, 256>>>((float4*)a, (float4*)b, (float4*)c));
  RUN("add/by-columns", add_by_columns<<<dim3(4096 / 16, 8192 / 16), dim3(16, 16)>>>(a, b, c, 8192));
  RUN("add-small/one-block", add_striding<<<1, 256>>>(a, b, c, 1 << 20));
  RUN("add-small/one-thread-blocks", add<<<1 << 20, 1>>>(a, b, c, 1 << 20));

  const dim3 tiles(side / 32, side / 32);
  RUN("transpose/rows", transpose_rows<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(a, c, side));
  RUN("transpose/rows-16x16", transpose_rows<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(a, c, side));
  RUN("transpose/columns", transpose_columns<<<tiles, dim3(32, 32)>>>(a, c, side));
  RUN("transpose/columns-flat", transpose_columns<<<dim3(side / 256, side), 256>>>(a, c, side));
  RUN("transpose/tiles", transpose_tiles<0, 8><<<tiles, dim3(32, 8)>>>(a, c, side));
  RUN("transpose/padded", transpose_tiles<1, 8><<<tiles, dim3(32, 8)>>>(a, c, side));
  RUN("transpose/padded-32x32", transpose_tiles<1, 32><<<tiles, dim3(32, 32)>>>(a, c, side));
  RUN("transpose/row-per-thread", transpose_row_per_thread<<<side / 64, 64>>>(a, c, side));

  const int picks = 1 << 23;
  int* anywhere = filled<int>(
      picks, [&](size_t) { return random_bits() % most; }, picks);
  int* nearby = filled<int>(picks * 2, [](size_t) { return random_bits() % (1 << 20); });
  RUN("gather-far/random", gather<<<picks / 256, 256>>>(a, anywhere, c));
  RUN("gather-near/random", gather<<<picks / 128, 256>>>(a, nearby, c));
  RUN("scatter-far/random", scatter<<<picks / 256, 256>>>(a, anywhere, c));
  RUN("scatter-near/random", scatter<<<picks / 128, 256>>>(a, nearby, c));
  RUN("every-16th/plain", every_nth<<<most / 16 / 256, 256>>>(a, c, 16));

  RUN("particles/structs", move_structs<<<picks / 256, 256>>>((Particle*)c));
  RUN("particles/arrays", move_arrays<<<picks / 256, 256>>>(c, a, picks));

  const auto* rgb = (unsigned char*)a;
  RUN("grey/rows", grey_bytes<<<dim3(512, 512), dim3(16, 16)>>>(rgb, (unsigned char*)c, 8192));
  RUN("grey/columns-doubles", grey_doubles<<<dim3(256, 256), dim3(32, 32)>>>(rgb, (unsigned char*)c, 8192));
}
