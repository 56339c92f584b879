// mma.sync on raw registers, ldmatrix and its kin, and the wmma API with the contents of its fragments.
#include <mma.h>

#include <cstring>
#include <string>

#include "results.cuh"

namespace wmma = nvcuda::wmma;

constexpr int warps = 2;
constexpr int threads = 32 * warps;

// The inputs of a product: those that a course would use, then those that show how a sum is aligned and
// rounded.
enum Inputs { ordinary, any_size, tiny, special, zeros, input_kinds };

struct Format {
  int bits;
  int exponent_bits;  // 0 for integers
};
constexpr Format f16{16, 5}, bf16{16, 8}, f32{32, 8}, f64{64, 11}, whole{32, 0};

Word draw() {
  static unsigned count = 0;
  count += 2;
  return Word{scramble(scramble(count))} << 32 | scramble(scramble(count + 1));
}

Word random_element(Format format, int inputs, bool is_sum) {
  const Word bits = draw() >> (64 - format.bits);
  const unsigned choice = draw() >> 40;
  // Sums close to the ends of their range show saturation.
  if (format.exponent_bits == 0) return is_sum && inputs == special ? 0x7fffff00 + bits % 512 : bits;
  const int fraction_bits = format.bits - 1 - format.exponent_bits;
  const Word sign = bits >> (format.bits - 1) << (format.bits - 1);
  const Word fraction = bits & ((Word{1} << fraction_bits) - 1);
  const Word top = (1 << format.exponent_bits) - 1;
  Word exponent = top / 2 - 3 + choice % 7;
  if (inputs == any_size) exponent = top > 31 && !is_sum ? top / 4 + choice % (top / 2 + 3) : choice % top;
  if (inputs == tiny) exponent = is_sum || top == 31 ? choice % 4 : top / 4 - 9 + choice % 8;
  if (inputs == tiny && choice / 64 % 3 == 0) return sign;
  if (inputs == special && choice / 64 % 48 == 0)
    return sign | top << fraction_bits | (choice % 4 == 0 ? fraction : 0);
  if (inputs == special && choice / 64 % 4 == 1) return sign | (choice % 2 == 0 ? fraction : 0);
  if (inputs == zeros && (is_sum || choice / 64 % 8 != 0)) return sign;
  return sign | exponent << fraction_bits | fraction;
}

// Device memory with 16 KB for each kind of inputs.
constexpr int part_bytes = 16384;

void* random_operands(Format format, bool is_sum) {
  std::vector<char> bytes(input_kinds * part_bytes);
  for (size_t at = 0; at < bytes.size(); at += format.bits / 8) {
    const Word element = random_element(format, at / part_bytes, is_sum);
    std::memcpy(&bytes[at], &element, format.bits / 8);
  }
  void* device = nullptr;
  cudaMalloc(&device, bytes.size());
  cudaMemcpy(device, bytes.data(), bytes.size(), cudaMemcpyHostToDevice);
  return device;
}

// Block i gets the inputs of kind i, and its results get a hash of their own.
template <typename T>
void compare(const std::string& name, void (*kernel)(const T*, const T*, T*), Format factors, Format sums) {
  void* a = random_operands(factors, false);
  void* c = random_operands(sums, true);
  kernel<<<input_kinds, threads>>>(static_cast<T*>(a), static_cast<T*>(a) + part_bytes / 2 / sizeof(T),
                                   static_cast<T*>(c));
  const std::vector<unsigned> results = take(static_cast<unsigned*>(c), input_kinds * part_bytes / 4);
  cudaFree(a);
  const char* kinds[] = {"ordinary", "any size", "tiny", "special", "zeros"};
  for (int kind = 0; kind < input_kinds; ++kind) {
    // A GPU leaves the bits of a double's NaN open.
    if (sums.bits == 64 && (kind == any_size || kind == special)) continue;
    const auto first = results.begin() + kind * part_bytes / 4;
    print_hash((name + ", " + kinds[kind]).c_str(), std::vector<unsigned>(first, first + part_bytes / 4));
  }
}

