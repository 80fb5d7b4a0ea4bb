//go:build !noasm

#include "textflag.h"
#include "loops_arm64.h"

// COMBINE_STEP goes through the rows, with the weight in V20. R7 is how far m lies
// from dst, which PUT advances.
#define COMBINE_STEP(ON, GET, PUT, row) \
	ON(ZERO, VA, _, _); \
	ADD     R7, R0, R13; \
	MOVD    R2, R14; \
	MOVD    R8, R15; \
row: \
	VLD1R.P 8(R14), [V20.D2]; \
	MOVD    R13, R1; \
	GET(VB, r1); \
	ON(FMLA, VA, VB, v20); \
	ADD     R9<<3, R13; \
	SUBS    $1, R15; \
	BNE     row; \
	PUT(VA, r0)

TEXT ·combineRowsSIMD(SB), NOSPLIT, $0-64
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD m+24(FP), R7
	MOVD stride+32(FP), R9
	MOVD x_base+40(FP), R2
	MOVD x_len+48(FP), R8
	SUB  R0, R7
	EACH_WITH_LABEL(COMBINE_STEP)
	RET

#define OUTER_STEP(ON, GET, PUT) GET(VA, r3); GET(VB, r1); ON(FMLS, VA, VB, v20); PUT(VA, r0)

TEXT ·subtractOuterSIMD(SB), NOSPLIT, $0-64
	MOVD m+0(FP), R7
	MOVD stride+8(FP), R9
	MOVD x_base+16(FP), R2
	MOVD x_len+24(FP), R8

row:
	VLD1R.P 8(R2), [V20.D2]
	MOVD    R7, R0
	MOVD    R7, R3
	MOVD    y_base+40(FP), R1
	MOVD    y_len+48(FP), R6
	EACH(OUTER_STEP)
	ADD     R9<<3, R7
	SUBS    $1, R8
	BNE     row
	RET

#define BOTH_STEP(ON, GET, PUT) \
	GET(VA, r1); \
	GET(VB, r2); \
	GET(VC, r3); \
	ON(FMUL, VA, VA, v20); \
	ON(FMUL, VB, VB, v21); \
	ON(FADD, VA, VA, VB); \
	ON(FSUB, VC, VC, VA); \
	PUT(VC, r0)

TEXT ·subtractBothOutersSIMD(SB), NOSPLIT, $0-56
	MOVD m+0(FP), R0
	MOVD x_base+8(FP), R9
	MOVD x_len+16(FP), R8
	MOVD y_base+32(FP), R10
	MOVD R0, R3

row:
	VLD1R.P 8(R9), [V20.D2]
	VLD1R.P 8(R10), [V21.D2]
	MOVD    y_base+32(FP), R1
	MOVD    x_base+8(FP), R2
	MOVD    x_len+16(FP), R6
	EACH(BOTH_STEP)
	SUBS    $1, R8
	BNE     row
	RET
