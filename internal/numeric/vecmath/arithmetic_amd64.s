//go:build !noasm

#include "textflag.h"
#include "loops_amd64.h"

#define ADD_STEP(GET, PUT) GET(SI, Y0); GET(DX, Y1); VADDPD Y1, Y0, Y0; PUT(Y0, DI)

TEXT ·addSIMD(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	EACH(ADD_STEP)

#define MUL_STEP(GET, PUT) GET(SI, Y0); GET(DX, Y1); VMULPD Y1, Y0, Y0; PUT(Y0, DI)

TEXT ·mulSIMD(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	EACH(MUL_STEP)

#define DIV_STEP(GET, PUT) GET(SI, Y0); GET(DX, Y1); VDIVPD Y1, Y0, Y0; PUT(Y0, DI)

TEXT ·divSIMD(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	EACH(DIV_STEP)

#define SCALE_STEP(GET, PUT) GET(SI, Y0); VMULPD Y8, Y0, Y0; PUT(Y0, DI)

TEXT ·scaleSIMD(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSD c+48(FP), Y8
	EACH(SCALE_STEP)

#define QUADRATIC_STEP(GET, PUT) \
	GET(SI, Y0); \
	VMOVAPD     Y10, Y1; \
	VFMADD213PD Y9, Y0, Y1; \
	VFMADD213PD Y8, Y0, Y1; \
	PUT(Y1, DI)

TEXT ·quadraticSIMD(SB), NOSPLIT, $0-72
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSD c0+48(FP), Y8
	VBROADCASTSD c1+56(FP), Y9
	VBROADCASTSD c2+64(FP), Y10
	EACH(QUADRATIC_STEP)

// Given a NaN, VMAXPD and VMINPD return their first operand.
#define CLAMP_STEP(GET, PUT) GET(SI, Y0); VMAXPD Y0, Y8, Y0; VMINPD Y0, Y9, Y0; PUT(Y0, DI)

TEXT ·clampSIMD(SB), NOSPLIT, $0-64
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSD low+48(FP), Y8
	VBROADCASTSD high+56(FP), Y9
	EACH(CLAMP_STEP)

#define FILL_STEP(GET, PUT) PUT(Y8, DI)

TEXT ·fillSIMD(SB), NOSPLIT, $0-32
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	VBROADCASTSD c+24(FP), Y8
	EACH(FILL_STEP)

#define AXPY_STEP(GET, PUT) GET(DI, Y0); GET(SI, Y1); VFMADD231PD Y8, Y1, Y0; PUT(Y0, DI)

TEXT ·axpySIMD(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSD c+48(FP), Y8
	EACH(AXPY_STEP)

#define MUL_ADD_STEP(GET, PUT) GET(DI, Y0); GET(SI, Y1); GET(DX, Y2); VFMADD231PD Y2, Y1, Y0; PUT(Y0, DI)

TEXT ·mulAddSIMD(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), DX
	EACH(MUL_ADD_STEP)

#define SUM_PART(at, sum, t) VADDPD at(SI)(AX*8), sum, sum
#define SUM_STEP(GET, PUT)   GET(SI, Y4); VADDPD Y4, Y0, Y0

TEXT ·sumSIMD(SB), NOSPLIT, $0-32
	MOVQ  x_base+0(FP), SI
	MOVQ  x_len+8(FP), CX
	CLEAR_SUMS
	SIXTEENS(QUARTERS(SUM_PART))
	FOURS(SUM_STEP)
	TOTAL
	MOVSD X0, ret+24(FP)
	RET

#define DOT_PART(at, sum, t) VMOVUPD at(SI)(AX*8), t; VFMADD231PD at(DX)(AX*8), t, sum
#define DOT_STEP(GET, PUT)   GET(SI, Y4); GET(DX, Y5); VFMADD231PD Y5, Y4, Y0

TEXT ·dotSIMD(SB), NOSPLIT, $0-56
	MOVQ  a_base+0(FP), SI
	MOVQ  a_len+8(FP), CX
	MOVQ  b_base+24(FP), DX
	CLEAR_SUMS
	SIXTEENS(QUARTERS(DOT_PART))
	FOURS(DOT_STEP)
	TOTAL
	MOVSD X0, ret+48(FP)
	RET