template <typename T>
__device__ T* own_part(T* array, int offset) {
  return array + blockIdx.x * (part_bytes / sizeof(T)) + offset;
}

#define D1 "{%0}"
#define D2 "{%0,%1}"
#define D4 "{%0,%1,%2,%3}"
#define D8 "{%0,%1,%2,%3,%4,%5,%6,%7}"
#define A1 "{%8}"
#define A2 "{%8,%9}"
#define A4 "{%8,%9,%10,%11}"
#define A8 "{%8,%9,%10,%11,%12,%13,%14,%15}"
#define B1 "{%16}"
#define B2 "{%16,%17}"
#define B4 "{%16,%17,%18,%19}"
#define FOUR(kind, array, at) kind(array[at]), kind(array[at + 1]), kind(array[at + 2]), kind(array[at + 3])

// FORM(kernel, instruction, the registers of D, A and B, the formats of factors and sums)
#define NARROW_FORMS(FORM)                                                            \
  FORM(h1688f, "m16n8k8.row.col.f32.f16.f16.f32", D4, A2, B1, f16, f32)               \
  FORM(h1688h, "m16n8k8.row.col.f16.f16.f16.f16", D2, A2, B1, f16, f16)               \
  FORM(h16816f, "m16n8k16.row.col.f32.f16.f16.f32", D4, A4, B2, f16, f32)             \
  FORM(h16816h, "m16n8k16.row.col.f16.f16.f16.f16", D2, A4, B2, f16, f16)             \
  FORM(h884rcf, "m8n8k4.row.col.f32.f16.f16.f32", D8, A2, B2, f16, f32)               \
  FORM(h884crf, "m8n8k4.col.row.f32.f16.f16.f32", D8, A2, B2, f16, f32)               \
  FORM(h884rrh, "m8n8k4.row.row.f16.f16.f16.f16", D4, A2, B2, f16, f16)               \
  FORM(h884cch, "m8n8k4.col.col.f16.f16.f16.f16", D4, A2, B2, f16, f16)               \
  FORM(b1688, "m16n8k8.row.col.f32.bf16.bf16.f32", D4, A2, B1, bf16, f32)             \
  FORM(b16816, "m16n8k16.row.col.f32.bf16.bf16.f32", D4, A4, B2, bf16, f32)           \
  FORM(t1684, "m16n8k4.row.col.f32.tf32.tf32.f32", D4, A2, B1, f32, f32)              \
  FORM(t1688, "m16n8k8.row.col.f32.tf32.tf32.f32", D4, A4, B2, f32, f32)              \
  FORM(i8816, "m8n8k16.row.col.s32.s8.s8.s32", D2, A1, B1, whole, whole)              \
  FORM(i16816, "m16n8k16.row.col.s32.u8.s8.s32", D4, A2, B1, whole, whole)            \
  FORM(i16832, "m16n8k32.row.col.s32.s8.u8.s32", D4, A4, B2, whole, whole)            \
  FORM(i16832s, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", D4, A4, B2, whole, whole) \
  FORM(n8832, "m8n8k32.row.col.s32.s4.u4.s32", D2, A1, B1, whole, whole)              \
  FORM(n16832, "m16n8k32.row.col.s32.u4.u4.s32", D4, A2, B1, whole, whole)            \
  FORM(n16864, "m16n8k64.row.col.s32.s4.s4.s32", D4, A4, B2, whole, whole)            \
  FORM(x88128, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", D2, A1, B1, whole, whole)   \
  FORM(x168256, "m16n8k256.row.col.s32.b1.b1.s32.and.popc", D4, A4, B2, whole, whole)
#define DOUBLE_FORMS(FORM)                                               \
  FORM(d884, "m8n8k4.row.col.f64.f64.f64.f64", D2, A1, B1, f64, f64)     \
  FORM(d884z, "m8n8k4.row.col.rz.f64.f64.f64.f64", D2, A1, B1, f64, f64) \
  FORM(d1684, "m16n8k4.row.col.f64.f64.f64.f64", D4, A2, B1, f64, f64)   \
  FORM(d1688, "m16n8k8.row.col.f64.f64.f64.f64", D4, A4, B2, f64, f64)   \
  FORM(d16816, "m16n8k16.row.col.f64.f64.f64.f64", D4, A8, B4, f64, f64)

