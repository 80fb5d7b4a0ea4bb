//go:build !noasm

#include "textflag.h"
#include "modes_amd64.h"

// Both micro-kernels hold a 4×12 tile in Y0 to Y11, three registers a row.
//
//	R8 to R11  the four rows of A     SI   the current row of the strip
//	R12        how many rows are real R13  the depth
//	AX         the column of A        BX   scratch

// FIND_ROWS points R9 to R11 at the rows after R8, which are DX bytes apart.
// A missing row repeats the first, and its results are never stored.
#define FIND_ROW(n, previous, row) LEAQ (previous)(DX*1), row; CMPQ R12, $n; CMOVQLE R8, row
#define FIND_ROWS                  FIND_ROW(1, R8, R9); FIND_ROW(2, R9, R10); FIND_ROW(3, R10, R11)

#define CLEAR(y0, y1, y2) VXORPD y0, y0, y0; VXORPD y1, y1, y1; VXORPD y2, y2, y2

#define ACCUMULATE(k, row, y0, y1, y2) \
	VBROADCASTSD (8*k)(row)(AX*8), Y15; \
	VFMADD231PD  Y12, Y15, y0; \
	VFMADD231PD  Y13, Y15, y1; \
	VFMADD231PD  Y14, Y15, y2

// OUTER_PRODUCT adds column AX+k of A times the matching row of the strip.
#define OUTER_PRODUCT(k) \
	VMOVUPD (96*k)(SI), Y12; \
	VMOVUPD (96*k+32)(SI), Y13; \
	VMOVUPD (96*k+64)(SI), Y14; \
	ACCUMULATE(k, R8, Y0, Y1, Y2); \
	ACCUMULATE(k, R9, Y3, Y4, Y5); \
	ACCUMULATE(k, R10, Y6, Y7, Y8); \
	ACCUMULATE(k, R11, Y9, Y10, Y11)

// PRODUCT sets the tile to A times the strip, and leaves AX and SI just past them.
#define PRODUCT \
	CLEAR(Y0, Y1, Y2); CLEAR(Y3, Y4, Y5); CLEAR(Y6, Y7, Y8); CLEAR(Y9, Y10, Y11); \
	XORQ    AX, AX; \
	MOVQ    R13, BX; \
	ANDQ    $-4, BX; \
	JZ      rest; \
	PCALIGN $32; \
four: \
	OUTER_PRODUCT(0); OUTER_PRODUCT(1); OUTER_PRODUCT(2); OUTER_PRODUCT(3); \
	ADDQ    $384, SI; \
	ADDQ    $4, AX; \
	CMPQ    AX, BX; \
	JLT     four; \
	JMP     rest; \
one: \
	OUTER_PRODUCT(0); \
	ADDQ    $96, SI; \
	INCQ    AX; \
rest: \
	CMPQ    AX, R13; \
	JLT     one

// FETCH asks for the twelve numbers at BX, and moves BX on by stride.
#define FETCH(stride) PREFETCHT0 (BX); PREFETCHT0 48(BX); PREFETCHT0 88(BX); ADDQ stride, BX

// FETCH_LATER asks for sixteen numbers of a row of A that a later call will read.
#define FETCH_LATER PREFETCHT1 (BX); PREFETCHT1 64(BX); ADDQ DX, BX

// ADD_TO_C adds alpha (Y15) times row n of the tile to the row of C at BX.
#define ADD_TO_C(n, y0, y1, y2) \
	CMPQ        R12, $n; \
	JLE         stored; \
	VFMADD213PD (BX), Y15, y0; \
	VFMADD213PD 32(BX), Y15, y1; \
	VFMADD213PD 64(BX), Y15, y2; \
	VMOVUPD     y0, (BX); \
	VMOVUPD     y1, 32(BX); \
	VMOVUPD     y2, 64(BX); \
	ADDQ        CX, BX

// multiplySIMD is multiplyTiles. While it works on a tile, that tile of C and a
// piece of the next four rows of A are on their way from memory.
TEXT ·multiplySIMD(SB), NOSPLIT, $16-80
	FLUSH_SUBNORMALS
	MOVQ c+0(FP), DI
	MOVQ cStride+8(FP), CX
	MOVQ a+16(FP), R8
	MOVQ aStride+24(FP), DX
	MOVQ rows+32(FP), R12
	MOVQ depth+40(FP), R13
	MOVQ b+48(FP), SI
	MOVQ strips+64(FP), R14
	SHLQ $3, CX
	SHLQ $3, DX
	FIND_ROWS
	LEAQ (R8)(DX*4), BX
	MOVQ BX, 8(SP)

