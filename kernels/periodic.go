package kernels

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Periodic returns the kernel exp(−2·Σ_d sin²(π(x_d − y_d)/period)/length²),
// whose functions repeat exactly. The period is in the units of the inputs.
// The length has no units: the smaller it is, the more detail a cycle has.
func Periodic(length, period float64) Kernel {
	return periodicForm.new(nil, []float64{length}, []float64{period})
}

var periodSlot = slot{name: "period", kind: Period}

var periodicForm = define(form{
	name: "periodic", formula: "exp(−2·Σ sin²(π(x − y)/period)/length²)", use: "a repeating pattern of any shape",
	slots: []slot{{name: "length", Param: traits.Param{
		Search:       traits.Within(0.4, 3, 0.01, 100),
		AtUpperBound: "the cycle is a pure wave, which cosine says more simply",
	}}, periodSlot},
	build: func(_, values []float64) formula { return periodic{length: values[0], period: values[1]} },
})

type periodic struct{ length, period float64 }

// turns returns the fraction of a period, from −½ to ½, that is left of a
// distance. The whole periods come off exactly.
func turns(distance, period float64) float64 {
	return math.FMA(-math.RoundToEven(distance/period), period, distance) / period
}

func (k periodic) rate() float64 { return min(2/(k.length*k.length), farthest) }

func (k periodic) Eval(x, y []float64) float64 {
	var squares float64
	for d := range x {
		sin := math.Sin(math.Pi * turns(x[d]-y[d], k.period))
		squares += sin * sin
	}
	return math.Exp(-k.rate() * squares)
}

func (k periodic) Fill(dst []float64, t tile.Tile) {
	sin := t.Buffer()
	clear(dst)
	for d := range t.X.Dim {
		vecmath.Differences(sin, t.X.Column(d), t.Y.Column(d))
		vecmath.SinCosPi(sin, nil, sin, k.period)
		vecmath.MulAdd(dst, sin, sin)
	}
	vecmath.Exp(dst, dst, -k.rate())
}

func (k periodic) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	distance, sin, cos := t.Buffer(), t.Buffer(), t.Buffer()
	squares, drift := t.Buffer(), t.Buffer() // Σ sin², and Σ sin·cos·distance
	clear(squares)
	clear(drift)
	for d := range t.X.Dim {
		vecmath.Differences(distance, t.X.Column(d), t.Y.Column(d))
		vecmath.SinCosPi(sin, cos, distance, k.period)
		vecmath.MulAdd(squares, sin, sin)
		vecmath.Mul(cos, cos, sin)
		vecmath.MulAdd(drift, cos, distance)
	}
	vecmath.Exp(dst, squares, -k.rate())
	weighted := sin
	vecmath.Mul(weighted, w, dst)
	grad[0] += 2 * k.rate() * vecmath.Dot(weighted, squares) / k.length
	grad[1] += 2 * k.rate() * vecmath.Dot(weighted, drift) * math.Pi / k.period / k.period
}

func (k periodic) traits() traits.Traits {
	// The weights of the harmonics are the probabilities of a difference of two Poisson counts.
	rate := 0.5 / (k.length * k.length)
	harmonic := func(random *rand.Rand) float64 {
		if rate > 1e9 {
			return math.Round(math.Sqrt(2*rate) * random.NormFloat64())
		}
		count := distuv.Poisson{Lambda: rate, Src: random}
		return count.Rand() - count.Rand()
	}
	return traits.Traits{
		Stationary: true, Cost: sineCost, StateSpace: traits.StateSpace{Process: traits.Periodic},
		Spectrum: harmonics(k.period, harmonic),
	}
}

// harmonics is the spectrum with frequencies 2πn/period, where each column draws its whole number n.
func harmonics(period float64, n func(*rand.Rand) float64) func([]float64, []int, *rand.Rand) {
	return func(omega []float64, columns []int, random *rand.Rand) {
		for _, column := range columns {
			omega[column] += 2 * math.Pi * n(random) / period
		}
	}
}
