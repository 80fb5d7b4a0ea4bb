// Package inducing computes Titsias's variational lower bound for M inducing
// points Z, in O(NM²) time and O(M²) memory.
//
// With L·Lᵀ = k(Z, Z), each row has the whitened features v = L⁻¹·k(Z, x). The
// covariance becomes A = V·Vᵀ + D for the diagonal noise D, and the evidence
// loses ½·Σ (k(x, x) − v·v)/D. By Woodbury's identity all of it follows from
// B = I + Vᵀ·D⁻¹·V and Vᵀ·D⁻¹·Y, which are sums over blocks of rows.
package inducing

import (
	"context"
	"errors"
	"fmt"
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Solver is the inducing-point algorithm.
type Solver struct{ Points points.Set }

// matrices is how many M×M arrays are alive at once, on one core.
const matrices = 10

// Cost estimates the core-seconds of one evidence with its gradient on count
// points, or says why the solver cannot take p.
func Cost(p solver.Problem, count int) (float64, error) {
	n, m := float64(p.X.Len), float64(count)
	pairs := (n + m/2) * m * solver.PairCost(p.Kernel, p.X.Dim)
	return 4*solver.SetupCost + 5e-7*n + pairs + (3.5*n+10*m)*m*m*solver.FlopCost, admit(p, count, 0)
}

// admit checks the size of the problem, and the noise of the rows from the given one on.
func admit(p solver.Problem, count, from int) error {
	if p.NoiseCov.Rows > 0 {
		return fmt.Errorf("%w: the inducing solver takes no noise covariance; give a variance per row, or use the dense solver",
			fault.ErrUnsupported)
	}
	for i := from; i < p.X.Len && p.Noise == 0; i++ {
		if p.NoiseAt(i) == 0 {
			return fault.InRows(fault.ErrUnsupported, "the inducing solver needs noise in every row, and %v has none; "+
				"add noise, or use an exact solver", fault.Row(i))
		}
	}
	size := float64(count + p.Y.Dim)
	return p.Memory.Allow(matrices*size*size, fmt.Sprintf("the inducing solver with %d points", count), "use fewer points")
}

// Solve implements solver.Solver.
func (s Solver) Solve(ctx context.Context, p solver.Problem) (solver.Solution, error) {
	if err := admit(p, s.Points.Len, 0); err != nil {
		return nil, err
	}
	f, err := newFeatures(ctx, p.Kernel, s.Points)
	if err != nil {
		return nil, err
	}
	return f.solve(ctx, p)
}

func (f *features) solve(ctx context.Context, p solver.Problem) (solver.Solution, error) {
	f = f.whitenedFor(p)
	sums, err := f.accumulate(ctx, p, 0)
	if err != nil {
		return nil, err
	}
	return newSolution(ctx, p, f, sums)
}

type solution struct {
	*features
	problem solver.Problem
	sums    sums
	inner   linalg.Matrix // the Cholesky factor of B
	weights linalg.Matrix // B⁻¹·Vᵀ·D⁻¹·Y, the features' posterior mean: a row for each column of Y
	summary solver.Summary
}

func newSolution(ctx context.Context, p solver.Problem, f *features, sums sums) (*solution, error) {
	m, columns := f.z.Len, p.Y.Dim
	s := &solution{features: f, problem: p, sums: sums}
	s.inner, s.weights = sums.gram.View(0, 0, m, m).Clone(), sums.gram.View(m, 0, columns, m).Clone()
	for i := range m {
		s.inner.Row(i)[i]++
	}
	var pivot *linalg.PivotError
	if err := linalg.Cholesky(ctx, s.inner); errors.As(err, &pivot) {
		return nil, fmt.Errorf("%w: the noise is lost to rounding beside the kernel's variance; add noise, or use an exact solver",
			fault.ErrNotPositiveDefinite)
	} else if err != nil {
		return nil, err
	}
	if err := linalg.SolveRows(ctx, s.inner, s.weights); err != nil {
		return nil, err
	}
	s.summary = solver.Summary{
		LogDet: sums.logNoise, Quadratic: linalg.New(columns, columns), LowerBound: true, Penalty: sums.weightedLost / 2,
	}
	if p.MissingWeights == nil {
		s.summary.Penalty = max(0, s.summary.Penalty) // only rounding makes it negative
	}
	if sums.prior > 0 {
		s.summary.Unexplained = max(0, sums.lost) / sums.prior
	}
	for i := range m {
		s.summary.LogDet += 2 * math.Log(s.inner.At(i, i))
	}
	for a := range columns {
		for b := range a + 1 {
			entry := sums.gram.At(m+a, m+b) - vecmath.Dot(s.weights.Row(a), s.weights.Row(b))
			s.summary.Quadratic.Set(a, b, entry)
			s.summary.Quadratic.Set(b, a, entry)
		}
	}
	return s, linalg.SolveRowsTransposed(ctx, s.inner, s.weights)
}

func (s *solution) Summary() solver.Summary { return s.summary }

// Extend adds the new rows to the sums and factorises B again, in O(M³) time.
func (s *solution) Extend(ctx context.Context, p solver.Problem) (solver.Solution, error) {
	if err := admit(p, s.z.Len, s.problem.X.Len); err != nil {
		return nil, err
	}
	if p.MissingWeights != nil || s.problem.MissingWeights != nil { // the old rows' weights may have changed
		return s.solve(ctx, p)
	}
	f := s.whitenedFor(p)
	sums, err := f.accumulate(ctx, p, s.problem.X.Len)
	if err != nil {
		return nil, err
	}
	sums.add(&s.sums)
	return newSolution(ctx, p, f, sums)
}
