package vecmath

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/internal/numeric/points"
)

// onBothPaths runs test on the Go loops and, where it can run, the assembly.
func onBothPaths(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	defer func(was bool) { useAssembly = was }(useAssembly)
	if useAssembly {
		t.Run("assembly", func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
	useAssembly = false
	t.Run("portable", func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
}

func uniform(rng *rand.Rand, n int, low, high float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = low + (high-low)*rng.Float64()
	}
	return x
}

// elementwise pairs each routine with its formula in the old dst, a and b.
var elementwise = map[string]struct {
	run  func(dst, a, b []float64)
	want func(old, a, b float64) float64
}{
	"Add":       {Add, func(_, a, b float64) float64 { return a + b }},
	"Mul":       {Mul, func(_, a, b float64) float64 { return a * b }},
	"Div":       {Div, func(_, a, b float64) float64 { return a / b }},
	"MulAdd":    {MulAdd, func(old, a, b float64) float64 { return old + a*b }},
	"Scale":     {func(d, a, _ []float64) { Scale(d, a, 3) }, func(_, a, _ float64) float64 { return 3 * a }},
	"Axpy":      {func(d, a, _ []float64) { Axpy(d, a, 3) }, func(old, a, _ float64) float64 { return old + 3*a }},
	"Fill":      {func(d, _, _ []float64) { Fill(d, 3) }, func(_, _, _ float64) float64 { return 3 }},
	"Quadratic": {func(d, a, _ []float64) { Quadratic(d, a, 2, 3, 5) }, func(_, a, _ float64) float64 { return 2 + 3*a + 5*a*a }},
	"Clamp":     {func(d, a, _ []float64) { Clamp(d, a, 1, 2) }, func(_, a, _ float64) float64 { return min(max(a, 1), 2) }},
	"Sqrt":      {func(d, a, _ []float64) { Sqrt(d, a, 3) }, func(_, a, _ float64) float64 { return math.Sqrt(3 * a) }},
	"Exp":       {func(d, a, _ []float64) { Exp(d, a, -0.5) }, func(_, a, _ float64) float64 { return math.Exp(-a / 2) }},
	"Log1p":     {func(d, a, _ []float64) { Log1p(d, a, 3) }, func(_, a, _ float64) float64 { return math.Log1p(3 * a) }},
	"Sin":       {func(d, a, _ []float64) { SinCosPi(d, nil, a, 7) }, func(_, a, _ float64) float64 { return math.Sin(math.Pi * a / 7) }},
}

func TestElementwiseRoutinesAtEveryLengthAndPlace(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for name, f := range elementwise {
			for n := range 23 {
				old, a, b := uniform(rng, n+4, 0.1, 3), uniform(rng, n, 0.1, 3), uniform(rng, n, 0.1, 3)
				got := slices.Clone(old)
				f.run(got[:n], a, b)
				require.Equal(t, old[n:], got[n:], "%s wrote past the end", name)
				for i := range n {
					require.InEpsilon(t, f.want(old[i], a[i], b[i]), got[i], 1e-15, name)
					f.run(old[i:i+1], a[i:], b[i:])
				}
				require.Equal(t, old, got, "%s depends on an element's place", name)

				apart := slices.Clone(a)
				f.run(apart, a, b)
				f.run(a, a, b)
				require.Equal(t, apart, a, "%s in place", name)
			}
		}
	})
}

func TestNaNPassesThrough(t *testing.T) {
	onBothPaths(t, func(t *testing.T, _ *rand.Rand) {
		for name, f := range elementwise {
			got := []float64{1}
			f.run(got, []float64{math.NaN()}, []float64{1})
			assert.Equal(t, name != "Fill", math.IsNaN(got[0]), name)
		}
	})
}

func TestSumAndDot(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 70 {
			a, b := uniform(rng, n+4, -1, 1), uniform(rng, n+4, -1, 1)
			var sum, dot float64
			for i := range n {
				sum, dot = sum+a[i], dot+a[i]*b[i]
			}
			require.InDelta(t, sum, Sum(a[:n]), 1e-14)
			require.InDelta(t, dot, Dot(a[:n], b), 1e-14)
		}
	})
}

func TestPairsOnRaggedShapesFarFromTheOrigin(t *testing.T) {
	onBothPaths(t, func(t *testing.T, rng *rand.Rand) {
		for range 200 {
			dim := 1 + rng.IntN(5)
			all := points.Set{Len: 50, Dim: dim, Stride: 50, Data: uniform(rng, 50*dim, 1e9, 1e9+1)}
			x, y := all.Slice(1, 1+rng.IntN(6)), all.Slice(10, 10+rng.IntN(40))
			size := x.Len * y.Len
			scale, w := uniform(rng, dim, 0.5, 2), uniform(rng, size, -1, 1)
			sums := uniform(rng, dim, 0, 1)
			wantSums, wantSquares, wantDifferences := slices.Clone(sums), make([]float64, size+1), make([]float64, size+1)
			for at := range size {
				wantDifferences[at] = x.Column(0)[at/y.Len] - y.Column(0)[at%y.Len]
				for d, s := range scale {
					r := (x.Column(d)[at/y.Len] - y.Column(d)[at%y.Len]) * s
					wantSquares[at] += r * r
					wantSums[d] += w[at] * r * r
				}
			}

			got, mirror := make([]float64, size+1), make([]float64, size)
			Differences(got, x.Column(0), y.Column(0))
			require.Equal(t, wantDifferences, got)
			SquaredDistances(got, x, y, scale)
			require.InDeltaSlice(t, wantSquares, got, 1e-14)
			SquaredDistances(mirror, y, x, scale)
			for at := range size {
				require.Equal(t, got[at], mirror[at%y.Len*x.Len+at/y.Len])
			}
			WeightedSquares(sums, w, x, y, scale)
			require.InDeltaSlice(t, wantSums, sums, 1e-12)

			const limit = 0.4
			wantAbsolutes, wantWeighted := make([]float64, size+1), 0.0
			for at := range size {
				for d, s := range scale {
					r := min(math.Abs(x.Column(d)[at/y.Len]-y.Column(d)[at%y.Len]), limit) * s
					wantAbsolutes[at] += r
					if d == 0 {
						wantWeighted += w[at] * r
					}
				}
			}
			AbsoluteDistances(got, x, y, scale, limit)
			require.InDeltaSlice(t, wantAbsolutes, got, 1e-14)
			require.InDelta(t, wantWeighted, WeightedAbsolutes(w, x.Column(0), y.Column(0), scale[0], limit), 1e-12)
		}
	})
}

func TestWeightedSquaresOfPointsTooFarOutToScale(t *testing.T) {
	onBothPaths(t, func(t *testing.T, _ *rand.Rand) {
		for n := 1; n < 20; n++ { // a lane beyond the end must not hold (1e300 − 0)·1e10
			far := points.Set{Len: n, Dim: 1, Stride: n, Data: slices.Repeat([]float64{1e300}, n)}
			sums := []float64{0}
			WeightedSquares(sums, slices.Repeat([]float64{1}, n*n), far, far, []float64{1e10})
			require.Zero(t, sums[0])
		}
	})
}

func BenchmarkElementwise(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	dst, x := make([]float64, 1000), uniform(rng, 1000, 0.1, 3)
	for name, f := range elementwise {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.run(dst, x, x)
			}
		})
	}
}
