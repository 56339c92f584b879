// Kernels that compute much: n-body, special functions, double precision, integer division and divergence.
#include "timed.cuh"

template <typename T, bool fast>
__device__ void attract(const T* own, T x, T y, T z, T mass, T* force) {
  const T dx = x - own[0], dy = y - own[1], dz = z - own[2], square = dx * dx + dy * dy + dz * dz + T(1e-4);
  const T inverse = fast ? rsqrt(square) : 1 / sqrt(square), pull = mass * inverse * inverse * inverse;
  force[0] += dx * pull, force[1] += dy * pull, force[2] += dz * pull;
}

template <typename T, bool fast>
__global__ void bodies_global(const T* bodies, T* out, int n) {
  const T own[3] = {bodies[4 * thread_x()], bodies[4 * thread_x() + 1], bodies[4 * thread_x() + 2]};
  T force[3] = {};
  for (const T* body = bodies; body < bodies + 4 * n; body += 4)
    attract<T, fast>(own, body[0], body[1], body[2], body[3], force);
  for (int axis = 0; axis < 3; ++axis) out[axis * n + thread_x()] = force[axis];
}

__global__ void bodies_tiled(const float4* bodies, float* out, int n) {
  extern __shared__ float4 tile[];
  const float own[3] = {bodies[thread_x()].x, bodies[thread_x()].y, bodies[thread_x()].z};
  float force[3] = {};
  for (int start = 0; start < n; start += blockDim.x) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int i = 0; i < blockDim.x; ++i)
      attract<float, true>(own, tile[i].x, tile[i].y, tile[i].z, tile[i].w, force);
    __syncthreads();
  }
  for (int axis = 0; axis < 3; ++axis) out[axis * n + thread_x()] = force[axis];
}

enum Trigonometry { precise, intrinsic, in_double };

template <Trigonometry kind>
__global__ void series(const float* in, float* out, int terms) {
  const float x = in[thread_x()];
  float sum = 0;
  for (int k = 1; k <= terms; ++k) {
    if (kind == precise) sum += sinf(k * x) * expf(-x * k) / k;
    if (kind == intrinsic) sum += __fdividef(__sinf(k * x) * __expf(-x * k), k);
    if (kind == in_double) sum += sin(1.0 * k * x) * exp(-1.0 * x * k) / k;
  }
  out[thread_x()] = sum;
}

template <typename T>
__global__ void price_options(const float* in, float* out) {
  const T price = 5 + 25 * in[thread_x()], years = T(0.25) + in[thread_x() + 1], root = sqrt(years);
  const T d = (log(price / 20) + T(0.065) * years) / (T(0.3) * root);
  out[thread_x()] = price * normcdf(d) - 20 * exp(T(-0.02) * years) * normcdf(d - T(0.3) * root);
}

template <bool powers>
__global__ void polynomial(const float* in, float* out, int degree) {
  const float x = in[thread_x()];
  float sum = 0;
  for (int k = 0; k <= degree; ++k) sum = powers ? sum + powf(x, k) : sum * x + 1;
  out[thread_x()] = sum;
}

template <typename T>
__global__ void mandelbrot(int* out, int n) {
  const T re = T(3) * thread_x() / n - 2, im = T(3) * thread_y() / n - T(1.5);
  T x = 0, y = 0;
  int rounds = 0;
  for (; rounds < 256 && x * x + y * y < 4; ++rounds) {
    const T next = x * x - y * y + re;
    y = 2 * x * y + im, x = next;
  }
  out[thread_y() * n + thread_x()] = rounds;
}

template <typename T>
__global__ void count_divisors(int* out, int most) {
  const T number = 1000003 + T(thread_x()) * (sizeof(T) == 8 ? 1000003 : 7);
  int count = 0;
  for (T divisor = 2; divisor < most; ++divisor) count += number % divisor == 0;
  out[thread_x()] = count;
}

__global__ void collatz(int* out) {
  int steps = 0;
  for (unsigned long long x = thread_x() + 1; x != 1; ++steps) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
  out[thread_x()] = steps;
}

__global__ void four_ways(const float* in, float* out, int group, int rounds) {
  float x = in[thread_x()];
  const int way = threadIdx.x / group % 4;
  if (way == 0) {
    for (int i = 0; i < rounds; ++i) x = x * 0.99f + 0.1f;
  } else if (way == 1) {
    for (int i = 0; i < rounds; ++i) x = x * x * 0.5f + 0.1f;
  } else if (way == 2) {
    for (int i = 0; i < rounds; ++i) x = fminf(x + 0.3f, 2 - x);
  } else {
    for (int i = 0; i < rounds; ++i) x = (x - 0.2f) * 0.7f;
  }
  out[thread_x()] = x;
}

