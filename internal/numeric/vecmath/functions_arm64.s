//go:build !noasm

#include "textflag.h"
#include "loops_arm64.h"

// HORNER is one step of Horner's rule: next = series[k] + x·sum. A multiply-add
// overwrites its addend, so two groups take turns to hold the sum.
#define HORNER(ON, series, k, x, sum, next) ON(TERM, next, series, k); ON(FMLA, next, x, sum)

// HORNER2 takes the terms k and k−1, and leaves the sum where it was.
#define HORNER2(ON, series, k, x, sum, spare) HORNER(ON, series, k, x, sum, spare); HORNER(ON, series, (k-1), x, spare, sum)

// With t = k·ln 2 + r, exp(t) = 2^k·exp(r).
#define EXP_STEP(ON, GET, PUT) \
	GET(VA, r1); \
	ON(FMUL, VA, VA, v20); \
	ON(FMAX, VA, VA, v21); \
	ON(FMIN, VA, VA, v22);  /* VA: t */ \
	ON(COPY, VB, v23, _); \
	ON(FMLA, VB, VA, v24); \
	ON(FSUB, VC, VB, v23);  /* VC: k */ \
	ON(SHL, VB, VB, 52);    /* VB: 2^k */ \
	ON(FMLS, VA, VC, v25); \
	ON(FMLS, VA, VC, v26);  /* VA: r */ \
	ON(TERM, VD, r4, 11); \
	HORNER(ON, r4, 10, VA, VD, VC); \
	HORNER2(ON, r4, 9, VA, VC, VD); \
	HORNER2(ON, r4, 7, VA, VC, VD); \
	HORNER2(ON, r4, 5, VA, VC, VD); \
	HORNER2(ON, r4, 3, VA, VC, VD); \
	HORNER2(ON, r4, 1, VA, VC, VD); \
	ON(FMUL, VC, VC, VB); \
	PUT(VC, r0)

