//go:build !noasm

#include "textflag.h"

// A Number is 64 bytes, or four registers. In both routines R0 walks along row i
// of the factor and R2 along x, which starts at R1; R4 counts the entries before i.

// Go's assembler lacks FMUL, so the arithmetic is given by its encodings. The operands
// are the numbers of the first of four registers, the destination first.
#define ENCODE(opcode, d, n, m) WORD $(opcode | (m)<<16 | (n)<<5 | (d))
#define ON_FOUR(opcode, d, n, m) \
	ENCODE(opcode, d, n, m); ENCODE(opcode, d+1, n+1, m+1); ENCODE(opcode, d+2, n+2, m+2); ENCODE(opcode, d+3, n+3, m+3)
#define FMUL(d, n, m) ON_FOUR(0x6e60dc00, d, n, m) // d = n·m
#define FMLA(d, n, m) ON_FOUR(0x4e60cc00, d, n, m) // d += n·m
#define FMLS(d, n, m) ON_FOUR(0x4ee0cc00, d, n, m) // d −= n·m

// The Numbers in use, by their first register and as lists to load and store.
#define X_I     0
#define X_J     4
#define ENTRY   8
#define SQUARES 12

#define X_I_LIST     [V0.D2, V1.D2, V2.D2, V3.D2]
#define X_J_LIST     [V4.D2, V5.D2, V6.D2, V7.D2]
#define ENTRY_LIST   [V8.D2, V9.D2, V10.D2, V11.D2]
#define SQUARES_LIST [V12.D2, V13.D2, V14.D2, V15.D2]

TEXT ·forwardSIMD(SB), NOSPLIT, $0-56
	MOVD  l_base+0(FP), R0
	MOVD  x_base+24(FP), R1
	MOVD  x_len+32(FP), R5
	MOVD  $0, R3 // i
	VMOVI $0, V12.B16
	VMOVI $0, V13.B16
	VMOVI $0, V14.B16
	VMOVI $0, V15.B16

row:
	ADD  R3<<6, R1, R2
	VLD1 (R2), X_I_LIST
	MOVD R1, R2
	MOVD R3, R4
	CBZ  R4, diagonal

entry:
	VLD1.P 64(R0), ENTRY_LIST
	VLD1.P 64(R2), X_J_LIST
	FMLS(X_I, ENTRY, X_J)
	SUBS   $1, R4
	BNE    entry

diagonal:
	VLD1.P 64(R0), ENTRY_LIST
	FMUL(X_I, X_I, ENTRY)
	VST1   X_I_LIST, (R2)
	FMLA(SQUARES, X_I, X_I)
	ADD    $1, R3
	CMP    R5, R3
	BLT    row

	MOVD squares+48(FP), R2
	VST1 SQUARES_LIST, (R2)
	RET

TEXT ·backwardSIMD(SB), NOSPLIT, $0-48
	MOVD l_base+0(FP), R5
	MOVD l_len+8(FP), R6
	ADD  R6<<6, R5 // the end of row i
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R3

row:
	SUB  $1, R3 // i
	SUB  $64, R5
	VLD1 (R5), ENTRY_LIST
	ADD  R3<<6, R1, R2
	VLD1 (R2), X_I_LIST
	FMUL(X_I, X_I, ENTRY)
	VST1 X_I_LIST, (R2)
	CBZ  R3, done
	SUB  R3<<6, R5
	MOVD R5, R0
	MOVD R1, R2
	MOVD R3, R4

entry:
	VLD1.P 64(R0), ENTRY_LIST
	VLD1   (R2), X_J_LIST
	FMLS(X_J, ENTRY, X_I)
	VST1.P X_J_LIST, 64(R2)
	SUBS   $1, R4
	BNE    entry
	JMP    row

done:
	RET
