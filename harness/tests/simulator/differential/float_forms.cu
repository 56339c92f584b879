// Every floating-point form and conversion. It needs compute capability 8.0, for bfloat16.
// An approximate form's bounds are the PTX manual's, plus the simulator's own half unit in the last place.
#include "forms.cuh"

#define ONE(w) " d" #w ", a" #w
#define TWO(w) ONE(w) ", b" #w
#define THREE(w) TWO(w) ", c" #w
#define SINGLE(op, operands) EXACT('f', 'x', op ".f32" operands(32))
#define DOUBLE(op, operands) EXACT('d', 'd', op ".f64" operands(64))
#define HALF(op, operands)                \
  EXACT('h', 'x', op ".f16" operands(16)) \
  EXACT('h', 'x', op ".f16x2" operands(32))
#define BFLOAT(op, operands)               \
  EXACT('b', 'x', op ".bf16" operands(16)) \
  EXACT('b', 'x', op ".bf16x2" operands(32))
#define ROUNDED(type, op, tail, operands)                                                   \
  type(op ".rn" tail, operands) type(op ".rz" tail, operands) type(op ".rm" tail, operands) \
      type(op ".rp" tail, operands)
#define IEEE(op, operands)              \
  ROUNDED(SINGLE, op, "", operands)     \
  ROUNDED(SINGLE, op, ".ftz", operands) \
  ROUNDED(DOUBLE, op, "", operands)
#define ARITHMETIC(op, operands) \
  IEEE(op, operands)             \
  SINGLE(op ".rn.sat", operands) \
  HALF(op ".rn", operands)       \
  HALF(op ".rn.ftz", operands)   \
  HALF(op ".rn.sat", operands)

ARITHMETIC("add", TWO)
ARITHMETIC("sub", TWO)
ARITHMETIC("mul", TWO)
ARITHMETIC("fma", THREE)
IEEE("div", TWO)
IEEE("rcp", ONE)
IEEE("sqrt", ONE)
SINGLE("add", TWO)
SINGLE("mul", TWO)
DOUBLE("sub", TWO)
SINGLE("mad.rn", THREE)
DOUBLE("mad.rz", THREE)
HALF("fma.rn.relu", THREE)
BFLOAT("fma.rn", THREE)
BFLOAT("fma.rn.relu", THREE)

#define EXTREME(op)      \
  SINGLE(op, TWO)        \
  SINGLE(op ".ftz", TWO) \
  SINGLE(op ".NaN", TWO) \
  DOUBLE(op, TWO)        \
  HALF(op, TWO)          \
  HALF(op ".NaN", TWO)   \
  BFLOAT(op, TWO)
EXTREME("min")
EXTREME("max")
#define SIGN(op)                         \
  EXACT('f', 'f', op ".f32" ONE(32))     \
  EXACT('f', 'f', op ".ftz.f32" ONE(32)) \
  DOUBLE(op, ONE)                        \
  EXACT('h', 'h', op ".f16" ONE(16))     \
  EXACT('b', 'b', op ".bf16" ONE(16))
SIGN("abs")
SIGN("neg")
SINGLE("copysign", TWO)
DOUBLE("copysign", TWO)

#define CLASSIFY(kind)                         \
  EXACT('f', 'x', "testp." kind ".f32 p, a32") \
  EXACT('d', 'x', "testp." kind ".f64 p, a64")
CLASSIFY("finite")
CLASSIFY("infinite")
CLASSIFY("number")
CLASSIFY("notanumber")
CLASSIFY("normal")
CLASSIFY("subnormal")
#define COMPARE(op)                                    \
  EXACT('f', 'x', "setp." op ".f32 p, a32, b32")       \
  EXACT('f', 'x', "setp." op ".ftz.f32 p|q, a32, b32") \
  EXACT('d', 'x', "setp." op ".f64 p, a64, b64")       \
  EXACT('h', 'x', "setp." op ".f16x2 p|q, a32, b32")
COMPARE("eq")
COMPARE("ne")
COMPARE("lt")
COMPARE("le")
COMPARE("gt")
COMPARE("ge")
COMPARE("num")
COMPARE("equ")
COMPARE("neu")
COMPARE("ltu")
COMPARE("leu")
COMPARE("gtu")
COMPARE("geu")
COMPARE("nan")
EXACT('h', 'x', "setp.lt.f16 p, a16, b16")
EXACT('f', 'x', "set.lt.f32.f32 d32, a32, b32")
EXACT('d', 'x', "set.geu.u32.f64 d32, a64, b64")
EXACT('h', 'x', "set.gt.f16x2.f16x2 d32, a32, b32")
EXACT('h', 'x', "set.eq.u32.f16x2 d32, a32, b32")
EXACT('h', 'x', "set.le.f16.f16 d16, a16, b16")
EXACT('f', 'x', "slct.b32.f32 d32, a32, b32, c32")
EXACT('f', 'x', "slct.ftz.b32.f32 d32, a32, b32, c32")