tile:
	MOVQ DI, BX
	FETCH(CX); FETCH(CX); FETCH(CX); FETCH(CX)
	MOVQ 8(SP), BX
	FETCH_LATER; FETCH_LATER; FETCH_LATER; FETCH_LATER
	ADDQ $128, 8(SP)
	MOVQ SI, R15
	PRODUCT
	VBROADCASTSD alpha+72(FP), Y15
	MOVQ DI, BX
	ADD_TO_C(0, Y0, Y1, Y2)
	ADD_TO_C(1, Y3, Y4, Y5)
	ADD_TO_C(2, Y6, Y7, Y8)
	ADD_TO_C(3, Y9, Y10, Y11)

stored:
	MOVQ stripStride+56(FP), BX
	LEAQ (R15)(BX*8), SI
	ADDQ $96, DI
	DECQ R14
	JNZ  tile
	RESTORE_MODES
	VZEROUPPER
	RET

// BEGIN_ROW sets row n of the tile to that of the strip, less the product.
#define BEGIN_ROW(n, y0, y1, y2) \
	CMPQ    R12, $n; \
	JLE     solved; \
	VMOVUPD (96*n)(SI), Y12; \
	VMOVUPD (96*n+32)(SI), Y13; \
	VMOVUPD (96*n+64)(SI), Y14; \
	VSUBPD  y0, Y12, y0; \
	VSUBPD  y1, Y13, y1; \
	VSUBPD  y2, Y14, y2

// ELIMINATE takes the solved row k (x0 to x2), times its coefficient, from a row.
#define ELIMINATE(k, row, x0, x1, x2, y0, y1, y2) \
	VBROADCASTSD (8*k)(row)(AX*8), Y15; \
	VFNMADD231PD x0, Y15, y0; \
	VFNMADD231PD x1, Y15, y1; \
	VFNMADD231PD x2, Y15, y2

// END_ROW scales row n by the reciprocal of its diagonal entry, and stores it.
#define END_ROW(n, y0, y1, y2) \
	VBROADCASTSD (8*n+8)(SP), Y15; \
	VMULPD       Y15, y0, y0; \
	VMULPD       Y15, y1, y1; \
	VMULPD       Y15, y2, y2; \
	VMOVUPD      y0, (96*n)(SI); \
	VMOVUPD      y1, (96*n+32)(SI); \
	VMOVUPD      y2, (96*n+64)(SI)

// RECIPROCAL keeps 1/diagonal of row n on the stack, well before it is needed.
#define RECIPROCAL(n, row) CMPQ R12, $n; JLE ready; VDIVSD (8*n)(row)(R13*8), X0, X1; VMOVSD X1, (8*n+8)(SP)

// substituteSIMD is substitute. Each pass solves for up to four more rows of the
// strip, of which R13 are known and R12 remain.
TEXT ·substituteSIMD(SB), NOSPLIT, $40-32
	FLUSH_SUBNORMALS
	MOVQ  a+0(FP), R8
	MOVQ  aStride+8(FP), DX
	MOVQ  rows+16(FP), R12
	SHLQ  $3, DX
	XORQ  R13, R13

pass:
	MOVQ  strip+24(FP), SI
	FIND_ROWS
	MOVQ  $0x3ff0000000000000, AX // 1.0
	VMOVQ AX, X0
	RECIPROCAL(0, R8); RECIPROCAL(1, R9); RECIPROCAL(2, R10); RECIPROCAL(3, R11)

ready:
	PRODUCT

	BEGIN_ROW(0, Y0, Y1, Y2)
	END_ROW(0, Y0, Y1, Y2)

	BEGIN_ROW(1, Y3, Y4, Y5)
	ELIMINATE(0, R9, Y0, Y1, Y2, Y3, Y4, Y5)
	END_ROW(1, Y3, Y4, Y5)

	BEGIN_ROW(2, Y6, Y7, Y8)
	ELIMINATE(0, R10, Y0, Y1, Y2, Y6, Y7, Y8)
	ELIMINATE(1, R10, Y3, Y4, Y5, Y6, Y7, Y8)
	END_ROW(2, Y6, Y7, Y8)

	BEGIN_ROW(3, Y9, Y10, Y11)
	ELIMINATE(0, R11, Y0, Y1, Y2, Y9, Y10, Y11)
	ELIMINATE(1, R11, Y3, Y4, Y5, Y9, Y10, Y11)
	ELIMINATE(2, R11, Y6, Y7, Y8, Y9, Y10, Y11)
	END_ROW(3, Y9, Y10, Y11)

	LEAQ (R8)(DX*4), R8
	ADDQ $4, R13
	SUBQ $4, R12
	JNZ  pass

solved:
	RESTORE_MODES
	VZEROUPPER
	RET
