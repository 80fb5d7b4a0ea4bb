//go:build !noasm

#include "textflag.h"
#include "loops_arm64.h"

#define ADD_STEP(ON, GET, PUT) GET(VA, r1); GET(VB, r2); ON(FADD, VA, VA, VB); PUT(VA, r0)

TEXT ·addSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	EACH(ADD_STEP)
	RET

#define MUL_STEP(ON, GET, PUT) GET(VA, r1); GET(VB, r2); ON(FMUL, VA, VA, VB); PUT(VA, r0)

TEXT ·mulSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	EACH(MUL_STEP)
	RET

#define DIV_STEP(ON, GET, PUT) GET(VA, r1); GET(VB, r2); ON(FDIV, VA, VA, VB); PUT(VA, r0)

TEXT ·divSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	EACH(DIV_STEP)
	RET

#define SCALE_STEP(ON, GET, PUT) GET(VA, r1); ON(FMUL, VA, VA, v20); PUT(VA, r0)

TEXT ·scaleSIMD(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD x_base+24(FP), R1
	SPLAT(c+48(FP), V20)
	EACH(SCALE_STEP)
	RET

#define QUADRATIC_STEP(ON, GET, PUT) \
	GET(VA, r1); \
	ON(COPY, VB, v21, _); \
	ON(FMLA, VB, VA, v22); \
	ON(COPY, VC, v20, _); \
	ON(FMLA, VC, VA, VB); \
	PUT(VC, r0)

TEXT ·quadraticSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD x_base+24(FP), R1
	SPLAT(c0+48(FP), V20)
	SPLAT(c1+56(FP), V21)
	SPLAT(c2+64(FP), V22)
	EACH(QUADRATIC_STEP)
	RET

#define CLAMP_STEP(ON, GET, PUT) GET(VA, r1); ON(FMAX, VA, VA, v20); ON(FMIN, VA, VA, v21); PUT(VA, r0)

TEXT ·clampSIMD(SB), NOSPLIT, $0-64
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD x_base+24(FP), R1
	SPLAT(low+48(FP), V20)
	SPLAT(high+56(FP), V21)
	EACH(CLAMP_STEP)
	RET

#define FILL_STEP(ON, GET, PUT) PUT(VA, r0)

TEXT ·fillSIMD(SB), NOSPLIT, $0-32
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	SPLAT(c+24(FP), V20)
	ON_FOUR(COPY, VA, v20, _)
	EACH(FILL_STEP)
	RET

#define AXPY_STEP(ON, GET, PUT) GET(VA, r3); GET(VB, r1); ON(FMLA, VA, VB, v20); PUT(VA, r0)

TEXT ·axpySIMD(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD x_base+24(FP), R1
	MOVD R0, R3
	SPLAT(c+48(FP), V20)
	EACH(AXPY_STEP)
	RET

#define MUL_ADD_STEP(ON, GET, PUT) GET(VA, r3); GET(VB, r1); GET(VC, r2); ON(FMLA, VA, VB, VC); PUT(VA, r0)

TEXT ·mulAddSIMD(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2
	MOVD R0, R3
	EACH(MUL_ADD_STEP)
	RET

#define SUM_STEP(ON, GET, PUT) GET(VB, r1); ON(FADD, VA, VA, VB)

TEXT ·sumSIMD(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R6
	ON_FOUR(ZERO, VA, _, _)
	EACH(SUM_STEP)
	TOTAL
	FMOVD F0, ret+24(FP)
	RET

#define DOT_STEP(ON, GET, PUT) GET(VB, r1); GET(VC, r2); ON(FMLA, VA, VB, VC)

TEXT ·dotSIMD(SB), NOSPLIT, $0-56
	MOVD a_base+0(FP), R1
	MOVD a_len+8(FP), R6
	MOVD b_base+24(FP), R2
	ON_FOUR(ZERO, VA, _, _)
	EACH(DOT_STEP)
	TOTAL
	FMOVD F0, ret+48(FP)
	RET
