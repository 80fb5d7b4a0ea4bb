package datastats

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Targets sums up y on the scale of the latent function.
type Targets struct {
	// Residual is y on that scale, less the mean and the least-squares trend.
	// The kernel and the noise have its Variance to explain.
	Residual  []float64
	Variance  float64
	Transform gp.Transform
	// Observation is how the model that was given sees y.
	Observation gp.ModelTraits

	known []float64 // nil, or each row's noise variance that no parameter sets
}

// Latent returns y on the scale of the latent function. It is the only place
// where fitting looks at y itself. The data have passed their checks against m.
func Latent(m gp.Model, d gp.Data) []float64 {
	rough, _, _ := m.RoughLatent(d)
	return rough
}

func measureTargets(ctx context.Context, m gp.Model, x points.Set, d gp.Data) (Targets, error) {
	rough, known, err := m.RoughLatent(d)
	if err != nil {
		return Targets{}, err
	}
	t := Targets{Residual: rough, Transform: m.Transform, Observation: m.Traits(), known: known}
	size := floats.Norm(t.Residual, math.Inf(1))
	if size > 0 && !math.IsInf(size, 1) && (size < smallest || size > largest) {
		return Targets{}, extremeError("y reaches", size)
	}
	var freedom int
	t.Residual, freedom, err = detrend(ctx, m, x, rough)
	if err != nil {
		return Targets{}, err
	}
	t.Variance = floats.Dot(t.Residual, t.Residual) / float64(max(1, freedom))
	rounding := 1e-15 * size
	if t.Variance <= rounding*rounding { // the trend fits exactly
		t.Variance = cmp.Or(size*size, 1)
	}
	sd := math.Sqrt(t.Variance)
	if !(sd >= smallest && sd <= largest) {
		return Targets{}, extremeError("the standard deviation of y is", sd)
	}
	return t, nil
}

// detrend returns y less the mean and the least-squares trend of m, and the degrees of freedom left.
func detrend(ctx context.Context, m gp.Model, x points.Set, y []float64) ([]float64, int, error) {
	plain := gp.Data{X: x, Y: y}
	regression := WithoutSignal(gp.Model{Noise: gp.NoiseVariance(1), Trend: m.Trend, MaxMemory: m.MaxMemory}, plain)
	_, err := regression.Cost(plain) // which checks the trend and the limit
	if err != nil {
		return nil, 0, err
	}
	prior := latent.Prior{Trend: m.Trend, Memory: solver.Memory(cmp.Or(m.MaxMemory, gp.DefaultMaxMemory))}
	if m.Mean != nil {
		prior.Mean = func(x points.Set) ([]float64, error) { return knownMean(ctx, m.Mean, x) }
	}
	system, err := latent.NewSystem(prior, latent.Targets{X: x, Y: y})
	if err != nil {
		return nil, 0, err
	}
	residual, freedom := system.Residual()
	return residual, freedom, nil
}

// knownMean returns the mean at x, which is what a model with no data predicts.
func knownMean(ctx context.Context, mean gp.Mean, x points.Set) ([]float64, error) {
	prior, err := gp.Model{Kernel: kernels.Constant(0), Mean: mean}.Condition(ctx, gp.Data{})
	if err != nil {
		return nil, err
	}
	return prior.Mean(ctx, x)
}

// The sizes of y whose squares, times any variance that a fit may try, are
// still normal floating-point numbers.
const smallest, largest = 1e-140, 1e140

func extremeError(what string, size float64) error {
	return fmt.Errorf("%w: %s %.3g, and its variance can be fitted only for sizes from %g to %g; change its units",
		gp.ErrData, what, size, smallest, largest)
}

// WithoutSignal returns m with no kernel, and a solver that takes O(N) time over it.
func WithoutSignal(m gp.Model, d gp.Data) gp.Model {
	m.Kernel = kernels.Constant(0)
	m.Solver = gp.Inducing{Count: 1}
	if d.NoiseCov != nil {
		m.Solver = gp.Dense{}
	}
	return m
}

// HasKnownNoise reports whether the data bring error bars of their own.
func (s *Summary) HasKnownNoise() bool { return len(s.Data.NoiseVar) > 0 || s.Data.NoiseCov != nil }

// TypicalNoise returns the mean noise variance of the rows under m, on its scale.
func (s *Summary) TypicalNoise(m gp.Model) float64 {
	rows, point := Spread(s.X.Len, 256), make([]float64, s.X.Dim)
	var sum float64
	for _, i := range rows {
		if m.Noise != nil {
			sum += m.Noise.At(s.X.Point(point, i))
		}
		if len(s.known) > 0 {
			sum += s.known[i]
		}
	}
	return sum / float64(len(rows))
}
