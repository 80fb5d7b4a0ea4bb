package optimize_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/points"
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

func TestAPileAtZeroDoesNotHideANoisyGroup(t *testing.T) {
	clipped := law(func(rng *rand.Rand, x []float64) float64 {
		return max(0, 5*x[0]-0.5+map[bool]float64{true: 2, false: 0.2}[x[1] > 0.85]*rng.NormFloat64())
	})
	chosen := auto(t, clipped.draw(1, 300, 3), nil)
	noisy := clipped.draw(2, 2000, 3)
	noisy = must(noisy.Rows(slices.DeleteFunc(points.UpTo(2000), func(i int) bool { return noisy.X.At(i, 1) < 0.9 })))
	assert.Greater(t, scoreOn(t, chosen, noisy).Coverage, 0.87)
	assert.Zero(t, lowestBound(t, chosen, noisy.X))
}

func TestTopCodedValuesAreCensored(t *testing.T) {
	capped := law(func(rng *rand.Rand, x []float64) float64 { return min(500, 100+500*x[0]+30*rng.NormFloat64()) })
	chosen := auto(t, capped.draw(1, 150, 2), nil)
	_, upper := must(chosen.Predictor.Predict(t.Context(), mat.NewDense(1, 2, []float64{0.9, 0.5}))).Interval(0, 0.95)
	assert.Equal(t, 500.0, upper)
	assert.InDelta(t, 0.95, scoreOn(t, chosen, capped.draw(2, 500, 2)).Coverage, 0.03)
}
