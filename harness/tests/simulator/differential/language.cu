// The language: variables, calls, atomics, warp operations, groups, printf and the math library.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp16.h>

#include "results.cuh"

namespace cg = cooperative_groups;

struct Mixed {
  char tag;
  double weight;
  short counts[3];
  float4 corner;
};

__constant__ float mask[5] = {1, 2, 3, 2, 1};
__device__ int table[4] = {5, 6, 7, 8};
__device__ int* third = table + 2;
__managed__ int visits = 3;

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
  int length;
  __device__ explicit Strip(int given) : length(given) {}
  __device__ int area() const override { return 2 * length; }
};

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ int twice(int n) {
  return 2 * n;
}
__device__ int (*operations[2])(int) = {fibonacci, twice};

__device__ __noinline__ Mixed heavier(Mixed mixed, int* by) {
  mixed.weight += *by;
  mixed.counts[*by % 3] = 9;
  return mixed;
}

void variables_and_calls() {
  exact("3D grid",
        [] __device__(int) {
          return threadIdx.x + 7 * threadIdx.y + 59 * threadIdx.z +
                 1000 * (blockIdx.x + 3 * blockIdx.y + 11 * blockIdx.z);
        },
        {2, 3, 2}, {5, 3, 4});
  visits += 4;
  exact("variables",
        [] __device__(int i) { return static_cast<int>(mask[i % 5]) + table[i % 4] * *third + visits; });
  const Mixed given{'x', 2.5, {1, 2, 3}, {4, 5, 6, 7}};
  exact("struct arguments", [=] __device__(int i) {
    const Mixed result = heavier(given, &i);
    return static_cast<Word>(result.tag + 2 * result.weight + result.counts[i % 2] + result.corner.w +
                             given.counts[i % 3]);
  });
  exact("local array", [] __device__(int i) {
    int values[17];
    for (int k = 0; k < 17; ++k) values[(k * 5 + i) % 17] = k * i;
    return values[scramble(i) % 17];
  });
  exact("recursion and function pointers", [] __device__(int i) { return operations[i % 2](i % 11); });
  exact("virtual functions and new", [] __device__(int i) {
    const Shape* shape = i % 3 == 0 ? static_cast<Shape*>(new Square(i)) : new Strip(i);
    const int area = shape->area();
    delete shape;
    return area;
  });
  exact("switch", [] __device__(int i) {
    switch (scramble(i) % 9) {
      case 0: return fibonacci(i % 5);
      case 1: return i * i;
      case 2: return table[i % 4];
      case 3: return -i;
      case 4: return twice(i);
      case 6: return i / 7;
      default: return 1;
    }
  });
  exact("address spaces", [] __device__(int i) {
    __shared__ int shared[96];
    int local = i;
    shared[threadIdx.x] = 3 * i;
    int* volatile pointer = i % 3 == 0 ? &shared[threadIdx.x] : i % 3 == 1 ? &local : &table[1];
    return *pointer * 8 + __isShared(pointer) + 2 * __isLocal(pointer) + 4 * __isGlobal(pointer);
  });
  exact("clock", [] __device__(int i) {
    const long long start = clock64();
    while (clock64() - start < 100000) continue;
    return i;
  });
}

// Each thread has a cell of its own, so the old value is determined too.
#define ATOMIC(type, ...)                                                \
  exact(#type " " #__VA_ARGS__, [] __device__(int i) {                   \
    __shared__ type shared[96];                                          \
    static __device__ type global[192];                                  \
    type* cell = i % 2 == 0 ? &shared[threadIdx.x] : &global[i];         \
    const type v = static_cast<type>(static_cast<int>(scramble(i)) % 7); \
    *cell = static_cast<type>(static_cast<int>(scramble(i + 500)) % 7);  \
    const type old = __VA_ARGS__;                                        \
    return static_cast<Word>(static_cast<long long>(old)) * 1000003 +    \
           static_cast<Word>(static_cast<long long>(*cell));             \
  });
