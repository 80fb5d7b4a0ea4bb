//go:build !noasm

#include "textflag.h"

// Both micro-kernels hold a 4×12 tile in V0 to V23, six registers a row, and add
// up their products in the same order as the AVX2 ones.
//
//	R8 to R11  the four rows of A       R2   the current row of the strip
//	R12        how many rows are real   R13  the depth
//	R14, R15   scratch

// Go's assembler lacks these instructions, so they are given by their encodings.
// The operands are the numbers of vector registers, the destination first, as in
// Arm's manual. m[lane] is one number, which multiplies both lanes of n.
#define BY_LANE(opcode, d, n, m, lane) WORD $(opcode | (m)<<16 | (lane)<<11 | (n)<<5 | (d))
#define FMLA(d, n, m, lane)            BY_LANE(0x4fc01000, d, n, m, lane) // d += n·m[lane]
#define FMLS(d, n, m, lane)            BY_LANE(0x4fc05000, d, n, m, lane) // d −= n·m[lane]
#define FMUL(d, n, m, lane)            BY_LANE(0x4fc09000, d, n, m, lane) // d = n·m[lane]
#define ZERO(d)                        WORD $(0x6f00e400 | (d))           // MOVI d, #0

// The first register of each row of the tile, and of a spare row.
#define ROW0  0
#define ROW1  6
#define ROW2  12
#define ROW3  18
#define SPARE 24

// ON_ROW applies an instruction to whole rows d and n, with the number m[0].
#define ON_ROW(OP, d, n, m) \
	OP(d, n, m, 0); OP(d+1, n+1, m, 0); OP(d+2, n+2, m, 0); \
	OP(d+3, n+3, m, 0); OP(d+4, n+4, m, 0); OP(d+5, n+5, m, 0)

#define LOAD_SPARE(p)  FLDPQ (p), (F24, F25); FLDPQ 32(p), (F26, F27); FLDPQ 64(p), (F28, F29)
#define STORE_SPARE(p) FSTPQ (F24, F25), (p); FSTPQ (F26, F27), 32(p); FSTPQ (F28, F29), 64(p)

// FIND_ROWS points R8 at R3, and R9 to R11 at the rows after it, which are R4 bytes
// apart. A missing row repeats the first, and its results are never stored.
#define FIND_ROW(n, previous, row) ADD R4, previous, row; CMP $n, R12; CSEL GT, row, R3, row
#define FIND_ROWS                  MOVD R3, R8; FIND_ROW(1, R8, R9); FIND_ROW(2, R9, R10); FIND_ROW(3, R10, R11)

#define CLEAR(row) ZERO(row); ZERO(row+1); ZERO(row+2); ZERO(row+3); ZERO(row+4); ZERO(row+5)

// ACCUMULATE adds to register j of each row of the tile the product of b, which
// holds two numbers of the strip, and a column of A, in one lane of V28 to V31.
#define ACCUMULATE(j, b, lane) \
	FMLA(ROW0+j, b, 28, lane); \
	FMLA(ROW1+j, b, 29, lane); \
	FMLA(ROW2+j, b, 30, lane); \
	FMLA(ROW3+j, b, 31, lane)

// OUTER_PRODUCT adds that column of A times the matching row of the strip.
#define OUTER_PRODUCT(lane) \
	FLDPQ (96*lane)(R2), (F24, F25); \
	FLDPQ (96*lane+32)(R2), (F26, F27); \
	ACCUMULATE(0, 24, lane); ACCUMULATE(1, 25, lane); \
	FLDPQ (96*lane+64)(R2), (F24, F25); \
	ACCUMULATE(2, 26, lane); ACCUMULATE(3, 27, lane); \
	ACCUMULATE(4, 24, lane); ACCUMULATE(5, 25, lane)

// PRODUCT sets the tile to A times the strip, two columns of A at a time, and
// leaves R2 and R8 to R11 just past them.
#define PRODUCT \
	CLEAR(ROW0); CLEAR(ROW1); CLEAR(ROW2); CLEAR(ROW3); \
	LSR     $1, R13, R14; \
	CBZ     R14, odd; \
two: \
	FMOVQ.P 16(R8), F28; \
	FMOVQ.P 16(R9), F29; \
	FMOVQ.P 16(R10), F30; \
	FMOVQ.P 16(R11), F31; \
	OUTER_PRODUCT(0); \
	OUTER_PRODUCT(1); \
	ADD     $192, R2; \
	SUBS    $1, R14; \
	BNE     two; \
odd: \
	TBZ     $0, R13, multiplied; \
	FMOVD.P 8(R8), F28; \
	FMOVD.P 8(R9), F29; \
	FMOVD.P 8(R10), F30; \
	FMOVD.P 8(R11), F31; \
	OUTER_PRODUCT(0); \
	ADD     $96, R2; \
