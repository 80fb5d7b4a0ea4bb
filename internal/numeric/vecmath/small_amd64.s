//go:build !noasm

#include "textflag.h"
#include "loops_amd64.h"

// ROWS runs BODY once for each row, with its weight in Y8 and its start at R13.
#define ROWS(label, BODY) \
	MOVQ         SI, R13; \
	XORQ         R12, R12; \
label: \
	VBROADCASTSD (DX)(R12*8), Y8; \
	BODY; \
	LEAQ         (R13)(R9*8), R13; \
	INCQ         R12; \
	CMPQ         R12, R8; \
	JLT          label

#define COMBINE_PART(at, sum, t) VFMADD231PD at(R13)(AX*8), Y8, sum
#define STORE_PART(at, sum, t)   VMOVUPD sum, at(DI)(AX*8)
#define COMBINE_WIDE             CLEAR_SUMS; ROWS(wideRow, QUARTERS(COMBINE_PART)); QUARTERS(STORE_PART)
#define COMBINE_MASKED           LOAD_TAIL(R13, Y4); VFMADD231PD Y4, Y8, Y0

TEXT ·combineRowsSIMD(SB), NOSPLIT, $0-64
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ m+24(FP), SI
	MOVQ stride+32(FP), R9
	MOVQ x_base+40(FP), DX
	MOVQ x_len+48(FP), R8
	SIXTEENS(COMBINE_WIDE)

four:
	LEAQ   -4(CX), BX
	VXORPD Y0, Y0, Y0
	CMPQ   AX, BX
	JGT    tail
	ROWS(narrowRow, COMBINE_PART(0, Y0, Y4))
	STORE(Y0, DI)
	ADDQ   $4, AX
	JMP    four

tail:
	CMPQ AX, CX
	JEQ  done
	MASK
	ROWS(tailRow, COMBINE_MASKED)
	STORE_TAIL(Y0, DI)

done:
	VZEROUPPER
	RET

#define OUTER_PART(at, sum, t) VMOVUPD at(DI)(AX*8), t; VFNMADD231PD at(SI)(AX*8), Y8, t; VMOVUPD t, at(DI)(AX*8)
#define OUTER_STEP(GET, PUT)   GET(DI, Y0); GET(SI, Y1); VFNMADD231PD Y1, Y8, Y0; PUT(Y0, DI)

TEXT ·subtractOuterSIMD(SB), NOSPLIT, $0-64
	MOVQ m+0(FP), DI
	MOVQ stride+8(FP), R9
	MOVQ x_base+16(FP), DX
	MOVQ x_len+24(FP), R8
	MOVQ y_base+40(FP), SI
	MOVQ y_len+48(FP), CX

row:
	VBROADCASTSD (DX), Y8
	SIXTEENS(QUARTERS(OUTER_PART))
	FOURS(OUTER_STEP)
	LEAQ         (DI)(R9*8), DI
	ADDQ         $8, DX
	DECQ         R8
	JNZ          row
	VZEROUPPER
	RET

#define BOTH_STEP(GET, PUT) \
	GET(SI, Y0); \
	GET(DX, Y1); \
	GET(DI, Y2); \
	VMULPD Y8, Y0, Y0; \
	VMULPD Y9, Y1, Y1; \
	VADDPD Y1, Y0, Y0; \
	VSUBPD Y0, Y2, Y2; \
	PUT(Y2, DI)

TEXT ·subtractBothOutersSIMD(SB), NOSPLIT, $0-56
	MOVQ m+0(FP), DI
	MOVQ x_base+8(FP), DX
	MOVQ x_len+16(FP), CX
	MOVQ y_base+32(FP), SI
	XORQ R8, R8

row:
	VBROADCASTSD (DX)(R8*8), Y8
	VBROADCASTSD (SI)(R8*8), Y9
	XORQ         AX, AX
	FOURS(BOTH_STEP)
	LEAQ         (DI)(CX*8), DI
	INCQ         R8
	CMPQ         R8, CX
	JLT          row
	VZEROUPPER
	RET
