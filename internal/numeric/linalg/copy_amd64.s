//go:build !noasm

#include "textflag.h"

// HALVES loads a pair of numbers from each of two rows into the halves of y.
#define HALVES(low, high, x, y) VMOVUPD low, x; VINSERTF128 $1, high, y, y

// transposeSIMD transposes in blocks of 4×4; rows and cols are multiples of 4.
TEXT ·transposeSIMD(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), R12
	MOVQ dstStride+8(FP), R8
	MOVQ src+16(FP), R13
	MOVQ srcStride+24(FP), R9
	MOVQ rows+32(FP), DX
	SHLQ $3, R8
	SHLQ $3, R9
	LEAQ (R8)(R8*2), R10
	LEAQ (R9)(R9*2), R11

band:
	MOVQ R12, DI
	MOVQ R13, SI
	MOVQ cols+40(FP), CX

block:
	HALVES((SI), (SI)(R9*2), X0, Y0)
	HALVES((SI)(R9*1), (SI)(R11*1), X1, Y1)
	HALVES(16(SI), 16(SI)(R9*2), X2, Y2)
	HALVES(16(SI)(R9*1), 16(SI)(R11*1), X3, Y3)
	VUNPCKLPD Y1, Y0, Y4
	VUNPCKHPD Y1, Y0, Y5
	VUNPCKLPD Y3, Y2, Y6
	VUNPCKHPD Y3, Y2, Y7
	VMOVUPD   Y4, (DI)
	VMOVUPD   Y5, (DI)(R8*1)
	VMOVUPD   Y6, (DI)(R8*2)
	VMOVUPD   Y7, (DI)(R10*1)
	ADDQ      $32, SI
	LEAQ      (DI)(R8*4), DI
	SUBQ      $4, CX
	JNZ       block

	ADDQ $32, R12
	LEAQ (R13)(R9*4), R13
	SUBQ $4, DX
	JNZ  band
	VZEROUPPER
	RET

// copyStripSIMD copies rows of twelve numbers.
TEXT ·copyStripSIMD(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ dstStride+8(FP), R8
	MOVQ src+16(FP), SI
	MOVQ srcStride+24(FP), R9
	MOVQ rows+32(FP), CX

row:
	VMOVUPD (SI), Y0
	VMOVUPD 32(SI), Y1
	VMOVUPD 64(SI), Y2
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	VMOVUPD Y2, 64(DI)
	LEAQ    (SI)(R9*8), SI
	LEAQ    (DI)(R8*8), DI
	DECQ    CX
	JNZ     row
	VZEROUPPER
	RET
