//go:build !noasm

package vecmath

import "math"

// lanes holds one number four times, as the memory operand of an instruction.
type lanes [4]float64

func splat(v float64) lanes { return lanes{v, v, v, v} }

func splatAll(values ...float64) (table [12]lanes) {
	for i, v := range values {
		table[i] = splat(v)
	}
	return table
}

// ln2High has its low bits clear, so that its product with an exponent is exact.
const ln2High = 0x1.62e42fep-1

// The assembly's constants; nothing writes to them.
//
//nolint:unused // the linter does not read assembly
var (
	one      = splat(1)
	two      = splat(2)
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
	expHighest = splat(710) // overflows, as any larger argument must

	// The Taylor series below are cut where the next term is under 0.05 ulp.

	// (exp(r) − 1 − r)/r² in powers of r, for |r| ≤ ln(2)/2.
	expSeries = splatAll(1./2, 1./6, 1./24, 1./120, 1./720, 1./5040, 1./40320, 1./362880,
		1./3628800, 1./39916800, 1./479001600, 1./6227020800)
	// (2·atanh(s) − 2s)/s³ in powers of s², for |s| ≤ 0.172.
	logSeries = splatAll(2./3, 2./5, 2./7, 2./9, 2./11, 2./13, 2./15, 2./17, 2./19, 2./21)
	// (sin(a) − a)/a³ and (cos(a) − 1)/a² in powers of a², for |a| ≤ π/4.
	sinSeries = splatAll(-1./6, 1./120, -1./5040, 1./362880, -1./39916800, 1./6227020800,
		-1./1307674368000, 1./355687428096000)
	cosSeries = splatAll(-1./2, 1./24, -1./720, 1./40320, -1./3628800, 1./479001600,
		-1./87178291200, 1./20922789888000)

	laneIndex = [4]int64{0, 1, 2, 3}
)
