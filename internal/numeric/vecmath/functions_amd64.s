//go:build !noasm

#include "textflag.h"
#include "loops_amd64.h"

// HORNER is one step of Horner's rule: sum = sum·x + series[n].
#define HORNER(series, n, x, sum) VFMADD213PD series+(32*n)(SB), x, sum

// With t = k·ln 2 + r, exp(t) = 2^k·exp(r). The work is one long chain, so it is
// cut into stages, and ON runs each stage on one vector or on four side by side.
// A stage takes a vector's byte offset and its registers for r, 2^k and the sum.
#define ON_ONE(STAGE)  STAGE(0, Y0, Y1, Y2)
#define ON_FOUR(STAGE) STAGE(0, Y0, Y1, Y2); STAGE(32, Y3, Y4, Y5); STAGE(64, Y6, Y7, Y8); STAGE(96, Y9, Y10, Y11)

#define EXP_LOAD(at, r, k, sum)   VMOVUPD at(SI)(AX*8), r
#define EXP_BOUND(at, r, k, sum)  VMULPD Y14, r, r; VMAXPD r, Y12, r; VMINPD r, Y13, r
#define EXP_ROUND(at, r, k, sum)  VMOVAPD Y12, k; VFMADD231PD Y13, r, k; VSUBPD Y12, k, sum; VPSLLQ $52, k, k
#define EXP_REDUCE(at, r, k, sum) VFNMADD231PD Y12, sum, r; VFNMADD231PD Y13, sum, r
#define EXP_BEGIN(at, r, k, sum)  VMOVAPD Y12, sum
#define EXP_HORNER(at, r, k, sum) VFMADD213PD Y12, r, sum
#define EXP_SCALE(at, r, k, sum)  VMULPD k, sum, sum
#define EXP_STORE(at, r, k, sum)  VMOVUPD sum, at(DI)(AX*8)

#define WITH(first, second) VMOVUPD first(SB), Y12; VMOVUPD second(SB), Y13
#define EXP_TERM(n, ON)     VMOVUPD ·expSeries+(32*n)(SB), Y12; ON(EXP_HORNER)

#define EXP(ON) \
	WITH(·expLowest, ·expHighest); ON(EXP_BOUND); \
	WITH(·expRounder, ·log2e); ON(EXP_ROUND); \
	WITH(·ln2Head, ·ln2Tail); ON(EXP_REDUCE); \
	VMOVUPD ·expSeries+(32*11)(SB), Y12; ON(EXP_BEGIN); \
	EXP_TERM(10, ON); EXP_TERM(9, ON); EXP_TERM(8, ON); EXP_TERM(7, ON); \
	EXP_TERM(6, ON); EXP_TERM(5, ON); EXP_TERM(4, ON); EXP_TERM(3, ON); \
	EXP_TERM(2, ON); EXP_TERM(1, ON); EXP_TERM(0, ON); \
	ON(EXP_SCALE)

#define EXP_WIDE           ON_FOUR(EXP_LOAD); EXP(ON_FOUR); ON_FOUR(EXP_STORE)
#define EXP_STEP(GET, PUT) GET(SI, Y0); EXP(ON_ONE); PUT(Y2, DI)

