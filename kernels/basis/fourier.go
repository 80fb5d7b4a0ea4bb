package basis

import (
	"cmp"
	"math"

	"example.com/covary/internal/kernel/expr"
)

// Fourier returns 1 and then cos(2πjx/period) and sin(2πjx/period) for each j
// from 1 to harmonics. It takes one column, in whose units the period is.
func Fourier(harmonics int, period float64) Basis { return named{waves{harmonics, period}, true} }

type waves struct {
	harmonics int
	period    float64
}

func (w waves) Len(int) int { return 2 * w.harmonics }

func (w waves) Eval(dst, x []float64) {
	// The remainder is exact, so inputs many periods from zero lose no digits.
	phase := 2 * math.Pi * (math.Mod(x[0], w.period) / w.period)
	for j := range w.harmonics {
		dst[2*j+1], dst[2*j] = math.Sincos(float64(j+1) * phase)
	}
}

func (w waves) Check(columns int) error {
	return cmp.Or(
		checkCount("fourier", "harmonics", w.harmonics, 0),
		checkPositive("fourier", "period", w.period),
		checkOneColumn("fourier", columns))
}

func (w waves) call() expr.Node {
	return expr.NewCall("fourier", setting("harmonics", float64(w.harmonics)), setting("period", w.period))
}
