// Every integer, bit and comparison form, and conversions between integers.
#include "forms.cuh"

#define UNARY(op, w) INTEGER(op #w " d" #w ", a" #w)
#define BINARY(op, w) INTEGER(op #w " d" #w ", a" #w ", b" #w)
#define TERNARY(op, w) INTEGER(op #w " d" #w ", a" #w ", b" #w ", c" #w)
#define WIDTHS(form, op) form(op, 16) form(op, 32) form(op, 64)
#define LARGE(form, op) form(op, 32) form(op, 64)
#define SIGNS(each, form, op) each(form, op ".s") each(form, op ".u")
#define ONLY_32(form, op) form(op, 32)

SIGNS(WIDTHS, BINARY, "add")
SIGNS(WIDTHS, BINARY, "sub")
SIGNS(WIDTHS, BINARY, "mul.lo")
SIGNS(WIDTHS, BINARY, "mul.hi")
SIGNS(WIDTHS, BINARY, "min")
SIGNS(WIDTHS, BINARY, "max")
SIGNS(WIDTHS, TERNARY, "mad.lo")
SIGNS(WIDTHS, TERNARY, "mad.hi")
SIGNS(WIDTHS, TERNARY, "sad")
SIGNS(ONLY_32, BINARY, "mul24.lo")
SIGNS(ONLY_32, BINARY, "mul24.hi")
SIGNS(ONLY_32, TERNARY, "mad24.lo")
SIGNS(ONLY_32, TERNARY, "mad24.hi")
WIDTHS(UNARY, "neg.s")
WIDTHS(UNARY, "abs.s")
BINARY("add.sat.s", 32)
BINARY("sub.sat.s", 32)
TERNARY("mad.hi.sat.s", 32)
TERNARY("mad24.hi.sat.s", 32)

// PTX leaves division by zero to the machine.
#define DIVISION(op, w) INTEGER("setp.ne.b" #w " p, b" #w ", 0; @p " op #w " d" #w ", a" #w ", b" #w)
SIGNS(WIDTHS, DIVISION, "div")
SIGNS(WIDTHS, DIVISION, "rem")

#define WIDE(s)                                  \
  INTEGER("mul.wide." s "16 d32, a16, b16")      \
  INTEGER("mul.wide." s "32 d64, a32, b32")      \
  INTEGER("mad.wide." s "16 d32, a16, b16, c32") \
  INTEGER("mad.wide." s "32 d64, a32, b32, c64")
WIDE("s")
WIDE("u")

