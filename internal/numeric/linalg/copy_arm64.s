//go:build !noasm

#include "textflag.h"

// LOAD_ROW reads four numbers at R6, and moves on to the next row.
#define LOAD_ROW(left, right) VLD1.P (R6)(R3), [left.D2, right.D2]

// STORE_COLUMN writes one lane of four registers as a row at R5, and moves on to
// the next row. VZIP1 picks the first lanes, and VZIP2 the second.
#define STORE_COLUMN(ZIP, a, b, c, d) \
	ZIP    b.D2, a.D2, V8.D2; \
	ZIP    d.D2, c.D2, V9.D2; \
	VST1.P [V8.D2, V9.D2], (R5)(R1)

// transposeSIMD transposes in blocks of 4×4; rows and cols are multiples of 4.
TEXT ·transposeSIMD(SB), NOSPLIT, $0-48
	MOVD dst+0(FP), R0
	MOVD dstStride+8(FP), R1
	MOVD src+16(FP), R2
	MOVD srcStride+24(FP), R3
	MOVD rows+32(FP), R4
	LSL  $3, R1
	LSL  $3, R3

band:
	MOVD R0, R5
	MOVD R2, R7
	MOVD cols+40(FP), R8

block:
	MOVD R7, R6
	LOAD_ROW(V0, V1)
	LOAD_ROW(V2, V3)
	LOAD_ROW(V4, V5)
	LOAD_ROW(V6, V7)
	STORE_COLUMN(VZIP1, V0, V2, V4, V6)
	STORE_COLUMN(VZIP2, V0, V2, V4, V6)
	STORE_COLUMN(VZIP1, V1, V3, V5, V7)
	STORE_COLUMN(VZIP2, V1, V3, V5, V7)
	ADD  $32, R7
	SUBS $4, R8
	BNE  block

	ADD  $32, R0
	ADD  R3<<2, R2
	SUBS $4, R4
	BNE  band
	RET

// copyStripSIMD copies rows of twelve numbers.
TEXT ·copyStripSIMD(SB), NOSPLIT, $0-40
	MOVD dst+0(FP), R0
	MOVD dstStride+8(FP), R1
	MOVD src+16(FP), R2
	MOVD srcStride+24(FP), R3
	MOVD rows+32(FP), R4

row:
	FLDPQ (R2), (F0, F1)
	FLDPQ 32(R2), (F2, F3)
	FLDPQ 64(R2), (F4, F5)
	FSTPQ (F0, F1), (R0)
	FSTPQ (F2, F3), 32(R0)
	FSTPQ (F4, F5), 64(R0)
	ADD   R3<<3, R2
	ADD   R1<<3, R0
	SUBS  $1, R4
	BNE   row
	RET
