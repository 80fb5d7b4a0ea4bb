//go:build !noasm

#include "textflag.h"
#include "modes_amd64.h"

// The AVX-512 product holds four tiles, 8×24 entries, in Z0 to Z23, three registers
// a row. Each entry gets the same operations in the same order as under AVX2.
//
//	R8, R9   the current column in rows 0 and 4 of A    DX, R10  one and three strides of A
//	SI, R11  the current row of each of the two strips   BX       scratch

#define ROWS(DO) \
	DO((R8), Z0, Z1, Z2); \
	DO((R8)(DX*1), Z3, Z4, Z5); \
	DO((R8)(DX*2), Z6, Z7, Z8); \
	DO((R8)(R10*1), Z9, Z10, Z11); \
	DO((R9), Z12, Z13, Z14); \
	DO((R9)(DX*1), Z15, Z16, Z17); \
	DO((R9)(DX*2), Z18, Z19, Z20); \
	DO((R9)(R10*1), Z21, Z22, Z23)

#define CLEAR(a, z0, z1, z2) VPXORQ z0, z0, z0; VPXORQ z1, z1, z1; VPXORQ z2, z2, z2

#define ACCUMULATE(a, z0, z1, z2) \
	VBROADCASTSD a, Z27; \
	VFMADD231PD  Z24, Z27, z0; \
	VFMADD231PD  Z25, Z27, z1; \
	VFMADD231PD  Z26, Z27, z2

// ADD_TO_C adds alpha (Z27) times a row to the row of C at BX.
#define ADD_TO_C(a, z0, z1, z2) \
	VFMADD213PD (BX), Z27, z0; \
	VFMADD213PD 64(BX), Z27, z1; \
	VFMADD213PD 128(BX), Z27, z2; \
	VMOVUPD     z0, (BX); \
	VMOVUPD     z1, 64(BX); \
	VMOVUPD     z2, 128(BX); \
	ADDQ        CX, BX

// OUTER_PRODUCT adds a column of A times the matching row of the two strips.
#define OUTER_PRODUCT \
	VMOVUPD      (SI), Z24; \
	VMOVUPD      64(SI), Y25; \
	VINSERTF64X4 $1, (R11), Z25, Z25; \
	VMOVUPD      32(R11), Z26; \
	ROWS(ACCUMULATE); \
	ADDQ         $8, R8; \
	ADDQ         $8, R9; \
	ADDQ         $96, SI; \
	ADDQ         $96, R11

// multiplyAVX512 is multiplyTiles for eight rows and pairs of strips. During the
// first eight columns it asks for the rows of C, and for a piece of each of the
// next eight rows of A, which a later call will read.
TEXT ·multiplyAVX512(SB), NOSPLIT, $16-72
	FLUSH_SUBNORMALS
	MOVQ c+0(FP), DI
	MOVQ cStride+8(FP), CX
	MOVQ a+16(FP), R8
	MOVQ aStride+24(FP), DX
	MOVQ b+40(FP), R15
	MOVQ pairs+56(FP), R14
	SHLQ $3, CX
	SHLQ $3, DX
	LEAQ (DX)(DX*2), R10
	LEAQ (R8)(DX*8), BX
	MOVQ BX, 8(SP)

pair:
	MOVQ a+16(FP), R8
	LEAQ (R8)(DX*4), R9
	MOVQ R15, SI
	MOVQ stripStride+48(FP), BX
	LEAQ (SI)(BX*8), R11
	LEAQ (R11)(BX*8), R15
	ROWS(CLEAR)
	MOVQ DI, BX
	MOVQ 8(SP), R12
	ADDQ $320, 8(SP)
	MOVQ $8, AX

fetching:
	PREFETCHT0 (BX)
	PREFETCHT0 64(BX)
	PREFETCHT0 128(BX)
	PREFETCHT0 184(BX)
	ADDQ       CX, BX
	OUTER_PRODUCT
	OUTER_PRODUCT
	PREFETCHT1 (R12)
	PREFETCHT1 64(R12)
	PREFETCHT1 128(R12)
	PREFETCHT1 192(R12)
	PREFETCHT1 256(R12)
	ADDQ       DX, R12
	OUTER_PRODUCT
	OUTER_PRODUCT
	DECQ       AX
	JNZ        fetching

	MOVQ depth+32(FP), R13
	SUBQ $32, R13
	PCALIGN $32

column:
	OUTER_PRODUCT
	DECQ R13
	JNZ  column

	VBROADCASTSD alpha+64(FP), Z27
	MOVQ         DI, BX
	ROWS(ADD_TO_C)
	ADDQ         $192, DI
	DECQ         R14
	JNZ          pair
	RESTORE_MODES
	VZEROUPPER
	RET