#define CARRY(op, w)                                                                                 \
  INTEGER("add.cc" op #w " d" #w ", a" #w ", b" #w "; addc.cc" op #w " d" #w ", d" #w ", c" #w       \
          "; addc" op #w " d" #w ", d" #w ", 0")                                                     \
  INTEGER("sub.cc" op #w " d" #w ", a" #w ", b" #w "; subc.cc" op #w " d" #w ", d" #w ", c" #w       \
          "; subc" op #w " d" #w ", d" #w ", 0")                                                     \
  INTEGER("mad.lo.cc" op #w " d" #w ", a" #w ", b" #w ", c" #w "; madc.hi.cc" op #w " d" #w ", a" #w \
          ", b" #w ", d" #w "; addc" op #w " d" #w ", d" #w ", 0")
SIGNS(LARGE, CARRY, "")

#define DOTS(types)                              \
  INTEGER("dp4a" types " d32, a32, b32, c32")    \
  INTEGER("dp2a.lo" types " d32, a32, b32, c32") \
  INTEGER("dp2a.hi" types " d32, a32, b32, c32")
DOTS(".s32.s32")
DOTS(".s32.u32")
DOTS(".u32.s32")
DOTS(".u32.u32")

WIDTHS(BINARY, "and.b")
WIDTHS(BINARY, "or.b")
WIDTHS(BINARY, "xor.b")
WIDTHS(UNARY, "not.b")
WIDTHS(UNARY, "cnot.b")
LARGE(UNARY, "brev.b")
INTEGER("and.pred p, pa, pb; or.pred q, pa, pb")
INTEGER("xor.pred p, pa, pb; not.pred q, pa")
INTEGER("lop3.b32 d32, a32, b32, c32, 0x96")
INTEGER("lop3.b32 d32, a32, b32, c32, 0xca")
INTEGER("lop3.b32 d32, a32, b32, c32, 0x1b")

#define SHIFT(op, w) INTEGER(op #w " d" #w ", a" #w ", b32")
#define COUNT(op, w) INTEGER(op #w " d32, a" #w)
WIDTHS(SHIFT, "shl.b")
WIDTHS(SHIFT, "shr.b")
SIGNS(WIDTHS, SHIFT, "shr")
TERNARY("shf.l.wrap.b", 32)
TERNARY("shf.l.clamp.b", 32)
TERNARY("shf.r.wrap.b", 32)
TERNARY("shf.r.clamp.b", 32)
LARGE(COUNT, "popc.b")
LARGE(COUNT, "clz.b")
SIGNS(LARGE, COUNT, "bfind")
SIGNS(LARGE, COUNT, "bfind.shiftamt")

// Positions and lengths are defined up to 255, and fns's base up to 31.
#define BYTES "and.b32 b32, b32, 255; and.b32 c32, c32, 255; "
#define EXTRACT(op, w) INTEGER(BYTES op #w " d" #w ", a" #w ", b32, c32")
#define INSERT(op, w) \
  INTEGER(BYTES "not.b" #w " d" #w ", b" #w "; " op #w " d" #w ", a" #w ", d" #w ", b32, c32")
SIGNS(LARGE, EXTRACT, "bfe")
LARGE(INSERT, "bfi.b")
INTEGER("and.b32 b32, b32, 31; rem.s32 c32, c32, 20; fns.b32 d32, a32, b32, c32")
BINARY("bmsk.wrap.b", 32)
BINARY("bmsk.clamp.b", 32)
SIGNS(ONLY_32, BINARY, "szext.wrap")
SIGNS(ONLY_32, BINARY, "szext.clamp")
#define PERMUTE(mode) INTEGER("prmt.b32" mode " d32, a32, b32, c32")
PERMUTE("")
PERMUTE(".f4e")
PERMUTE(".b4e")
PERMUTE(".rc8")
PERMUTE(".ecl")
PERMUTE(".ecr")
PERMUTE(".rc16")

#define COMPARE(op, w) INTEGER("setp." op #w " p, a" #w ", b" #w)
WIDTHS(COMPARE, "eq.b")
WIDTHS(COMPARE, "ne.s")
SIGNS(WIDTHS, COMPARE, "lt")
SIGNS(WIDTHS, COMPARE, "le")
SIGNS(WIDTHS, COMPARE, "gt")
SIGNS(WIDTHS, COMPARE, "ge")
COMPARE("lo.u", 32)
COMPARE("ls.u", 32)
COMPARE("hi.u", 32)
COMPARE("hs.u", 32)
INTEGER("setp.lt.s32 p|q, a32, b32")
INTEGER("setp.lt.and.s32 p|q, a32, b32, pa")
INTEGER("setp.ge.or.u32 p|q, a32, b32, !pa")
INTEGER("setp.eq.xor.s64 p|q, a64, b64, pb")
INTEGER("set.lt.u32.s32 d32, a32, b32")
INTEGER("set.gt.f32.u64 d32, a64, b64")
INTEGER("set.ne.and.s32.s16 d32, a16, b16, pa")
#define SELECT(op, w)                                   \
  INTEGER("selp.b" #w " d" #w ", a" #w ", b" #w ", pa") \
  INTEGER("slct.b" #w ".s32 d" #w ", a" #w ", b" #w ", c32")
WIDTHS(SELECT, "")

INTEGER("mov.b64 d64, {a32, b32}")
INTEGER("mov.b32 d32, {a16, b16}")
INTEGER("mov.b64 d64, {a16, b16, c16, a16}")
INTEGER("mov.b64 {_, d32}, a64")
INTEGER("mov.b32 {b16, d16}, a32")
INTEGER("mov.b64 {a16, b16, d16, c16}, c64")

// Bytes live in 16-bit registers, which the result's type then fills.
#define FROM_ALL(to, d)               \
  INTEGER("cvt" to ".s8 " d ", a16")  \
  INTEGER("cvt" to ".u8 " d ", a16")  \
  INTEGER("cvt" to ".s16 " d ", a16") \
  INTEGER("cvt" to ".u16 " d ", a16") \
  INTEGER("cvt" to ".s32 " d ", a32") \
  INTEGER("cvt" to ".u32 " d ", a32") \
  INTEGER("cvt" to ".s64 " d ", a64") \
  INTEGER("cvt" to ".u64 " d ", a64")
FROM_ALL(".s8", "d16")
FROM_ALL(".u8", "d16")
FROM_ALL(".s16", "d16")
FROM_ALL(".u16", "d32")
FROM_ALL(".s32", "d32")
FROM_ALL(".u32", "d32")
FROM_ALL(".s64", "d64")
FROM_ALL(".u64", "d64")
INTEGER("cvt.sat.s8.s32 d16, a32")
INTEGER("cvt.sat.u8.s32 d16, a32")
INTEGER("cvt.sat.s16.u32 d16, a32")
INTEGER("cvt.sat.u16.s64 d16, a64")
INTEGER("cvt.sat.s32.u32 d32, a32")
INTEGER("cvt.sat.u32.s32 d32, a32")
INTEGER("cvt.sat.s32.s64 d32, a64")
INTEGER("cvt.sat.u64.s64 d64, a64")
INTEGER("cvt.sat.s64.u64 d64, a64")