#define PRODUCT(T, constraint, name, form, D, A, B)                                                       \
  __global__ void name(const T* a, const T* b, T* d) {                                                    \
    a = own_part(a, 8 * threadIdx.x), b = own_part(b, 8 * threadIdx.x), d = own_part(d, 8 * threadIdx.x); \
    asm("mma.sync.aligned." form " " D "," A "," B "," D ";"                                              \
        : FOUR("+" constraint, d, 0), FOUR("+" constraint, d, 4)                                          \
        : FOUR(constraint, a, 0), FOUR(constraint, a, 4), FOUR(constraint, b, 0));                        \
  }
#define NARROW_KERNEL(name, form, D, A, B, factors, sums) PRODUCT(unsigned, "r", name, form, D, A, B)
#define DOUBLE_KERNEL(name, form, D, A, B, factors, sums) PRODUCT(double, "d", name, form, D, A, B)
NARROW_FORMS(NARROW_KERNEL)
DOUBLE_FORMS(DOUBLE_KERNEL)

// Each lane names a row of its own choice. The results are the registers, and then the tile.
#define MOVE_FORMS(FORM)                                                       \
  FORM(load1, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 " D1 ", [%4];")        \
  FORM(load2, "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 " D2 ", [%4];")  \
  FORM(load4, "ldmatrix.sync.aligned.m8n8.x4.b16 " D4 ", [%5 + 16];")          \
  FORM(load4t, "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 " D4 ", [%4];") \
  FORM(store1, "stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%4], " D1 ";") \
  FORM(store2, "stmatrix.sync.aligned.m8n8.x2.shared.b16 [%4], " D2 ";")       \
  FORM(store4, "stmatrix.sync.aligned.m8n8.x4.trans.b16 [%5], " D4 ";")        \
  FORM(transpose, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;")

#define MOVE_KERNEL(name, form)                                            \
  __global__ void name(const unsigned* a, const unsigned*, unsigned* d) {  \
    __shared__ uint4 rows[threads + 1];                                    \
    rows[threadIdx.x] = rows[threads * (threadIdx.x == 0) + threadIdx.x] = \
        reinterpret_cast<const uint4*>(a)[threadIdx.x];                    \
    __syncthreads();                                                       \
    d = own_part(d, 8 * threadIdx.x);                                      \
    uint4* row = &rows[threadIdx.x / 32 * 32 + threadIdx.x * 11 % 32];     \
    asm volatile(form                                                      \
                 : FOUR("+r", d, 0)                                        \
                 : "r"(unsigned(__cvta_generic_to_shared(row))), "l"(row)  \
                 : "memory");                                              \
    __syncthreads();                                                       \
    reinterpret_cast<uint4*>(d)[1] = rows[threadIdx.x];                    \
  }
MOVE_FORMS(MOVE_KERNEL)

template <typename Fragment>
__device__ void show_fragment(const Fragment& fragment, unsigned* to) {
  for (int word = 0; word < sizeof fragment / 4; ++word)
    to[word] = reinterpret_cast<const unsigned*>(&fragment)[word];
}

// The first warp multiplies. The second shows what each lane holds of A, B and C.
template <int m, int n, int k, typename Factor, typename Sum, typename LayoutA, typename LayoutB,
          typename Result = Sum>
