// The loops shared by the assembly files. They keep the length in CX, the index
// in AX and the tail's mask in Y15, and overwrite BX.
//
// A loop's body is a macro STEP(GET, PUT) that handles four elements, reading
// them with GET(pointer, register) and writing them with PUT(register, pointer).
// The last one to three elements go through the same STEP with masked moves, so
// they get the same arithmetic; the lanes beyond the end read as 0.

#define LOAD(p, y)       VMOVUPD (p)(AX*8), y
#define STORE(y, p)      VMOVUPD y, (p)(AX*8)
#define LOAD_TAIL(p, y)  VMASKMOVPD (p)(AX*8), Y15, y
#define STORE_TAIL(y, p) VMASKMOVPD y, Y15, (p)(AX*8)

// MASK selects in Y15 the lanes that lie before the end.
#define MASK \
	MOVQ         CX, BX; \
	SUBQ         AX, BX; \
	VMOVQ        BX, X15; \
	VPBROADCASTQ X15, Y15; \
	VPCMPGTQ     ·laneIndex(SB), Y15, Y15

// FOURS runs STEP from element AX to the end.
#define FOURS(STEP) \
	LEAQ    -4(CX), BX; \
	CMPQ    AX, BX; \
	JGT     tail; \
	PCALIGN $32; \
four: \
	STEP(LOAD, STORE); \
	ADDQ    $4, AX; \
	CMPQ    AX, BX; \
	JLE     four; \
tail: \
	CMPQ    AX, CX; \
	JEQ     done; \
	MASK; \
	STEP(LOAD_TAIL, STORE_TAIL); \
done:

// EACH runs STEP over all the elements, and returns.
#define EACH(STEP) \
	XORQ AX, AX; \
	FOURS(STEP); \
	VZEROUPPER; \
	RET

// SIXTEENS runs WIDE, which handles sixteen elements, from the start for as
// long as it fits. Its four independent chains hide the latency of a sum.
#define SIXTEENS(WIDE) \
	XORQ    AX, AX; \
	LEAQ    -16(CX), BX; \
	CMPQ    AX, BX; \
	JGT     narrow; \
	PCALIGN $32; \
sixteen: \
	WIDE; \
	ADDQ    $16, AX; \
	CMPQ    AX, BX; \
	JLE     sixteen; \
narrow:

// QUARTERS runs PART(byte offset, sum, scratch) on each four of the sixteen.
#define QUARTERS(PART) PART(0, Y0, Y4); PART(32, Y1, Y5); PART(64, Y2, Y6); PART(96, Y3, Y7)

#define CLEAR_SUMS VXORPD Y0, Y0, Y0; VXORPD Y1, Y1, Y1; VXORPD Y2, Y2, Y2; VXORPD Y3, Y3, Y3

// TOTAL adds all the lanes of Y0 to Y3 into X0.
#define TOTAL \
	VADDPD       Y1, Y0, Y0; \
	VADDPD       Y3, Y2, Y2; \
	VADDPD       Y2, Y0, Y0; \
	VEXTRACTF128 $1, Y0, X1; \
	VADDPD       X1, X0, X0; \
	VUNPCKHPD    X0, X0, X1; \
	VADDSD       X1, X0, X0; \
	VZEROUPPER
