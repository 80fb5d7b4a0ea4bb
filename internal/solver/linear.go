package solver

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// Linear answers linear questions. A linear functional L of the function is
// Gaussian too: its Prediction has Lk(·, X) for k(x, X), and LLk for k(x, x).
type Linear interface {
	// Slopes returns the means and variances of l at each point of x, which is
	// not empty. The kernel has passed l.Check.
	Slopes(ctx context.Context, x points.Set, l Slope) (Prediction, error)
	// Total returns the means and the variance of Σᵢ weightsᵢ·f(xᵢ), as a
	// Prediction at one point. It forms no matrix of all pairs of points.
	Total(ctx context.Context, x points.Set, weights []float64) (Prediction, error)
}

// Conditioner finishes the answers to linear questions for a solver that sees a
// question only through its covariance with some points, its anchors.
type Conditioner struct {
	Kernel  kernels.Kernel
	Anchors points.Set
	Columns int // of Y
	// Condition takes a row of covariances with the anchors for each question, and
	// may overwrite them. It stores the means, and takes what the data explain off
	// the variances. It is called from several goroutines at once.
	Condition func(ctx context.Context, cross, means linalg.Matrix, variances []float64) error
}

// Slopes implements Linear.
func (c Conditioner) Slopes(ctx context.Context, x points.Set, l Slope) (Prediction, error) {
	variances, err := l.Prior(c.Kernel, x)
	if err != nil {
		return Prediction{}, err
	}
	const rows = linalg.StripeRows
	out := Prediction{Means: linalg.New(x.Len, c.Columns), Variances: variances}
	return out, parallel.For(ctx, (x.Len+rows-1)/rows, func(ctx context.Context, task int) error {
		from, to := task*rows, min((task+1)*rows, x.Len)
		cross := linalg.Borrow(to-from, c.Anchors.Len)
		defer cross.Release()
		if err := l.Cross(cross.Matrix, c.Kernel, x.Slice(from, to), c.Anchors); err != nil {
			return err
		}
		return c.Condition(ctx, cross.Matrix, out.Means.View(from, 0, to-from, c.Columns), variances[from:to])
	})
}

// Total implements Linear.
func (c Conditioner) Total(ctx context.Context, x points.Set, weights []float64) (Prediction, error) {
	prior, err := TotalPrior(ctx, c.Kernel, x, weights)
	if err != nil {
		return Prediction{}, err
	}
	cross, err := TotalCross(ctx, c.Kernel, x, weights, c.Anchors)
	if err != nil {
		return Prediction{}, err
	}
	out := Prediction{Means: linalg.New(1, c.Columns), Variances: []float64{prior}}
	return out, c.Condition(ctx, cross, out.Means, out.Variances)
}
