package optimize_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

func TestATargetThatSpansOrdersOfMagnitudeIsRightAtItsLowEndToo(t *testing.T) {
	grows := law(func(rng *rand.Rand, x []float64) float64 { return math.Exp(10*x[0] + 3*x[1] + 0.2*rng.NormFloat64()) })
	for seed := range uint64(4) {
		low := must(auto(t, grows.draw(seed, 60, 3), nil).Predictor.Mean(t.Context(), mat.NewDense(1, 3, []float64{0.1, 0.5, 0.5})))
		assert.InEpsilon(t, math.Exp(2.5), low[0], 0.3, "seed %d", seed)
	}
}

func TestADateAmongOtherInputsGetsItsWeek(t *testing.T) {
	for _, columns := range []int{2, 4} {
		draw := func(seed uint64) gp.Data {
			d := law(func(rng *rand.Rand, x []float64) float64 {
				weekend := math.Floor(math.Mod(math.Floor(300*x[0]), 7) / 5)
				return 30*weekend + 10*x[1] + 3*rng.NormFloat64()
			}).draw(seed, 200, columns)
			x := d.X.(*mat.Dense)
			for i := range d.Y {
				x.Set(i, 0, math.Floor(300*x.At(i, 0)))
			}
			d.Labels.Inputs = []gp.Column{{Name: "day", Kind: gp.DateColumn}, {Name: "a"}, {Name: "b"}, {Name: "c"}}[:columns]
			return d
		}
		assert.Less(t, scoreOn(t, auto(t, draw(1), nil), draw(2)).RMSE, 3.6, "%d inputs", columns)
	}
}

func TestADoseThatSpansDecadesIsTakenOnALogScale(t *testing.T) {
	draw := func(seed uint64) gp.Data {
		d := law(func(rng *rand.Rand, x []float64) float64 { return math.Sin(7*x[0]) + 0.1*rng.NormFloat64() }).draw(seed, 150, 1)
		x := d.X.(*mat.Dense)
		x.Apply(func(_, _ int, v float64) float64 { return math.Pow(10, -5*v) }, x)
		return d
	}
	assert.Less(t, scoreOn(t, auto(t, draw(1), nil), draw(2)).RMSE, 0.125)
}