#define MODES(kind, result, whole, rest)   \
  EXACT(kind, result, "cvt.rn" whole rest) \
  EXACT(kind, result, "cvt.rz" whole rest) \
  EXACT(kind, result, "cvt.rm" whole rest) \
  EXACT(kind, result, "cvt.rp" whole rest)
#define BOTH_WAYS(integer, w)                            \
  MODES('f', 'x', "i", integer ".f32 d" #w ", a32")      \
  MODES('d', 'x', "i", integer ".f64 d" #w ", a64")      \
  EXACT('h', 'x', "cvt.rzi" integer ".f16 d" #w ", a16") \
  MODES('i', 'x', "", ".f32" integer " d32, a" #w)       \
  MODES('i', 'x', "", ".f64" integer " d64, a" #w)       \
  EXACT('i', 'x', "cvt.rn.f16" integer " d16, a" #w)
BOTH_WAYS(".s16", 16)
BOTH_WAYS(".u16", 16)
BOTH_WAYS(".s32", 32)
BOTH_WAYS(".u32", 32)
BOTH_WAYS(".s64", 64)
BOTH_WAYS(".u64", 64)
EXACT('f', 'x', "cvt.rzi.s8.f32 d16, a32")
EXACT('f', 'x', "cvt.rni.u8.f32 d16, a32")
EXACT('f', 'x', "cvt.rpi.ftz.s32.f32 d32, a32")
EXACT('i', 'x', "cvt.rn.f32.u8 d32, a16")
MODES('f', 'f', "i", ".f32.f32 d32, a32")
MODES('d', 'd', "i", ".f64.f64 d64, a64")
MODES('h', 'h', "i", ".f16.f16 d16, a16")
MODES('d', 'f', "", ".f32.f64 d32, a64")
MODES('f', 'h', "", ".f16.f32 d16, a32")
MODES('i', 'x', "", ".f16.s32 d16, a32")
EXACT('d', 'f', "cvt.rn.ftz.f32.f64 d32, a64")
EXACT('f', 'd', "cvt.f64.f32 d64, a32")
EXACT('f', 'd', "cvt.ftz.f64.f32 d64, a32")
EXACT('h', 'f', "cvt.f32.f16 d32, a16")
EXACT('h', 'd', "cvt.f64.f16 d64, a16")
EXACT('d', 'h', "cvt.rn.f16.f64 d16, a64")
EXACT('f', 'x', "cvt.sat.f32.f32 d32, a32")
EXACT('f', 'f', "cvt.ftz.f32.f32 d32, a32")
EXACT('d', 'x', "cvt.sat.f64.f64 d64, a64")
EXACT('f', 'b', "cvt.rn.bf16.f32 d16, a32")
EXACT('f', 'b', "cvt.rz.bf16.f32 d16, a32")
EXACT('f', 'x', "cvt.rn.f16x2.f32 d32, a32, b32")
EXACT('f', 'x', "cvt.rn.relu.bf16x2.f32 d32, a32, b32")

#define NEAR(kind, op, relative, absolute, operands)            \
  APPROXIMATE(kind, relative, absolute, op ".f32" operands(32)) \
  APPROXIMATE(kind, relative, absolute, op ".ftz.f32" operands(32))
NEAR('f', "div.approx", 3e-7, 3e-45, TWO)
NEAR('f', "div.full", 3e-7, 3e-45, TWO)
NEAR('f', "rcp.approx", 1.8e-7, 2e-45, ONE)
NEAR('f', "sqrt.approx", 1.8e-7, 0, ONE)
NEAR('f', "rsqrt.approx", 1.9e-7, 0, ONE)
NEAR('r', "sin.approx", 0, 7.4e-7, ONE)
NEAR('r', "cos.approx", 0, 7.4e-7, ONE)
NEAR('f', "lg2.approx", 3e-7, 2.4e-7, ONE)
NEAR('f', "ex2.approx", 3e-7, 3e-45, ONE)
APPROXIMATE('f', 4.9e-4, 0, "tanh.approx.f32" ONE(32))
APPROXIMATE('h', 0, 1e-3, "tanh.approx.f16" ONE(16))
APPROXIMATE('h', 1.6e-3, 6e-8, "ex2.approx.f16" ONE(16))
APPROXIMATE('d', 4e-6, 0, "rcp.approx.ftz.f64" ONE(64))
APPROXIMATE('d', 4e-6, 0, "rsqrt.approx.ftz.f64" ONE(64))
APPROXIMATE('d', 1e-8, 0, "rsqrt.approx.f64" ONE(64))
