package predictive

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"

	"example.com/covary/internal/numeric/special"
)

// increasing is the distribution of a function of a standard normal z that never falls.
// Its quantiles are exact. Its tails, which only a mixture needs, come from a table.
type increasing struct {
	at    func(z float64) float64
	table func() *interp.FritschButland
}

// tableReach and tableNodes lay out that table. A monotone cubic between the nodes is good
// to about 10⁻³ standard deviations.
const tableReach, tableNodes = 6, 49

func newIncreasing(at func(z float64) float64) *increasing {
	return &increasing{at, sync.OnceValue(func() *interp.FritschButland {
		zs, values := floats.Span(make([]float64, tableNodes), -tableReach, tableReach), make([]float64, tableNodes)
		for j, z := range zs {
			values[j] = at(z)
		}
		var table interp.FritschButland
		_ = table.Fit(zs, values) // it always returns nil
		return &table
	})}
}

func (d *increasing) interpolate(z float64) float64 { return d.table().Predict(z) }

func (*increasing) Discrete() bool { return false }

func (*increasing) LogDensity(float64) float64 { return math.NaN() }

func (d *increasing) Value(z float64) float64 { return d.at(Bounds{-reach, reach}.Clamp(z)) }

func (d *increasing) Tails(y float64) (atMost, above float64) { return special.NormalTails(d.Z(y)) }

func (d *increasing) Z(y float64) float64 {
	low, high := -1.0*tableReach, 1.0*tableReach
	for high-low > 1e-9 {
		if middle := (low + high) / 2; d.interpolate(middle) <= y {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
