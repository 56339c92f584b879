// PTX's scalar and SIMD video instructions, with their selectors, saturation, merges and second operations.
#include "forms.cuh"

#define SCALAR(op)                                        \
  INTEGER(op ".u32.u32.u32 d32, a32, b32")                \
  INTEGER(op ".s32.s32.s32.sat d32, a32, b32")            \
  INTEGER(op ".u32.s32.u32.sat d32, a32, b32.h1")         \
  INTEGER(op ".s32.u32.s32.add d32, a32.b1, b32.h0, c32") \
  INTEGER(op ".s32.s32.s32.min d32, a32.h0, b32.b3, c32") \
  INTEGER(op ".u32.u32.u32 d32.h0, a32.h0, b32.h1, c32")  \
  INTEGER(op ".s32.s32.s32 d32.b2, a32.b0, b32.b1, c32")
SCALAR("vadd")
SCALAR("vsub")
SCALAR("vabsdiff")
SCALAR("vmin")
SCALAR("vmax")
INTEGER("vmin.s32.s32.s32.min d32, a32, b32, c32")
INTEGER("vmax.u32.u32.u32.max d32, a32, b32, c32")
INTEGER("vabsdiff.u32.u32.u32.add d32, a32, b32, c32")
INTEGER("vadd.u32.u32.u32 d32.b3, a32, b32, c32")

#define SHIFT(op)                                              \
  INTEGER(op ".u32.u32.u32.clamp d32, a32, b32")               \
  INTEGER(op ".s32.s32.u32.wrap d32, a32.h1, b32.b0")          \
  INTEGER(op ".u32.u32.u32.wrap.add d32, a32.b1, b32.b0, c32") \
  INTEGER(op ".u32.u32.u32.clamp d32.h0, a32, b32, c32")
SHIFT("vshl")
SHIFT("vshr")
INTEGER("vshr.s32.s32.u32.sat.clamp d32, a32.b0, b32")
INTEGER("vshr.u32.u32.u32.sat.wrap d32, a32, b32")

INTEGER("vmad.u32.u32.u32 d32, a32, b32, c32")
INTEGER("vmad.u32.u32.u32.sat d32, a32, b32, c32")
INTEGER("vmad.s32.s32.s32.sat d32, a32, b32, c32")
INTEGER("vmad.s32.s32.u32.sat d32, a32.h0, b32.b1, -c32")
INTEGER("vmad.s32.u32.u32 d32, -a32.b0, b32.h1, c32")
INTEGER("vmad.s32.s32.s32 d32, -a32.h0, -b32.h0, c32")
INTEGER("vmad.u32.u32.u32.shr15 d32, a32.h0, b32.h0, c32")
INTEGER("vmad.s32.s32.s32.sat.shr7 d32, a32.h0, b32.h1, c32")
INTEGER("vmad.u32.u32.u32.po.shr7 d32, a32.b0, b32.b2, c32")

INTEGER("vset.s32.u32.lt d32, a32, b32")
INTEGER("vset.u32.u32.ne d32, a32.b0, b32.h1")
INTEGER("vset.s32.s32.ge.add d32, a32.h0, b32.b0, c32")
INTEGER("vset.u32.s32.gt.max d32, a32, b32, c32")
INTEGER("vset.s32.s32.le d32.b1, a32, b32, c32")
INTEGER("vset.u32.u32.eq d32.h0, a32.b0, b32.b0, c32")

#define SIMD(op)                                                  \
  INTEGER(op "2.u32.u32.u32 d32, a32, b32, c32")                  \
  INTEGER(op "2.s32.s32.s32.sat d32, a32, b32, c32")              \
  INTEGER(op "2.u32.s32.u32.sat d32.h1, a32.h02, b32.h13, c32")   \
  INTEGER(op "2.s32.s32.s32.add d32, a32, b32, c32")              \
  INTEGER(op "4.u32.u32.u32.sat d32, a32, b32, c32")              \
  INTEGER(op "4.s32.s32.u32 d32.b310, a32.b7140, b32.b2256, c32") \
  INTEGER(op "4.u32.u32.u32.add d32.b20, a32, b32, c32")
SIMD("vadd")
SIMD("vsub")
SIMD("vavrg")
SIMD("vabsdiff")
SIMD("vmin")
SIMD("vmax")
INTEGER("vabsdiff4.s32.s32.s32.sat d32, a32, b32, c32")
INTEGER("vabsdiff4.s32.s32.s32.add d32, a32, b32, c32")
INTEGER("vset2.s32.u32.lt d32, a32, b32, c32")
INTEGER("vset2.u32.u32.ne.add d32.h0, a32.h21, b32, c32")
INTEGER("vset4.s32.s32.ge d32.b31, a32, b32.b4567, c32")
INTEGER("vset4.u32.u32.eq.add d32, a32, b32, c32")