__global__ void use_fragments(const unsigned* a, const unsigned* b, unsigned* d) {
  using A = wmma::fragment<wmma::matrix_a, m, n, k, Factor, LayoutA>;
  using Stored = typename A::storage_element_type;
  constexpr auto layout =
      std::is_same_v<LayoutA, wmma::row_major> ? wmma::mem_row_major : wmma::mem_col_major;
  constexpr int stride = k > 16 ? 2 * k : sizeof(Stored) == 8 ? 12 : 48;
  A left;
  wmma::fragment<wmma::matrix_b, m, n, k, Factor, LayoutB> right;
  wmma::fragment<wmma::accumulator, m, n, k, Sum> sum;
  wmma::fragment<wmma::accumulator, m, n, k, Result> result;
  d = own_part(d, 0);
  wmma::load_matrix_sync(left, reinterpret_cast<const Stored*>(own_part(a, 0)), stride);
  wmma::load_matrix_sync(right, reinterpret_cast<const Stored*>(own_part(b, 0)), stride);
  wmma::load_matrix_sync(sum, reinterpret_cast<Sum*>(d), 32, layout);
  __syncthreads();
  if (threadIdx.x < 32) {
    wmma::mma_sync(result, left, right, sum);
    wmma::store_matrix_sync(reinterpret_cast<Result*>(d), result, 40, layout);
  } else {
    unsigned* shown = d + 2048 + 24 * (threadIdx.x - 32);
    show_fragment(left, shown);
    show_fragment(right, shown + 8);
    show_fragment(sum, shown + 16);
  }
}

using Row = wmma::row_major;
using Column = wmma::col_major;

template <int m, int n, int k, typename Factor, typename Sum>
void compare_fragments(const char* types, Format factors, Format sums) {
  const std::string name =
      "wmma " + std::to_string(m) + "x" + std::to_string(n) + "x" + std::to_string(k) + " " + types;
  compare(name + " by rows", use_fragments<m, n, k, Factor, Sum, Row, Row>, factors, sums);
  compare(name + " by columns", use_fragments<m, n, k, Factor, Sum, Column, Column>, factors, sums);
}

template <int m, int n>
void compare_shape() {
  compare_fragments<m, n, 16, half, float>("half to float", f16, f32);
  compare_fragments<m, n, 16, half, half>("half", f16, f16);
  compare_fragments<m, n, 16, __nv_bfloat16, float>("bfloat16", bf16, f32);
  compare_fragments<m, n, 16, signed char, int>("int8", whole, whole);
}

__global__ void round_to_tf32(const unsigned* a, const unsigned*, unsigned* d) {
  a = own_part(a, 8 * threadIdx.x), d = own_part(d, 8 * threadIdx.x);
  for (int i = 0; i < 8; ++i) {
    // Every other value lies halfway between two results.
    const float value = __uint_as_float(i % 2 == 0 ? d[i] : (d[i] & ~0x1fff) | 0x1000);
    if (i < 4) d[i] = __float_as_uint(wmma::__float_to_tf32(value));
    if (i == 4 || i == 5) asm("cvt.rn.tf32.f32 %0, %1;" : "=r"(d[i]) : "f"(value));
    if (i >= 6) asm("cvt.rz.relu.tf32.f32 %0, %1;" : "=r"(d[i]) : "f"(value));
  }
}

int main() {
#define COMPARE_PRODUCT(name, form, D, A, B, factors, sums) compare("mma " form, name, factors, sums);
  NARROW_FORMS(COMPARE_PRODUCT)
  DOUBLE_FORMS(COMPARE_PRODUCT)
#define COMPARE_MOVE(name, form) compare(#name, name, whole, whole);
  MOVE_FORMS(COMPARE_MOVE)
  compare("cvt.tf32", round_to_tf32, f32, f32);

  compare_shape<16, 16>();
  compare_shape<32, 8>();
  compare_shape<8, 32>();
  compare_fragments<16, 16, 8, wmma::precision::tf32, float>("tf32", f32, f32);
  compare_fragments<8, 8, 4, double, double>("double", f64, f64);
  compare("wmma uint8", use_fragments<16, 16, 16, unsigned char, int, Row, Column>, whole, whole);
  compare("wmma int4", use_fragments<8, 8, 32, wmma::experimental::precision::s4, int, Row, Column>, whole,
          whole);
  compare("wmma half plus float to half", use_fragments<16, 16, 16, half, float, Row, Column, half>, f16,
          f32);
  compare("wmma half plus half to float", use_fragments<16, 16, 16, half, half, Column, Row, float>, f16,
          f16);
}