TEXT ·expSIMD(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD x_base+24(FP), R1
	MOVD $·expSeries(SB), R4
	SPLAT(scale+48(FP), V20)
	SPLAT(·expLowest(SB), V21)
	SPLAT(·expHighest(SB), V22)
	SPLAT(·expRounder(SB), V23)
	SPLAT(·log2e(SB), V24)
	SPLAT(·ln2Head(SB), V25)
	SPLAT(·ln2Tail(SB), V26)
	EACH(EXP_STEP)
	RET

// With u = 1 + t rounded, u = 2^k·(1 + f) and s = f/(2 + f),
// ln(1 + t) = k·ln 2 + 2·atanh(s) + (what the rounding lost)/u.
// Since 2s = f − s·f, the leading term of 2·atanh(s) is the exact f.
//
// The divisions set the pace, and there are more values than groups, so this
// takes two elements at a time and keeps u, k and f in V26, V27 and V28.
#define LOG1P_STEP(ON, GET, PUT) \
	GET(VA, r1); \
	ON(FMUL, VA, VA, v20); \
	ON(FADD, v26, VA, v21);  /* V26: u */ \
	ON(FSUB, VB, v26, v21); \
	ON(FSUB, VA, VA, VB); \
	ON(FDIV, VA, VA, v26);   /* VA: the correction for rounding */ \
	ON(ISUB, VB, v26, v22); \
	ON(USHR, VB, VB, 52); \
	ON(SCVTF, v27, VB, _);   /* V27: k */ \
	ON(SHL, VB, VB, 52); \
	ON(ISUB, VB, v26, VB);   /* VB: 1 + f, in [√½, √2) */ \
	ON(FSUB, v28, VB, v21);  /* V28: f */ \
	ON(FADD, VB, VB, v21); \
	ON(FDIV, VB, v28, VB);   /* VB: s */ \
	ON(FMUL, VC, VB, VB); \
	ON(TERM, VD, r4, 6); \
	HORNER2(ON, r4, 5, VC, VD, VE); \
	HORNER2(ON, r4, 3, VC, VD, VE); \
	HORNER2(ON, r4, 1, VC, VD, VE); \
	ON(COPY, VE, v28, _); \
	ON(FMLS, VE, VC, VD);    /* VE: (f − 2·atanh(s))/s */ \
	ON(FMLA, VA, v27, v24); \
	ON(FMLS, VA, VB, VE); \
	ON(FADD, VA, VA, v28); \
	ON(FMLA, VA, v27, v23); \
	ON(FCMEQ, VB, v26, v25); \
	ON(BIT, VA, v26, VB);    /* +Inf passes through */ \
	PUT(VA, r0)

TEXT ·log1pSIMD(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD x_base+24(FP), R1
	MOVD $·logSeries(SB), R4
	SPLAT(scale+48(FP), V20)
	SPLAT(·one(SB), V21)
	SPLAT(·rootHalf(SB), V22)
	SPLAT(·ln2Head(SB), V23)
	SPLAT(·ln2Tail(SB), V24)
	SPLAT(·infinity(SB), V25)
	TWOS(LOG1P_STEP(ON_ONE, LOAD2, STORE2))
	LAST(LOG1P_STEP(ON_ONE, LOAD1, STORE1))
	RET

#define SQRT_STEP(ON, GET, PUT) GET(VA, r1); ON(FMUL, VA, VA, v20); ON(FSQRT, VA, VA, _); PUT(VA, r0)

TEXT ·sqrtSIMD(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R6
	MOVD x_base+24(FP), R1
	SPLAT(scale+48(FP), V20)
	EACH(SQRT_STEP)
	RET

// Fused multiply-adds take whole turns and then q quarter turns from x without
// rounding, which leaves an angle a within ±π/4. The low bits of q then say
// whether sin(a) and cos(a) swap, and which change sign.
#define SIN_COS_STEP(ON, GET, PUT) \
	GET(VA, r1); \
	ON(FMUL, VB, VA, v21); \
	ON(FRINTN, VB, VB, _); \
	ON(FMLS, VA, VB, v20); \
	ON(COPY, VB, v25, _); \
	ON(FMLA, VB, VA, v23);  /* VB: q, in the low bits */ \
	ON(FSUB, VC, VB, v25); \
	ON(FMLS, VA, VC, v22); \
	ON(FMUL, VA, VA, v24); \
	ON(FMIN, VA, VA, v27); \
	ON(FMAX, VA, VA, v26);  /* VA: a, held in range should x be absurd */ \
	ON(FMUL, VC, VA, VA);   /* VC: a² */ \
	ON(TERM, VE, r4, 5); \
	HORNER(ON, r4, 4, VC, VE, VD); \
	HORNER2(ON, r4, 3, VC, VD, VE); \
	HORNER2(ON, r4, 1, VC, VD, VE); \
	ON(FMUL, VE, VA, VC); \
	ON(FMLA, VA, VE, VD);   /* VA: sin(a) */ \
	ON(TERM, VE, r5, 6); \
	HORNER2(ON, r5, 5, VC, VE, VD); \
	HORNER2(ON, r5, 3, VC, VE, VD); \
	HORNER2(ON, r5, 1, VC, VE, VD); \
	ON(COPY, VD, v28, _); \
	ON(FMLA, VD, VC, VE);   /* VD: cos(a) */ \
	ON(SHL, VC, VB, 63);    /* VC: bit 0 of q, as a sign */ \
	ON(USHR, VB, VB, 1); \
	ON(SHL, VB, VB, 63);    /* VB: bit 1 of q, as a sign */ \
	ON(XOR, VE, VA, VC); \
	ON(CMLT, VC, VC, _); \
	ON(BIT, VA, VD, VC); \
	ON(BIT, VD, VE, VC);    /* for an odd q, (sin, cos) became (cos, −sin) */ \
	ON(XOR, VA, VA, VB); \
	ON(XOR, VD, VD, VB); \
	PUT(VD, r2); \
	PUT(VA, r0)

TEXT ·sinCosSIMD(SB), NOSPLIT, $0-80
	MOVD sin_base+0(FP), R0
	MOVD sin_len+8(FP), R6
	MOVD cos_base+24(FP), R2
	MOVD x_base+48(FP), R1
	MOVD $·sinSeries(SB), R4
	MOVD $·cosSeries(SB), R5
	SPLAT(period+72(FP), V0)
	SPLAT(·half(SB), V22)
	SPLAT(·pi(SB), V24)
	SPLAT(·rounder(SB), V25)
	SPLAT(·angleLowest(SB), V26)
	SPLAT(·angleHighest(SB), V27)
	SPLAT(·one(SB), V28)
	ON_ONE(FADD, v20, VA, VA)  // a whole turn
	ON_ONE(FDIV, v21, v28, v20)
	ON_ONE(FMUL, v22, v22, VA) // a quarter turn
	ON_ONE(FDIV, v23, v28, v22)
	ON_ONE(FDIV, v24, v24, VA) // radians per unit of x
	EACH(SIN_COS_STEP)
	RET