TEXT ·expSIMD(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSD scale+48(FP), Y14
	SIXTEENS(EXP_WIDE)
	FOURS(EXP_STEP)
	VZEROUPPER
	RET

#define LOG_TERM(n) HORNER(·logSeries, n, Y4, Y5)

// With u = 1 + t rounded, u = 2^k·(1 + f) and s = f/(2 + f),
// ln(1 + t) = k·ln 2 + 2·atanh(s) + (what the rounding lost)/u.
// Since 2s = f − s·f, the leading term of 2·atanh(s) is the exact f.
#define LOG1P_STEP(GET, PUT) \
	GET(SI, Y0); \
	VMULPD       Y8, Y0, Y0; \
	VADDPD       Y9, Y0, Y7;           /* Y7: u */ \
	VSUBPD       Y9, Y7, Y1; \
	VSUBPD       Y1, Y0, Y0; \
	VDIVPD       Y7, Y0, Y0;           /* Y0: the correction for rounding */ \
	VPSUBQ       ·rootHalf(SB), Y7, Y1; \
	VPSRLQ       $52, Y1, Y1; \
	VPSLLQ       $52, Y1, Y2; \
	VPSUBQ       Y2, Y7, Y2;           /* Y2: 1 + f, in [√½, √2) */ \
	VPADDQ       Y10, Y1, Y1; \
	VSUBPD       Y10, Y1, Y1;          /* Y1: k */ \
	VADDPD       Y9, Y2, Y3; \
	VSUBPD       Y9, Y2, Y2;           /* Y2: f */ \
	VDIVPD       Y3, Y2, Y3;           /* Y3: s */ \
	VMULPD       Y3, Y3, Y4; \
	VMOVUPD      ·logSeries+(32*6)(SB), Y5; \
	LOG_TERM(5); LOG_TERM(4); LOG_TERM(3); LOG_TERM(2); LOG_TERM(1); LOG_TERM(0); \
	VFMSUB213PD  Y2, Y4, Y5;           /* Y5: (2·atanh(s) − f)/s */ \
	VFMADD231PD  ·ln2Tail(SB), Y1, Y0; \
	VFMADD231PD  Y5, Y3, Y0; \
	VADDPD       Y2, Y0, Y0; \
	VFMADD231PD  ·ln2Head(SB), Y1, Y0; \
	VCMPPD       $5, ·infinity(SB), Y7, Y1; \
	VBLENDVPD    Y1, Y7, Y0, Y0;       /* +Inf and NaN pass through */ \
	PUT(Y0, DI)

TEXT ·log1pSIMD(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSD scale+48(FP), Y8
	VMOVUPD      ·one(SB), Y9
	VMOVUPD      ·rounder(SB), Y10
	EACH(LOG1P_STEP)

#define SQRT_STEP(GET, PUT) GET(SI, Y0); VMULPD Y8, Y0, Y0; VSQRTPD Y0, Y0; PUT(Y0, DI)

TEXT ·sqrtSIMD(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSD scale+48(FP), Y8
	EACH(SQRT_STEP)

#define SIN_COS_TERM(n) HORNER(·sinSeries, n, Y2, Y3); HORNER(·cosSeries, n, Y2, Y4)

// Fused multiply-adds take whole turns and then q quarter turns from x without
// rounding, which leaves an angle a within ±π/4. The low bits of q then say
// whether sin(a) and cos(a) swap, and which change sign.
#define SIN_COS_STEP(GET, PUT) \
	GET(SI, Y0); \
	VMULPD       Y9, Y0, Y1; \
	VROUNDPD     $8, Y1, Y1; \
	VFNMADD231PD Y8, Y1, Y0; \
	VMOVUPD      ·rounder(SB), Y1; \
	VFMADD231PD  Y11, Y0, Y1;    /* Y1: q, in the low bits */ \
	VSUBPD       ·rounder(SB), Y1, Y2; \
	VFNMADD231PD Y10, Y2, Y0; \
	VMULPD       Y12, Y0, Y0; \
	VMINPD       Y0, Y13, Y0; \
	VMAXPD       Y0, Y14, Y0;    /* Y0: a, held in range should x be absurd */ \
	VMULPD       Y0, Y0, Y2; \
	VMOVUPD      ·sinSeries+(32*5)(SB), Y3; \
	VMOVUPD      ·cosSeries+(32*6)(SB), Y4; \
	HORNER(·cosSeries, 5, Y2, Y4); \
	SIN_COS_TERM(4); SIN_COS_TERM(3); SIN_COS_TERM(2); SIN_COS_TERM(1); SIN_COS_TERM(0); \
	VMULPD       Y2, Y0, Y5; \
	VFMADD213PD  Y0, Y5, Y3;     /* Y3: sin(a) */ \
	VFMADD213PD  ·one(SB), Y2, Y4; /* Y4: cos(a) */ \
	VPSLLQ       $63, Y1, Y2;    /* Y2: bit 0 of q, as a sign */ \
	VPSRLQ       $1, Y1, Y1; \
	VPSLLQ       $63, Y1, Y1;    /* Y1: bit 1 of q, as a sign */ \
	VBLENDVPD    Y2, Y4, Y3, Y5; \
	VBLENDVPD    Y2, Y3, Y4, Y6; \
	VXORPD       Y1, Y2, Y2; \
	VXORPD       Y1, Y5, Y5; \
	VXORPD       Y2, Y6, Y6; \
	PUT(Y6, DX); \
	PUT(Y5, DI)

TEXT ·sinCosSIMD(SB), NOSPLIT, $0-80
	MOVQ         sin_base+0(FP), DI
	MOVQ         sin_len+8(FP), CX
	MOVQ         cos_base+24(FP), DX
	MOVQ         x_base+48(FP), SI
	VBROADCASTSD period+72(FP), Y0
	VMOVUPD      ·one(SB), Y1
	VMOVUPD      ·angleHighest(SB), Y13
	VMOVUPD      ·angleLowest(SB), Y14
	VADDPD       Y0, Y0, Y8         // a whole turn
	VDIVPD       Y8, Y1, Y9
	VMULPD       ·half(SB), Y0, Y10 // a quarter turn
	VDIVPD       Y10, Y1, Y11
	VMOVUPD      ·pi(SB), Y12
	VDIVPD       Y0, Y12, Y12       // radians per unit of x
	EACH(SIN_COS_STEP)
