package vecmath

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func wide(v float64) *big.Float { return big.NewFloat(v).SetPrec(200) }

// wideExp is exp(x) to over 40 digits: a Taylor series at x/2^20, squared back.
func wideExp(x float64) *big.Float {
	small, term, sum := wide(x/(1<<20)), wide(1), wide(1)
	for n := 1.0; n < 14; n++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), wide(n)))
	}
	for range 20 {
		sum.Mul(sum, sum)
	}
	return sum
}

func ulp(v float64) float64 { return math.Nextafter(v, math.Inf(1)) - v }

func TestExpIsWithinTwoUlp(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		x := append(uniform(rng, 2000, -690, 709), uniform(rng, 2000, -3, 1)...)
		got := make([]float64, len(x))
		Exp(got, x, 1)
		for i, v := range x {
			want := wideExp(v)
			gap, _ := want.Sub(want, wide(got[i])).Float64()
			require.LessOrEqual(t, math.Abs(gap), 2*ulp(got[i]), "exp(%v)", v)
		}
	})
}

func TestLog1pIsWithinTwoUlp(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		x := append(uniform(rng, 2000, -45, 60), uniform(rng, 2000, -2, 1)...)
		Exp(x, x, 1)
		got := make([]float64, len(x))
		Log1p(got, x, 1)
		for i, v := range x {
			// The error of a logarithm is the relative error of its exponential.
			back, want := wideExp(got[i]), wide(1).Add(wide(1), wide(v))
			gap, _ := back.Quo(back.Sub(back, want), want).Float64()
			require.LessOrEqual(t, math.Abs(gap), 2*ulp(got[i]), "log1p(%v)", v)
		}
	})
}

func TestEndsOfTheRange(t *testing.T) {
	onBothPaths(t, func(t *testing.T, _ *rand.Rand) {
		inf := math.Inf(1)
		x := []float64{0, -inf, -1e300, -720, 710, 1e300, inf}
		Exp(x, x, 1)
		assert.Equal(t, []float64{1, 0, 0, 0, inf, inf, inf}, x)

		x = []float64{0, 1e-300, inf, math.MaxFloat64}
		Log1p(x, x, 1)
		assert.Equal(t, []float64{0, 1e-300, inf}, x[:3])
		assert.InEpsilon(t, 1024*math.Ln2, x[3], 3e-16)

		sin, cos := make([]float64, 3), make([]float64, 3)
		SinCosPi(sin, cos, []float64{0, 1e40, -1e200}, 0.3)
		for i := range sin {
			assert.InDelta(t, 1, math.Hypot(sin[i], cos[i]), 1e-14)
		}
	})
}

func TestSinCosPiLosesNothingToManyPeriods(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		const period = 0.37
		for _, reach := range []float64{1e-9, 2, 1e9, 1e18} {
			x := uniform(rng, 501, -reach, reach)
			sin, cos, mirror := make([]float64, len(x)), make([]float64, len(x)), make([]float64, len(x))
			SinCosPi(sin, cos, x, period)
			for i, v := range x {
				// Remainder is exact. Near its zeros the sine keeps its relative accuracy.
				require.InDelta(t, math.Cos(math.Pi*math.Remainder(v, 2*period)/period), cos[i], 1e-15)
				require.InDelta(t, math.Sin(math.Pi*math.Remainder(v, 2*period)/period), sin[i], 1e-15)
				require.InEpsilon(t, math.Abs(math.Sin(math.Pi*math.Remainder(v, period)/period)), math.Abs(sin[i]), 1e-15)
			}
			Scale(x, x, -1)
			SinCosPi(mirror, nil, x, period)
			Scale(mirror, mirror, -1)
			require.Equal(t, sin, mirror)
		}
	})
}
