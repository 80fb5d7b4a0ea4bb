// Go's assembler lacks most of NEON's floating-point instructions, so they are
// given here by their encodings. Each works on two numbers at once. Operands are
// in the order of Arm's manual, the destination first; _ marks an unused one.

// An encoding needs a register's number: r1 is that of R1, and v20 that of V20.
#define r0  0
#define r1  1
#define r2  2
#define r3  3
#define r4  4
#define r5  5
#define v20 20
#define v21 21
#define v22 22
#define v23 23
#define v24 24
#define v25 25
#define v26 26
#define v27 27
#define v28 28

// V0 to V19 form five groups of four. ON_FOUR(OP, d, n, m) runs an instruction on
// each member of the groups that it names, which hides the instruction's latency;
// ON_ONE runs it on the first members. V20 and above stand for themselves, and
// hold what all the members share.
#define VA 0
#define VB 4
#define VC 8
#define VD 12
#define VE 16

#define MEMBER(v, i)         ((v) + (i)*(1-(v)/20))
#define ON_ONE(OP, d, n, m)  OP(0, d, n, m)
#define ON_FOUR(OP, d, n, m) OP(0, d, n, m); OP(1, d, n, m); OP(2, d, n, m); OP(3, d, n, m)

#define UNARY(opcode, i, d, n)     WORD $(opcode | MEMBER(n, i)<<5 | MEMBER(d, i))
#define BINARY(opcode, i, d, n, m) UNARY(opcode | MEMBER(m, i)<<16, i, d, n)

#define FADD(i, d, n, m)   BINARY(0x4e60d400, i, d, n, m) // d = n + m
#define FSUB(i, d, n, m)   BINARY(0x4ee0d400, i, d, n, m) // d = n − m
#define FABD(i, d, n, m)   BINARY(0x6ee0d400, i, d, n, m) // d = |n − m|
#define FMUL(i, d, n, m)   BINARY(0x6e60dc00, i, d, n, m) // d = n·m
#define FDIV(i, d, n, m)   BINARY(0x6e60fc00, i, d, n, m) // d = n/m
#define FMLA(i, d, n, m)   BINARY(0x4e60cc00, i, d, n, m) // d += n·m, fused
#define FMLS(i, d, n, m)   BINARY(0x4ee0cc00, i, d, n, m) // d −= n·m, fused
#define FMAX(i, d, n, m)   BINARY(0x4e60f400, i, d, n, m) // NaN if either is
#define FMIN(i, d, n, m)   BINARY(0x4ee0f400, i, d, n, m) // NaN if either is
#define FCMEQ(i, d, n, m)  BINARY(0x4e60e400, i, d, n, m) // all ones where n = m
#define FSQRT(i, d, n, _)  UNARY(0x6ee1f800, i, d, n)
#define FRINTN(i, d, n, _) UNARY(0x4e618800, i, d, n)     // the nearest integer
#define SCVTF(i, d, n, _)  UNARY(0x4e61d800, i, d, n)     // from int64

// On the bits, as 64-bit integers.
#define COPY(i, d, n, _)    BINARY(0x4ea01c00, i, d, n, n)           // MOV
#define ZERO(i, d, _n, _m)  UNARY(0x6f00e400, 0, MEMBER(d, i), 0)    // MOVI d, #0
#define ISUB(i, d, n, m)    BINARY(0x6ee08400, i, d, n, m)           // SUB
#define XOR(i, d, n, m)     BINARY(0x6e201c00, i, d, n, m)           // EOR
#define BIT(i, d, n, mask)  BINARY(0x6ea01c00, i, d, n, mask)        // d = n where mask is set
#define CMLT(i, d, n, _)    UNARY(0x4ee0a800, i, d, n)               // all ones where n < 0
#define SHL(i, d, n, bits)  UNARY(0x4f405400 | (bits)<<16, i, d, n)
#define USHR(i, d, n, bits) UNARY(0x6f400400 | (64-bits)<<16, i, d, n)

// TERM reads entry k of the table of lanes at p (LDR).
#define TERM(i, d, p, k) WORD $(0x3dc00000 | (2*k)<<10 | (p)<<5 | MEMBER(d, i))

// These move eight, two or one number between a group and the memory at p, and
// advance p (LD1 and ST1). LOAD1 leaves 0 in the second lane.
#define MOVE(opcode, v, p) WORD $(opcode | (p)<<5 | (v))
#define LOAD8(v, p)        MOVE(0x4cdf2c00, v, p)
#define LOAD2(v, p)        MOVE(0x4cdf7c00, v, p)
#define LOAD1(v, p)        MOVE(0x0cdf7c00, v, p)
#define STORE8(v, p)       MOVE(0x4c9f2c00, v, p)
#define STORE2(v, p)       MOVE(0x4c9f7c00, v, p)
#define STORE1(v, p)       MOVE(0x0c9f7c00, v, p)
