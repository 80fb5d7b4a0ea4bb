package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Seasonal returns the kernel Σⱼ wⱼ·cos(2πj(x − y)/period) of one column, for j
// from 1 to harmonics, with weights wⱼ ∝ j^−decay that add up to 1. Its functions
// repeat exactly and, unlike those of [Periodic], average zero over a cycle.
// The harmonics, up to 1000, are not fitted: half the rows in a cycle allow any shape.
func Seasonal(harmonics int, decay, period float64) Kernel {
	return seasonalForm.new([]float64{float64(harmonics)}, []float64{decay}, []float64{period})
}

var seasonalForm = define(form{
	name: "seasonal", formula: "Σ w_j·cos(2πj(x − y)/period), w_j ∝ j^−decay", use: "a season that averages zero, for one column",
	settings: []setting{{name: "harmonics", initial: 6, valid: validHarmonics, rule: "a whole number from 1 to 1000"}},
	slots: []slot{{name: "decay", Param: traits.Param{
		Search:       traits.Within(0.5, 4, 0.01, 30),
		AtUpperBound: "the cycle is a pure wave, which cosine says more simply",
	}}, periodSlot},
	build: func(harmonics, values []float64) formula { return newSeasonal(harmonics[0], values[0], values[1]) },
	domain: func(x points.Set) error {
		if x.Dim != 1 {
			return fmt.Errorf("%w: seasonal takes one input column, not %d; pick one with select", ErrModel, x.Dim)
		}
		return nil
	},
})

func validHarmonics(n float64) bool { return n >= 1 && n <= 1000 && n == math.Trunc(n) }

type seasonal struct {
	period          float64
	weights, slopes []float64 // of each harmonic; the slopes are by the decay
}

func newSeasonal(harmonics, decay, period float64) seasonal {
	k := seasonal{period: period}
	if !validHarmonics(harmonics) {
		return k
	}
	k.weights, k.slopes = make([]float64, int(harmonics)), make([]float64, int(harmonics))
	for j := range k.weights {
		k.slopes[j] = -math.Log(float64(j + 1))
		k.weights[j] = math.Exp(decay * k.slopes[j])
	}
	floats.Scale(1/floats.Sum(k.weights), k.weights)
	floats.AddConst(-floats.Dot(k.weights, k.slopes), k.slopes)
	floats.Mul(k.slopes, k.weights)
	return k
}

func (k seasonal) Eval(x, y []float64) (value float64) {
	angle := 2 * math.Pi * turns(x[0]-y[0], k.period)
	for j, weight := range k.weights {
		value += weight * math.Cos(float64(j+1)*angle)
	}
	return value
}

func (k seasonal) Fill(dst []float64, t tile.Tile) { k.Differentiate(dst, t, nil, nil) }

// Differentiate gets each harmonic from the one before by a rotation, so a pair
// costs one sine however many there are.
func (k seasonal) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	distance, sin1, cos1, minusSin1 := t.Buffer(), t.Buffer(), t.Buffer(), t.Buffer()
	vecmath.Differences(distance, t.X.Column(0), t.Y.Column(0))
	vecmath.SinCosPi(sin1, cos1, distance, k.period/2)
	vecmath.Scale(minusSin1, sin1, -1)
	if grad != nil {
		vecmath.Mul(distance, distance, w)
	}
	sin, cos, next := t.Buffer(), t.Buffer(), t.Buffer()
	copy(sin, sin1)
	copy(cos, cos1)
	clear(dst)
	for j, weight := range k.weights {
		if j > 0 {
			vecmath.Mul(next, cos, cos1)
			vecmath.MulAdd(next, sin, minusSin1)
			vecmath.Mul(sin, sin, cos1)
			vecmath.MulAdd(sin, cos, sin1)
			cos, next = next, cos
		}
		vecmath.Axpy(dst, cos, weight)
		if grad != nil {
			grad[0] += k.slopes[j] * vecmath.Dot(w, cos)
			grad[1] += weight * vecmath.Dot(distance, sin) * 2 * math.Pi * float64(j+1) / k.period / k.period
		}
	}
}

func (k seasonal) traits() traits.Traits {
	harmonic := func(random *rand.Rand) float64 {
		j, left := 0, random.Float64()
		for ; j < len(k.weights)-1 && left >= k.weights[j]; j++ {
			left -= k.weights[j]
		}
		return float64((j + 1) * (2*random.IntN(2) - 1))
	}
	return traits.Traits{
		Stationary: true, Cost: traits.Cost{Fixed: 3 + 1.5*float64(len(k.weights))},
		StateSpace: traits.StateSpace{Process: traits.Harmonics, Weights: k.weights, Slopes: k.slopes},
		Spectrum:   harmonics(k.period, harmonic),
	}
}
