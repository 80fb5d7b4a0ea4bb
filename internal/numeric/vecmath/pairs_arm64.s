//go:build !noasm

#include "textflag.h"
#include "loops_arm64.h"

#define SUBTRACT_STEP(ON, GET, PUT) GET(VA, r1); ON(FSUB, VA, v20, VA); PUT(VA, r0)

TEXT ·subtractFromSIMD(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD y_base+24(FP), R1
	SPLAT(x+48(FP), V20)
	EACH(SUBTRACT_STEP)
	RET

// DISTANCE_STEP goes through the columns, with the coordinate of x in V20 and the
// scale in V21. R7 is how far y lies from dst, which PUT advances.
#define DISTANCE_STEP(ON, GET, PUT, column) \
	ON(ZERO, VA, _, _); \
	MOVD    R2, R12; \
	ADD     R7, R0, R13; \
	MOVD    R10, R14; \
	MOVD    R11, R15; \
column: \
	VLD1R   (R12), [V20.D2]; \
	VLD1R.P 8(R14), [V21.D2]; \
	MOVD    R13, R1; \
	GET(VB, r1); \
	ON(FSUB, VB, v20, VB); \
	ON(FMUL, VB, VB, v21); \
	ON(FMLA, VA, VB, VB); \
	ADD     R8<<3, R12; \
	ADD     R9<<3, R13; \
	SUBS    $1, R15; \
	BNE     column; \
	PUT(VA, r0)

// distancesSIMD fills one row: the distances from the point x to each of y.
TEXT ·distancesSIMD(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD x+24(FP), R2
	MOVD xStride+32(FP), R8
	MOVD y+40(FP), R7
	MOVD yStride+48(FP), R9
	MOVD scale_base+56(FP), R10
	MOVD scale_len+64(FP), R11
	SUB  R0, R7
	EACH_WITH_LABEL(DISTANCE_STEP)
	RET

#define WEIGHTED_STEP(ON, GET_Y, GET_W) \
	GET_Y(VB, r1); \
	GET_W(VC, r0); \
	ON(FSUB, VB, v20, VB); \
	ON(FMUL, VB, VB, v21); \
	ON(FMUL, VC, VC, VB); \
	ON(FMLA, VA, VC, VB)

// The spare lane takes x for y, since x·scale might overflow where no difference does.
#define LOAD_LAST_Y(v, p) LOAD1(v, p); VMOV V20.D[0], V4.D[1]

TEXT ·weightedSquaresSIMD(SB), NOSPLIT, $0-88
	MOVD w_base+0(FP), R0
	MOVD x_base+24(FP), R2
	MOVD x_len+32(FP), R8
	SPLAT(scale+72(FP), V21)
	ON_FOUR(ZERO, VA, _, _)

row:
	VLD1R.P 8(R2), [V20.D2]
	MOVD    y_base+48(FP), R1
	MOVD    y_len+56(FP), R6
	EIGHTS(WEIGHTED_STEP(ON_FOUR, LOAD8, LOAD8))
	TWOS(WEIGHTED_STEP(ON_ONE, LOAD2, LOAD2))
	LAST(WEIGHTED_STEP(ON_ONE, LOAD_LAST_Y, LOAD1))
	SUBS    $1, R8
	BNE     row
	TOTAL
	FMOVD   F0, ret+80(FP)
	RET

// ABSOLUTE_STEP is DISTANCE_STEP for absolute differences, up to the limit in V22.
#define ABSOLUTE_STEP(ON, GET, PUT, column) \
	ON(ZERO, VA, _, _); \
	MOVD    R2, R12; \
	ADD     R7, R0, R13; \
	MOVD    R10, R14; \
	MOVD    R11, R15; \
column: \
	VLD1R   (R12), [V20.D2]; \
	VLD1R.P 8(R14), [V21.D2]; \
	MOVD    R13, R1; \
	GET(VB, r1); \
	ON(FABD, VB, v20, VB); \
	ON(FMIN, VB, VB, v22); \
	ON(FMLA, VA, VB, v21); \
	ADD     R8<<3, R12; \
	ADD     R9<<3, R13; \
	SUBS    $1, R15; \
	BNE     column; \
	PUT(VA, r0)

TEXT ·absolutesSIMD(SB), NOSPLIT, $0-88
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD x+24(FP), R2
	MOVD xStride+32(FP), R8
	MOVD y+40(FP), R7
	MOVD yStride+48(FP), R9
	MOVD scale_base+56(FP), R10
	MOVD scale_len+64(FP), R11
	SPLAT(limit+80(FP), V22)
	SUB  R0, R7
	EACH_WITH_LABEL(ABSOLUTE_STEP)
	RET

#define LIMITED_STEP(ON, GET_Y, GET_W) \
	GET_Y(VB, r1); \
	GET_W(VC, r0); \
	ON(FABD, VB, v20, VB); \
	ON(FMIN, VB, VB, v22); \
	ON(FMUL, VB, VB, v21); \
	ON(FMLA, VA, VC, VB)

TEXT ·weightedAbsolutesSIMD(SB), NOSPLIT, $0-96
	MOVD w_base+0(FP), R0
	MOVD x_base+24(FP), R2
	MOVD x_len+32(FP), R8
	SPLAT(scale+72(FP), V21)
	SPLAT(limit+80(FP), V22)
	ON_FOUR(ZERO, VA, _, _)

row:
	VLD1R.P 8(R2), [V20.D2]
	MOVD    y_base+48(FP), R1
	MOVD    y_len+56(FP), R6
	EIGHTS(LIMITED_STEP(ON_FOUR, LOAD8, LOAD8))
	TWOS(LIMITED_STEP(ON_ONE, LOAD2, LOAD2))
	LAST(LIMITED_STEP(ON_ONE, LOAD_LAST_Y, LOAD1))
	SUBS    $1, R8
	BNE     row
	TOTAL
	FMOVD   F0, ret+88(FP)
	RET
