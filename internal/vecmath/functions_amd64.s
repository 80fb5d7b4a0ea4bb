//go:build !noasm

#include "textflag.h"
#include "loops_amd64.h"

// HORNER is one step of Horner's rule: sum = sum·x + series[n].
#define HORNER(series, n, x, sum) VFMADD213PD series+(32*n)(SB), x, sum

// Two chains, for a series' even and odd terms, halve the latency.
#define BEGIN_BOTH(series, n, even, odd)     VMOVUPD series+(32*n)(SB), even; VMOVUPD series+(32*n+32)(SB), odd
#define HORNER_BOTH(series, n, x, even, odd) HORNER(series, n, x, even); HORNER(series, (n+1), x, odd)

// With t = k·ln 2 + r, exp(t) = 2^k·exp(r). The result is formed as
// 2^(k−1)·2·exp(r), because k may be 1024.
#define EXP_STEP(GET, PUT) \
	GET(SI, Y0); \
	VMULPD       Y8, Y0, Y0; \
	VCMPPD       $1, Y9, Y0, Y7;       /* Y7: t is below the floor */ \
	VMAXPD       Y0, Y9, Y0; \
	VMINPD       Y0, Y10, Y0; \
	VMOVAPD      Y11, Y1; \
	VFMADD231PD  ·log2e(SB), Y0, Y1;   /* Y1: k, in the low bits */ \
	VSUBPD       Y11, Y1, Y2; \
	VFNMADD231PD ·ln2Head(SB), Y2, Y0; \
	VFNMADD231PD ·ln2Tail(SB), Y2, Y0; /* Y0: r */ \
	VMULPD       Y0, Y0, Y2; \
	BEGIN_BOTH(·expSeries, 10, Y3, Y4); \
	HORNER_BOTH(·expSeries, 8, Y2, Y3, Y4); \
	HORNER_BOTH(·expSeries, 6, Y2, Y3, Y4); \
	HORNER_BOTH(·expSeries, 4, Y2, Y3, Y4); \
	HORNER_BOTH(·expSeries, 2, Y2, Y3, Y4); \
	HORNER_BOTH(·expSeries, 0, Y2, Y3, Y4); \
	VFMADD231PD  Y4, Y0, Y3; \
	VFMADD231PD  Y3, Y2, Y0;           /* Y0: exp(r) − 1 */ \
	VFMADD213PD  Y12, Y12, Y0; \
	VPSLLQ       $52, Y1, Y1; \
	VPADDQ       ·half(SB), Y1, Y1;    /* Y1: 2^(k−1) */ \
	VANDNPD      Y1, Y7, Y1; \
	VMULPD       Y1, Y0, Y0; \
	PUT(Y0, DI)

TEXT ·expAVX2(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSD scale+48(FP), Y8
	VMOVUPD      ·expLowest(SB), Y9
	VMOVUPD      ·expHighest(SB), Y10
	VMOVUPD      ·rounder(SB), Y11
	VMOVUPD      ·two(SB), Y12
	EACH(EXP_STEP)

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
	VMULPD       Y4, Y4, Y11; \
	BEGIN_BOTH(·logSeries, 8, Y5, Y6); \
	HORNER_BOTH(·logSeries, 6, Y11, Y5, Y6); \
	HORNER_BOTH(·logSeries, 4, Y11, Y5, Y6); \
	HORNER_BOTH(·logSeries, 2, Y11, Y5, Y6); \
	HORNER_BOTH(·logSeries, 0, Y11, Y5, Y6); \
	VFMADD231PD  Y6, Y4, Y5; \
	VFMSUB213PD  Y2, Y4, Y5;           /* Y5: (2·atanh(s) − f)/s */ \
	VFMADD231PD  ·ln2Tail(SB), Y1, Y0; \
	VFMADD231PD  Y5, Y3, Y0; \
	VADDPD       Y2, Y0, Y0; \
	VFMADD231PD  ·ln2Head(SB), Y1, Y0; \
	VCMPPD       $5, ·infinity(SB), Y7, Y1; \
	VBLENDVPD    Y1, Y7, Y0, Y0;       /* +Inf and NaN pass through */ \
	PUT(Y0, DI)

TEXT ·log1pAVX2(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	VBROADCASTSD scale+48(FP), Y8
	VMOVUPD      ·one(SB), Y9
	VMOVUPD      ·rounder(SB), Y10
	EACH(LOG1P_STEP)

#define SQRT_STEP(GET, PUT) GET(SI, Y0); VMULPD Y8, Y0, Y0; VSQRTPD Y0, Y0; PUT(Y0, DI)

TEXT ·sqrtAVX2(SB), NOSPLIT, $0-56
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
	VMAXPD       Y0, Y14, Y0;    /* Y0: a, held to ±1 should x be absurd */ \
	VMULPD       Y0, Y0, Y2; \
	VMOVUPD      ·sinSeries+(32*7)(SB), Y3; \
	VMOVUPD      ·cosSeries+(32*7)(SB), Y4; \
	SIN_COS_TERM(6); SIN_COS_TERM(5); SIN_COS_TERM(4); SIN_COS_TERM(3); \
	SIN_COS_TERM(2); SIN_COS_TERM(1); SIN_COS_TERM(0); \
	VMULPD       Y2, Y0, Y5; \
	VFMADD213PD  Y0, Y5, Y3;     /* Y3: sin(a) */ \
	VFMADD213PD  Y13, Y2, Y4;    /* Y4: cos(a) */ \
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

TEXT ·sinCosAVX2(SB), NOSPLIT, $0-80
	MOVQ         sin_base+0(FP), DI
	MOVQ         sin_len+8(FP), CX
	MOVQ         cos_base+24(FP), DX
	MOVQ         x_base+48(FP), SI
	VBROADCASTSD period+72(FP), Y0
	VMOVUPD      ·one(SB), Y13
	VSUBPD       ·two(SB), Y13, Y14
	VADDPD       Y0, Y0, Y8         // a whole turn
	VDIVPD       Y8, Y13, Y9
	VMULPD       ·half(SB), Y0, Y10 // a quarter turn
	VDIVPD       Y10, Y13, Y11
	VMOVUPD      ·pi(SB), Y12
	VDIVPD       Y0, Y12, Y12       // radians per unit of x
	EACH(SIN_COS_STEP)