#define INTEGER_ATOMICS(type)       \
  ATOMIC(type, atomicAdd(cell, v))  \
  ATOMIC(type, atomicMin(cell, v))  \
  ATOMIC(type, atomicMax(cell, v))  \
  ATOMIC(type, atomicAnd(cell, v))  \
  ATOMIC(type, atomicOr(cell, v))   \
  ATOMIC(type, atomicXor(cell, v))  \
  ATOMIC(type, atomicExch(cell, v)) \
  ATOMIC(type, atomicCAS(cell, v, v + 1))

void atomics() {
  INTEGER_ATOMICS(int)
  INTEGER_ATOMICS(unsigned)
  INTEGER_ATOMICS(Word)
  ATOMIC(int, atomicSub(cell, v))
  ATOMIC(unsigned, atomicInc(cell, v))
  ATOMIC(unsigned, atomicDec(cell, v))
  ATOMIC(long long, atomicMin(cell, v))
  ATOMIC(float, atomicAdd(cell, v))
  ATOMIC(float, atomicExch(cell, v))
  ATOMIC(double, atomicAdd(cell, v))
  ATOMIC(__half, atomicAdd(cell, v))
  ATOMIC(unsigned short, atomicCAS(cell, v, 9))
  ATOMIC(int, atomicAdd_block(cell, v))
  ATOMIC(int, atomicAdd_system(cell, v))
}

#define EACH(...)                            \
  exact(#__VA_ARGS__, [] __device__(int i) { \
    const unsigned v = scramble(i);          \
    return __VA_ARGS__;                      \
  });

void warps_and_groups() {
  EACH(__shfl_sync(~0U, v, v))
  EACH(__shfl_sync(~0U, v, 11, 8))
  EACH(__shfl_up_sync(~0U, v, 3))
  EACH(__shfl_up_sync(~0U, v, v % 5, 16))
  EACH(__shfl_down_sync(~0U, v, 5))
  EACH(__shfl_down_sync(~0U, Word{v} * v, 1, 4))
  EACH(__shfl_xor_sync(~0U, v, 9))
  EACH(__shfl_xor_sync(~0U, v, 9, 8))
  EACH(__ballot_sync(~0U, v % 3))
  EACH(__any_sync(~0U, v % 61 == 0))
  EACH(__all_sync(~0U, v % 61))
  EACH(__uni_sync(~0U, i < 40))
  EACH(i % 2 == 0 ? __ballot_sync(0x55555555, v % 3) : __shfl_xor_sync(0xaaaaaaaa, v, 2))
  EACH(__match_any_sync(~0U, v % 4))
  EACH(__match_any_sync(~0U, Word{v % 3} << 40))
  EACH(__syncthreads_count(v % 3))
  EACH(__syncthreads_and(i < 100))
  EACH(__syncthreads_or(i == 100))
  EACH(__reduce_add_sync(~0U, v))
  EACH(__reduce_min_sync(~0U, static_cast<int>(v)))
  EACH(__reduce_max_sync(~0U, v))
  EACH(__reduce_and_sync(~0U, v | 0xf0))
  EACH(__reduce_or_sync(~0U, v & 0x111))
  EACH(__reduce_xor_sync(~0U, v))
  EACH(cg::reduce(cg::tiled_partition<8>(cg::this_thread_block()), v, cg::plus<unsigned>()))
  EACH(cg::inclusive_scan(cg::tiled_partition<16>(cg::this_thread_block()), v % 100))
  EACH(cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), v % 3).thread_rank())
  EACH(__byte_perm(v, ~v, v >> 7))
  EACH(__vadd4(v, v * 3))
  EACH(__vabsdiffu2(v, v * 3))
  EACH(__sad(v, i, 1))
  EACH(__ffs(v << i % 32))
  EACH(__umulhi(v, v))
  EACH(__half_as_ushort(__hfma(__float2half(v % 100 * 0.37F), __int2half_rn(i), __float2half(0.1F))))
  exact("match all", [] __device__(int i) {
    int alike = 0;
    return Word{__match_all_sync(~0U, i / 48, &alike)} * 2 + alike;
  });
  exact(
      "lane masks and a short warp",
      [] __device__(int) {
        unsigned below = 0;
        unsigned above = 0;
        asm("mov.u32 %0, %%lanemask_lt; mov.u32 %1, %%lanemask_ge;" : "=r"(below), "=r"(above));
        return Word{below ^ __activemask()} << 32 | above;
      },
      1, 45);
}

