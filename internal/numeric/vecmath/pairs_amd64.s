//go:build !noasm

#include "textflag.h"
#include "loops_amd64.h"

#define SUBTRACT_STEP(GET, PUT) GET(SI, Y0); VSUBPD Y0, Y8, Y0; PUT(Y0, DI)

TEXT ·subtractFromSIMD(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         y_base+24(FP), SI
	VBROADCASTSD x+48(FP), Y8
	EACH(SUBTRACT_STEP)

// COLUMNS runs BODY once for each column, with the coordinate of x in Y8, the
// scale in Y9, and the column of y at R13.
#define COLUMNS(label, BODY) \
	MOVQ         DX, R12; \
	MOVQ         SI, R13; \
	XORQ         R14, R14; \
label: \
	VBROADCASTSD (R12), Y8; \
	VBROADCASTSD (R10)(R14*8), Y9; \
	BODY; \
	LEAQ         (R12)(R8*8), R12; \
	LEAQ         (R13)(R9*8), R13; \
	INCQ         R14; \
	CMPQ         R14, R11; \
	JLT          label

#define ADD_SQUARE(y, sum, t)     VSUBPD y, Y8, t; VMULPD Y9, t, t; VFMADD231PD t, t, sum
#define DISTANCE_PART(at, sum, t) ADD_SQUARE(at(R13)(AX*8), sum, t)
#define STORE_PART(at, sum, t)    VMOVUPD sum, at(DI)(AX*8)
#define DISTANCE_WIDE             CLEAR_SUMS; COLUMNS(wideColumn, QUARTERS(DISTANCE_PART)); QUARTERS(STORE_PART)
#define DISTANCE_MASKED           LOAD_TAIL(R13, Y4); ADD_SQUARE(Y4, Y0, Y4)

// distancesSIMD fills one row: the distances from the point x to each of y.
TEXT ·distancesSIMD(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ x+24(FP), DX
	MOVQ xStride+32(FP), R8
	MOVQ y+40(FP), SI
	MOVQ yStride+48(FP), R9
	MOVQ scale_base+56(FP), R10
	MOVQ scale_len+64(FP), R11
	SIXTEENS(DISTANCE_WIDE)
	JMP  more

four:
	MASK
	VXORPD Y0, Y0, Y0
	COLUMNS(narrowColumn, DISTANCE_MASKED)
	STORE_TAIL(Y0, DI)
	ADDQ   $4, AX

more:
	CMPQ AX, CX
	JLT  four
	VZEROUPPER
	RET

#define ADD_WEIGHTED(y, w, sum, t) VSUBPD y, Y8, t; VMULPD Y9, t, t; VMULPD w, t, Y10; VFMADD231PD Y10, t, sum
#define WEIGHTED_PART(at, sum, t)  ADD_WEIGHTED(at(SI)(AX*8), at(DI)(AX*8), sum, t)

// Spare lanes take x for y, since x·scale might overflow where no difference does.
#define WEIGHTED_STEP(GET, PUT) GET(SI, Y4); GET(DI, Y5); VBLENDVPD Y15, Y4, Y8, Y4; ADD_WEIGHTED(Y4, Y5, Y0, Y4)

TEXT ·weightedSquaresSIMD(SB), NOSPLIT, $0-88
	MOVQ         w_base+0(FP), DI
	MOVQ         x_base+24(FP), DX
	MOVQ         x_len+32(FP), R8
	MOVQ         y_base+48(FP), SI
	MOVQ         y_len+56(FP), CX
	VBROADCASTSD scale+72(FP), Y9
	CLEAR_SUMS

row:
	VBROADCASTSD (DX), Y8
	VPCMPEQQ     Y15, Y15, Y15
	SIXTEENS(QUARTERS(WEIGHTED_PART))
	FOURS(WEIGHTED_STEP)
	LEAQ         (DI)(CX*8), DI
	ADDQ         $8, DX
	DECQ         R8
	JNZ          row
	TOTAL
	MOVSD        X0, ret+80(FP)
	RET

// The absolute distances keep their limit in Y11, and in Y12 the mask that clears a sign.
#define ABSOLUTE_CONSTANTS(limit)   VBROADCASTSD limit, Y11; VPCMPEQQ Y12, Y12, Y12; VPSRLQ $1, Y12, Y12
#define LIMITED(y, t)               VSUBPD y, Y8, t; VANDPD Y12, t, t; VMINPD Y11, t, t
#define ADD_ABSOLUTE(y, sum, t)     LIMITED(y, t); VFMADD231PD Y9, t, sum
#define ABSOLUTE_PART(at, sum, t)   ADD_ABSOLUTE(at(R13)(AX*8), sum, t)
#define ABSOLUTE_WIDE               CLEAR_SUMS; COLUMNS(wideColumn, QUARTERS(ABSOLUTE_PART)); QUARTERS(STORE_PART)
#define ABSOLUTE_MASKED             LOAD_TAIL(R13, Y4); ADD_ABSOLUTE(Y4, Y0, Y4)

TEXT ·absolutesSIMD(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ x+24(FP), DX
	MOVQ xStride+32(FP), R8
	MOVQ y+40(FP), SI
	MOVQ yStride+48(FP), R9
	MOVQ scale_base+56(FP), R10
	MOVQ scale_len+64(FP), R11
	ABSOLUTE_CONSTANTS(limit+80(FP))
	SIXTEENS(ABSOLUTE_WIDE)
	JMP  more

four:
	MASK
	VXORPD Y0, Y0, Y0
	COLUMNS(narrowColumn, ABSOLUTE_MASKED)
	STORE_TAIL(Y0, DI)
	ADDQ   $4, AX

more:
	CMPQ AX, CX
	JLT  four
	VZEROUPPER
	RET

#define ADD_LIMITED(y, w, sum, t)  LIMITED(y, t); VMULPD Y9, t, t; VFMADD231PD w, t, sum
#define LIMITED_PART(at, sum, t)   ADD_LIMITED(at(SI)(AX*8), at(DI)(AX*8), sum, t)
#define LIMITED_STEP(GET, PUT)     GET(SI, Y4); GET(DI, Y5); VBLENDVPD Y15, Y4, Y8, Y4; ADD_LIMITED(Y4, Y5, Y0, Y4)

TEXT ·weightedAbsolutesSIMD(SB), NOSPLIT, $0-96
	MOVQ         w_base+0(FP), DI
	MOVQ         x_base+24(FP), DX
	MOVQ         x_len+32(FP), R8
	MOVQ         y_base+48(FP), SI
	MOVQ         y_len+56(FP), CX
	VBROADCASTSD scale+72(FP), Y9
	ABSOLUTE_CONSTANTS(limit+80(FP))
	CLEAR_SUMS

row:
	VBROADCASTSD (DX), Y8
	VPCMPEQQ     Y15, Y15, Y15
	SIXTEENS(QUARTERS(LIMITED_PART))
	FOURS(LIMITED_STEP)
	LEAQ         (DI)(CX*8), DI
	ADDQ         $8, DX
	DECQ         R8
	JNZ          row
	TOTAL
	MOVSD        X0, ret+88(FP)
	RET
