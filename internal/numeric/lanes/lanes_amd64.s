//go:build !noasm

#include "textflag.h"

// A Number is 64 bytes, or two registers. In both routines SI points to row i of
// the factor, DI to x, and BX and AX are the byte offsets of entries i and j.

// SUBTRACT takes row[j]·x[j], at the given distance beyond AX, off two sums.
#define SUBTRACT(at, low, high) \
	VMOVUPD      at(SI)(AX*1), Y4; \
	VMOVUPD      at+32(SI)(AX*1), Y5; \
	VFNMADD231PD at(DI)(AX*1), Y4, low; \
	VFNMADD231PD at+32(DI)(AX*1), Y5, high

TEXT ·forwardSIMD(SB), NOSPLIT, $0-56
	MOVQ   l_base+0(FP), SI
	MOVQ   x_base+24(FP), DI
	MOVQ   x_len+32(FP), CX
	SHLQ   $6, CX
	XORQ   BX, BX
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7

row:
	VMOVUPD (DI)(BX*1), Y0
	VMOVUPD 32(DI)(BX*1), Y1
	VXORPD  Y2, Y2, Y2
	VXORPD  Y3, Y3, Y3
	XORQ    AX, AX
	TESTQ   $64, BX
	JZ      more
	SUBTRACT(0, Y0, Y1)
	ADDQ    $64, AX
	JMP     more

	PCALIGN $32
pair:
	SUBTRACT(0, Y2, Y3)
	SUBTRACT(64, Y0, Y1)
	ADDQ $128, AX

more:
	CMPQ        AX, BX
	JLT         pair
	VADDPD      Y2, Y0, Y0
	VADDPD      Y3, Y1, Y1
	VMULPD      (SI)(BX*1), Y0, Y0
	VMULPD      32(SI)(BX*1), Y1, Y1
	VMOVUPD     Y0, (DI)(BX*1)
	VMOVUPD     Y1, 32(DI)(BX*1)
	VFMADD231PD Y0, Y0, Y6
	VFMADD231PD Y1, Y1, Y7
	ADDQ        $64, BX
	ADDQ        BX, SI
	CMPQ        BX, CX
	JLT         row

	MOVQ    squares+48(FP), DX
	VMOVUPD Y6, (DX)
	VMOVUPD Y7, 32(DX)
	VZEROUPPER
	RET

TEXT ·backwardSIMD(SB), NOSPLIT, $0-48
	MOVQ l_len+8(FP), SI
	SHLQ $6, SI
	ADDQ l_base+0(FP), SI
	MOVQ x_base+24(FP), DI
	MOVQ x_len+32(FP), BX
	SHLQ $6, BX

row:
	SUBQ    BX, SI
	SUBQ    $64, BX
	VMOVUPD (DI)(BX*1), Y0
	VMOVUPD 32(DI)(BX*1), Y1
	VMULPD  (SI)(BX*1), Y0, Y0
	VMULPD  32(SI)(BX*1), Y1, Y1
	VMOVUPD Y0, (DI)(BX*1)
	VMOVUPD Y1, 32(DI)(BX*1)
	MOVQ    BX, AX
	TESTQ   BX, BX
	JZ      done

entry:
	VMOVUPD      -64(DI)(AX*1), Y2
	VMOVUPD      -32(DI)(AX*1), Y3
	VFNMADD231PD -64(SI)(AX*1), Y0, Y2
	VFNMADD231PD -32(SI)(AX*1), Y1, Y3
	VMOVUPD      Y2, -64(DI)(AX*1)
	VMOVUPD      Y3, -32(DI)(AX*1)
	SUBQ         $64, AX
	JNZ          entry
	JMP          row

done:
	VZEROUPPER
	RET