__global__ void throw_darts(unsigned* hits, int darts) {
  unsigned state = thread_x() * 2654435761U + 1, inside = 0;
  const auto next = [&] {
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    return state / 4294967296.0f;
  };
  for (int i = 0; i < darts; ++i) {
    const float x = next(), y = next();
    inside += x * x + y * y < 1;
  }
  hits[thread_x()] = inside;
}

__global__ void integrate(double* sums, int steps) {
  double sum = 0;
  for (int i = thread_x(); i < steps; i += gridDim.x * blockDim.x) {
    const double x = (i + 0.5) / steps;
    sum += 4 / (1 + x * x);
  }
  sums[thread_x()] = sum;
}

// With more blocks to fit on a multiprocessor, its 96 values are spilled.
template <int blocks>
__global__ void __launch_bounds__(256, blocks) many_values(const float* in, float* out, int rounds) {
  float values[96];
  for (int i = 0; i < 96; ++i) values[i] = in[thread_x() + 32 * i];
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < 96; ++i) values[i] = values[i] * 0.5f + values[(i + 37) % 96];
  }
  float sum = 0;
  for (int i = 0; i < 96; ++i) sum += values[i];
  out[thread_x()] = sum;
}

void run_all() {
  const int n = 1 << 24, bodies = 16384;
  float *in = randoms(n + 1), *out = zeros<float>(n);
  double* doubles = randoms<double>(4 * bodies);
  RUN("n-body/global", bodies_global<float, false><<<bodies / 128, 128>>>(in, out, bodies));
  RUN("n-body/rsqrt", bodies_global<float, true><<<bodies / 64, 64>>>(in, out, bodies));
  RUN("n-body/tiled", bodies_tiled<<<bodies / 128, 128, 2048>>>((float4*)in, out, bodies));
  RUN("n-body/large-blocks", bodies_tiled<<<bodies / 512, 512, 8192>>>((float4*)in, out, bodies));
  RUN("n-body/double", bodies_global<double, false><<<bodies / 64, 64>>>(doubles, (double*)out, bodies));
  RUN("series/precise", series<precise><<<8192, 256>>>(in, out, 64));
  RUN("series/intrinsic", series<intrinsic><<<8192, 256>>>(in, out, 64));
  RUN("series/double", series<in_double><<<8192, 256>>>(in, out, 64));
  RUN("options/float", price_options<float><<<n / 256, 256>>>(in, out));
  RUN("options/double", price_options<double><<<n / 256, 256>>>(in, out));
  RUN("polynomial/powers", polynomial<true><<<n / 256, 256>>>(in, out, 100));
  RUN("polynomial/horner", polynomial<false><<<n / 256, 256>>>(in, out, 100));
  RUN("polynomial/horner-low-occupancy", polynomial<false><<<n / 64, 64, 48 << 10>>>(in, out, 100));
  int* counts = (int*)out;
  RUN("mandelbrot/float", mandelbrot<float><<<dim3(256, 256), dim3(16, 16)>>>(counts, 4096));
  RUN("mandelbrot/double", mandelbrot<double><<<dim3(256, 256), dim3(16, 16)>>>(counts, 4096));
  RUN("divisors/32-bit", count_divisors<int><<<4096, 256>>>(counts, 200));
  RUN("divisors/64-bit", count_divisors<long long><<<4096, 256>>>(counts, 200));
  RUN("collatz/plain", collatz<<<16384, 256>>>(counts));
  RUN("branches/by-lane", four_ways<<<16384, 256>>>(in, out, 1, 256));
  RUN("branches/by-warp", four_ways<<<16384, 256>>>(in, out, 32, 256));
  RUN("darts/many-threads", throw_darts<<<4096, 256>>>((unsigned*)out, 128));
  RUN("darts/few-threads", throw_darts<<<64, 128>>>((unsigned*)out, 16384));
  RUN("integral/many-threads", integrate<<<1024, 256>>>((double*)out, 1 << 26));
  RUN("integral/few-threads", integrate<<<128, 64>>>((double*)out, 1 << 26));
  RUN("registers/spilled", many_values<4><<<4096, 256>>>(in, out, 32));
  RUN("registers/kept", many_values<1><<<4096, 256>>>(in, out, 32));
}
