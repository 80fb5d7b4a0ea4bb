//go:build (amd64 || arm64) && !noasm

//nolint:unused // the linter does not read the assembly, which uses all of this
package vecmath

import "math"

// lanes holds one number four times, so that it can be read as a whole vector.
type lanes [4]float64

func splat(v float64) lanes { return lanes{v, v, v, v} }

func series(factor float64, terms ...float64) (table [12]lanes) {
	for i, v := range terms {
		table[i] = splat(factor * v)
	}
	return table
}

// ln2High has its low bits clear, so that its product with an exponent is exact.
const ln2High = 0x1.62e42fep-1

// expShift moves this power of two from 2^k to the series. The exponent field of
// 2^k is then 0 at expFloor, which gives the result 0, and in range at k = 1024.
const expShift = 26

// The assembly's constants; nothing writes to them.
var (
	one      = splat(1)
	half     = splat(0.5)
	pi       = splat(math.Pi)
	rootHalf = splat(math.Sqrt2 / 2)
	infinity = splat(math.Inf(1))
	log2e    = splat(math.Log2E)
	ln2Head  = splat(ln2High)
	ln2Tail  = splat(math.Ln2 - ln2High)

	// Adding rounder rounds to an integer, and leaves it in the low bits.
	rounder = splat(0x1.8p52)

	expLowest  = splat(expFloor)
	expHighest = splat(710)                        // overflows, as any larger argument must
	expRounder = splat(0x1.8p52 + 1023 - expShift) // leaves an exponent field in the low bits

	angleLowest  = splat(-0.79) // just beyond π/4
	angleHighest = splat(0.79)

	// The series are Chebyshev interpolants (mpmath's chebyfit), good to 0.2 ulp.

	// 2^expShift·exp(r) in powers of r, for |r| ≤ ln(2)/2.
	expSeries = series(1<<expShift, 1, 1, 0.5000000000000001, 0.16666666666666669, 0.04166666666662413,
		0.008333333333330062, 0.0013888888917213717, 0.00019841269863053618, 2.4801521295954376e-05,
		2.7557268459997064e-06, 2.7620088445409746e-07, 2.510038549551032e-08)
	// (2·atanh(s) − 2s)/s³ in powers of s², for |s| ≤ 0.1716.
	logSeries = series(1, 0.666666666666667, 0.3999999999989945, 0.28571428626001427, 0.22222211130560726,
		0.18182889433757515, 0.15331711346672997, 0.14616576421644387)
	// (sin(a) − a)/a³ and (cos(a) − 1)/a² in powers of a², for |a| ≤ π/4.
	sinSeries = series(1, -0.16666666666666666, 0.008333333333330948, -0.00019841269836756774,
		2.7557316101617874e-06, -2.505113165023518e-08, 1.5918115263265974e-10)
	cosSeries = series(1, -0.5, 0.04166666666666664, -0.001388888888888077, 2.4801587293690305e-05,
		-2.755731556524682e-07, 2.0875886564482672e-09, -1.1367988423294987e-11)

	laneIndex = [4]int64{0, 1, 2, 3}
)
