// Runs single PTX instructions on edge and random operands, and prints what they give.
// An exact form prints a hash of its results. An approximate one prints "~", its bounds, and the results
// themselves. To find a difference, give the numbers of output lines as arguments: those forms then print
// every operand and result.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

using Word = unsigned long long;
constexpr int edge_count = 32;
constexpr int sample_count = 2 * edge_count * edge_count;

struct Form {
  const char* text;
  char operands;  // i(nteger), f(loat), d(ouble), h(alf), b(float), or r: floats within [-pi, pi]
  char result;    // the same, or x to compare NaNs bit for bit too
  double relative_bound;
  double absolute_bound;
  void (*kernel)(const Word*, Word*);
};

inline std::vector<Form>& forms() {
  static std::vector<Form> all;
  return all;
}

// A form reads a, b, c in the width that it needs (a16, a32, a64) or the predicates pa and pb. It writes d16,
// d32, d64, p or q.
#define FORM_NUMBERED(number, operands, result, relative, absolute, text)                                \
  __global__ void form_##number(const Word* in, Word* out) {                                             \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                                 \
    asm volatile(                                                                                        \
        "{ .reg .b16 a16, b16, c16, d16; .reg .b32 a32, b32, c32, d32; .reg .b64 a64, b64, c64, d64, w;" \
        ".reg .pred pa, pb, p, q; mov.b64 a64, %1; mov.b64 b64, %2; mov.b64 c64, %3;"                    \
        "cvt.u32.u64 a32, a64; cvt.u32.u64 b32, b64; cvt.u32.u64 c32, c64;"                              \
        "cvt.u16.u64 a16, a64; cvt.u16.u64 b16, b64; cvt.u16.u64 c16, c64;"                              \
        "setp.lt.s32 pa, c32, 0; setp.lt.s16 pb, c16, 0;"                                                \
        "mov.b16 d16, 0; mov.b32 d32, 0; mov.b64 d64, 0; mov.pred p, 0; mov.pred q, 0;" text             \
        ";"                                                                                              \
        "cvt.u64.u32 w, d32; xor.b64 d64, d64, w; cvt.u64.u16 w, d16; xor.b64 d64, d64, w;"              \
        "@p xor.b64 d64, d64, 0x100000000; @q xor.b64 d64, d64, 0x200000000; mov.b64 %0, d64; }"         \
        : "=l"(out[i])                                                                                   \
        : "l"(in[3 * i]), "l"(in[3 * i + 1]), "l"(in[3 * i + 2]));                                       \
  }                                                                                                      \
  static const bool added_##number =                                                                     \
      (forms().push_back({text, operands, result, relative, absolute, form_##number}), true);
#define FORM_EXPANDED(...) FORM_NUMBERED(__VA_ARGS__)
#define EXACT(operands, result, text) FORM_EXPANDED(__COUNTER__, operands, result, 0, 0, text)
#define INTEGER(text) EXACT('i', 'x', text)
#define APPROXIMATE(operands, relative, absolute, text) \
  FORM_EXPANDED(__COUNTER__, operands, (operands) == 'r' ? 'f' : (operands), relative, absolute, text)

template <typename To, typename From>
To bits_as(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

inline Word edge_operand(char kind, int index) {
  static const Word integers[edge_count] = {0,
                                            1,
                                            2,
                                            3,
                                            7,
                                            8,
                                            15,
                                            16,
                                            31,
                                            32,
                                            33,
                                            63,
                                            64,
                                            127,
                                            128,
                                            255,
                                            256,
                                            0x7fff,
                                            0x8000,
                                            0xffff,
                                            0x7fffff,
                                            0x800000,
                                            0x1000001,
                                            0x7fffffff,
                                            0x80000000,
                                            0xffffffff,
                                            0x100000000,
                                            0x20000000000001,
                                            0x7fffffffffffffff,
                                            0x8000000000000000,
                                            ~1ULL,
                                            ~0ULL};
  static const double reals[edge_count / 2] = {
      0,        1,      0.5,    1.5,     2.5,      0.1,        255.5,
      65520,    0x1p31, 0x1p63, 0x1p-24, 0x1p-126, 0x1.8p-140, 0x1.fffffep127,
      INFINITY, NAN};
  static const Word halves[edge_count / 2] = {0,      1,      0x7f,   0x80,   0x3ff,  0x400,  0x3800, 0x3c00,
                                              0x3e00, 0x3f80, 0x4100, 0x7bff, 0x7c00, 0x7e00, 0x7f7f, 0x7f80};
  double real = index % 2 == 0 ? reals[index / 2] : -reals[index / 2];
  if (kind == 'd' && index / 2 == 5) real *= 0x1p-1060;
  if (kind == 'd' && index / 2 == 11) real *= 0x1p1000 * 0x1p149;
  if (kind == 'f') return bits_as<Word>(static_cast<float>(real));
  if (kind == 'd') return bits_as<Word>(real);
  if (kind == 'h' || kind == 'b') return halves[index / 2] | (index % 2) << 15 | halves[index * 7 % 16] << 16;
  return integers[index];
}

inline Word random_operand(char kind, std::mt19937_64& random) {
  const Word bits = random();
  const double moderate = std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())), -63);
  if (kind == 'r') return bits_as<Word>(static_cast<float>(moderate * 3.14159));
  if (bits % 3 == 0) return random();
  if (kind == 'f') return bits_as<Word>(static_cast<float>(std::ldexp(moderate, bits % 11)));
  if (kind == 'd') return bits_as<Word>(std::ldexp(moderate, bits % 11));
  if (kind == 'h' || kind == 'b') return (random() & 0x8fff8fff) | 0x30003000;
  return bits % 3 == 1 ? random() % 70 : static_cast<Word>(static_cast<std::int64_t>(random()) >> bits % 64);
}

inline std::vector<Word> make_operands(char kind) {
  std::mt19937_64 random(kind);
  std::vector<Word> operands;
  for (int i = 0; i < sample_count; ++i) {
    const int edges[3] = {i % edge_count, i / edge_count % edge_count,
                          static_cast<int>(random() % edge_count)};
    for (const int edge : edges)
      operands.push_back(i < sample_count / 2 && kind != 'r' ? edge_operand(kind, edge)
                                                             : random_operand(kind, random));
  }
  return operands;
}

inline double value_of(char kind, Word bits) {
  if (kind == 'd') return bits_as<double>(bits);
  if (kind == 'f') return bits_as<float>(bits);
  if (kind == 'b') return bits_as<float>(bits << 16);
  const int exponent = bits >> 10 & 31;
  const double magnitude = exponent == 31 ? ((bits & 1023) != 0 ? NAN : INFINITY)
                                          : std::ldexp((bits & 1023) + (exponent != 0 ? 1024 : 0),
                                                       (exponent != 0 ? exponent : 1) - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

inline void print_form(const Form& form, const std::vector<Word>& operands, std::vector<Word>& results,
                       bool everything) {
  Word hash = 0;
  for (int i = 0; i < sample_count; ++i) {
    // PTX does not say which NaN these give.
    if (form.result != 'x' && std::isnan(value_of(form.result, results[i]))) results[i] = ~0ULL;
    hash = (hash ^ hash >> 29 ^ results[i]) * 0x9e3779b97f4a7c15 + 1;
    if (everything)
      std::printf("%s: %llx %llx %llx -> %llx\n", form.text, operands[3 * i], operands[3 * i + 1],
                  operands[3 * i + 2], results[i]);
  }
  if (form.relative_bound + form.absolute_bound == 0) {
    std::printf("%s: %08llx\n", form.text, hash >> 32);
    return;
  }
  std::printf("%s: ~ %g %g", form.text, form.relative_bound, form.absolute_bound);
  for (int i = 0; i < 2 * edge_count; ++i) {
    const int sample = i < edge_count ? i * edge_count + (i * 5 + 2) % edge_count : sample_count / 2 + i;
    std::printf(" %.9g", std::isnan(value_of(form.result, results[sample]))
                             ? NAN
                             : value_of(form.result, results[sample]));
  }
  std::printf("\n");
}

int main(int count, char** arguments) {
  Word* in = nullptr;
  Word* out = nullptr;
  cudaMalloc(&in, 3 * sample_count * sizeof(Word));
  cudaMalloc(&out, sample_count * sizeof(Word));
  std::vector<Word> results(sample_count);
  for (const Form& form : forms()) {
    const std::vector<Word> operands = make_operands(form.operands);
    cudaMemcpy(in, operands.data(), operands.size() * sizeof(Word), cudaMemcpyHostToDevice);
    form.kernel<<<sample_count / 128, 128>>>(in, out);
    if (cudaMemcpy(results.data(), out, results.size() * sizeof(Word), cudaMemcpyDeviceToHost) != cudaSuccess)
      return 1;
    const auto names_it = [&](const char* argument) {
      return std::atoi(argument) == &form - forms().data() + 1;
    };
    print_form(form, operands, results, std::any_of(arguments + 1, arguments + count, names_it));
  }
  cudaFree(in);
  cudaFree(out);
}