__global__ void rotate_through_grid(int* values, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  int value = static_cast<int>(grid.thread_rank());
  for (int round = 0; round < rounds; ++round) {
    values[grid.thread_rank()] = value + round;
    grid.sync();
    value = values[(grid.thread_rank() + 77) % grid.size()];
    grid.sync();
  }
  values[grid.thread_rank()] = value;
}

__global__ void print_formats(const char* text) {
  printf("printf: %d|%5i|%-5u|%05x|%#o|%c|%s|%8.3s|%%\n", -7, 42, 3U, 0xbeef, 8, 'q', text, "literal");
  printf("printf: %f|%.2e|%g|%10.4f|%+.1f|%lld|%llu|%lx|%hd\n", 1.5F, 12345.678, 1e-5, -3.14159, 2.25,
         -1LL << 40, ~0ULL, 255L, 12);
  printf("printf returns %d\n", printf("%d %d %d\n", 1, 2, 3));
}

// The math library's own error bounds are a few units in the last place.
#define MATH(name)                                                                           \
  near(#name "f", 1e-6, 1e-7, [] __device__(int i) { return name##f(0.07F + 0.077F * i); }); \
  near(#name, 2e-15, 1e-16, [] __device__(int i) { return name(0.07 + 0.077 * i); });

void math_library() {
  MATH(sin)
  MATH(cos)
  MATH(tan)
  MATH(asin)
  MATH(acos)
  MATH(atan)
  MATH(sinh)
  MATH(cosh)
  MATH(tanh)
  MATH(exp)
  MATH(exp2)
  MATH(expm1)
  MATH(log)
  MATH(log2)
  MATH(log10)
  MATH(log1p)
  MATH(sqrt)
  MATH(rsqrt)
  MATH(cbrt)
  MATH(erf)
  MATH(erfc)
  MATH(lgamma)
  MATH(tgamma)
  MATH(round)
  near("sinf of large angles", 1e-6, 1e-7, [] __device__(int i) { return sinf(1e6F * i * i); });
  near("cos of large angles", 2e-15, 1e-16, [] __device__(int i) { return cos(1e12 * i * i); });
  near("powf, atan2f, fmodf, hypotf", 1e-6, 0, [] __device__(int i) {
    return powf(1.5F + i, 2.3F) + atan2f(i, 3) + fmodf(100, i + 1.5F) + hypotf(i, 2);
  });
  near("pow, atan2, fmod, hypot", 2e-15, 0, [] __device__(int i) {
    return pow(1.5 + i, 2.3) + atan2(i * 1.0, 3.0) + fmod(100.0, i + 1.5) + hypot(i * 1.0, 2.0);
  });
  near("intrinsics", 1e-5, 0, [] __device__(int i) {
    return __expf(0.3F * i) + __logf(i + 2) + __sinf(0.2F * i) + __fdividef(1, i + 1) + __saturatef(0.2F * i);
  });
}

int main() {
  variables_and_calls();
  atomics();
  warps_and_groups();
  math_library();

  int* values = nullptr;
  int rounds = 3;
  void* arguments[] = {&values, &rounds};
  cudaMalloc(&values, 6 * 64 * sizeof(int));
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate_through_grid), 6, 64, arguments);
  print_hash("grid sync", take(values, 6 * 64));

  char* text = nullptr;
  cudaMalloc(&text, 7);
  cudaMemcpy(text, "copied", 7, cudaMemcpyHostToDevice);
  print_formats<<<1, 1>>>(text);
  cudaDeviceSynchronize();
  cudaFree(text);
}