multiplied:

// FETCH asks for the twelve numbers of C at R15, and moves on to the next row.
#define FETCH PRFM (R15), PSTL1KEEP; PRFM 48(R15), PSTL1KEEP; PRFM 88(R15), PSTL1KEEP; ADD R1, R15

// FETCH_LATER asks for sixteen numbers of a row of A that a later call will read.
#define FETCH_LATER PRFM (R15), PLDL2KEEP; PRFM 64(R15), PLDL2KEEP; ADD R4, R15

// ADD_TO_C adds alpha (V30) times row n of the tile to the row of C at R15.
#define ADD_TO_C(n, row) \
	CMP $n, R12; \
	BLE stored; \
	LOAD_SPARE(R15); \
	ON_ROW(FMLA, SPARE, row, 30); \
	STORE_SPARE(R15); \
	ADD R1, R15

// multiplySIMD is multiplyTiles. While it works on a tile, that tile of C and a
// piece of the next four rows of A are on their way from memory.
TEXT ·multiplySIMD(SB), NOSPLIT, $0-80
	MOVD c+0(FP), R0
	MOVD cStride+8(FP), R1
	MOVD a+16(FP), R3
	MOVD aStride+24(FP), R4
	MOVD rows+32(FP), R12
	MOVD depth+40(FP), R13
	MOVD b+48(FP), R5
	MOVD stripStride+56(FP), R6
	MOVD strips+64(FP), R7
	LSL  $3, R1
	LSL  $3, R4
	ADD  R4<<2, R3, R16

tile:
	MOVD  R0, R15
	FETCH; FETCH; FETCH; FETCH
	MOVD  R16, R15
	FETCH_LATER; FETCH_LATER; FETCH_LATER; FETCH_LATER
	ADD   $128, R16
	MOVD  R5, R2
	FIND_ROWS
	PRODUCT
	FMOVD alpha+72(FP), F30
	MOVD  R0, R15
	ADD_TO_C(0, ROW0)
	ADD_TO_C(1, ROW1)
	ADD_TO_C(2, ROW2)
	ADD_TO_C(3, ROW3)

stored:
	ADD  R6<<3, R5
	ADD  $96, R0
	SUBS $1, R7
	BNE  tile
	RET

// BEGIN_ROW sets the spare row to row n of the strip, less that of the product.
// V31 holds 1.
#define BEGIN_ROW(n, row) \
	CMP $n, R12; \
	BLE solved; \
	LOAD_SPARE(R2); \
	ON_ROW(FMLS, SPARE, row, 31)

// ELIMINATE takes the solved row k, times its coefficient at a, from the spare row.
#define ELIMINATE(k, row, a) FMOVD (8*k)(a), F30; ON_ROW(FMLS, SPARE, row, 30)

// END_ROW scales the spare row by the reciprocal of its diagonal entry, and puts
// the result both in the tile and in the strip.
#define END_ROW(n, row, a) \
	FMOVD (8*n)(a), F30; \
	FDIVD F30, F31, F30; \
	ON_ROW(FMUL, row, SPARE, 30); \
	ON_ROW(FMUL, SPARE, SPARE, 30); \
	STORE_SPARE(R2); \
	ADD   $96, R2

// substituteSIMD is substitute. Each pass solves for up to four more rows of the
// strip, of which R13 are known and R12 remain.
TEXT ·substituteSIMD(SB), NOSPLIT, $0-32
	MOVD  a+0(FP), R3
	MOVD  aStride+8(FP), R4
	MOVD  rows+16(FP), R12
	LSL   $3, R4
	MOVD  $0, R13

pass:
	MOVD  strip+24(FP), R2
	FIND_ROWS
	PRODUCT
	FMOVD $1.0, F31

	BEGIN_ROW(0, ROW0)
	END_ROW(0, ROW0, R8)

	BEGIN_ROW(1, ROW1)
	ELIMINATE(0, ROW0, R9)
	END_ROW(1, ROW1, R9)

	BEGIN_ROW(2, ROW2)
	ELIMINATE(0, ROW0, R10)
	ELIMINATE(1, ROW1, R10)
	END_ROW(2, ROW2, R10)

	BEGIN_ROW(3, ROW3)
	ELIMINATE(0, ROW0, R11)
	ELIMINATE(1, ROW1, R11)
	ELIMINATE(2, ROW2, R11)
	END_ROW(3, ROW3, R11)

	ADD  R4<<2, R3
	ADD  $4, R13
	SUBS $4, R12
	BNE  pass

solved:
	RET
