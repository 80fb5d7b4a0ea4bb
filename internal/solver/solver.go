// Package solver is the contract between package latent and the algorithms that
// condition on data. With A = k(X, X) + noise, a solver supplies results about
// A⁻¹ and never a factor of it. The mean and the trend are handled in latent, and
// transforms and likelihoods in observation. The dense solver is the oracle for the others.
package solver

import (
	"context"
	"math/rand/v2"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/kernels"
)

// Solver is an algorithm with its settings.
type Solver interface {
	Solve(ctx context.Context, p Problem) (Solution, error)
	// NewWorkspace returns buffers for one goroutine's evaluations.
	NewWorkspace() Workspace
}

// Workspace solves problems that share X, in the same storage, and reuses its
// memory. The kernel, Y (its values and its number of columns), Noise and
// NoiseVar may all differ from call to call.
type Workspace interface {
	// Solve returns an evaluation that is valid, with all that it returns,
	// until the next call. Y and NoiseVar must stay as they are while it is in use.
	Solve(ctx context.Context, p Problem, need Need) (Evaluation, error)
}

// Resumer is an exact Workspace whose evaluations give a gradient after their residuals,
// whatever the Need was, and repeat none of the work. A loop then need not know which round is its last.
type Resumer interface{ Resumes() }

// Resolver is an Evaluation that keeps a factor.
type Resolver interface {
	// SolveAnother returns A⁻¹y in O(N²) time, between InverseDiagonal and Gradient.
	SolveAnother(y []float64) []float64
}

// Need says what an evaluation will be asked for besides its Summary.
type Need struct {
	Gradient  bool
	Residuals bool // Solved and InverseDiagonal
	Rough     bool // an [Estimator] may estimate the gradient
}

// Estimator is a Solver that can estimate a gradient far sooner than it computes one.
type Estimator interface {
	// Estimates reports whether it does so for p, when the Need is Rough.
	Estimates(p Problem) bool
}

// Evaluation is what a solved problem says about its own rows.
//
// Left out, row i has the mean Yᵢ − Solvedᵢ/diagonalᵢ and the variance
// 1/diagonalᵢ. Leave-one-out and expectation propagation both rest on that.
type Evaluation interface {
	Summary() Summary
	// Gradient differentiates −½·LogDet − ½·Σᵣ mixᵣ·Quadratic·mixᵣᵀ − Penalty,
	// over the rows r of mix, by each of the kernel's parameters and then by Noise.
	// Unless byRow is nil, it receives the derivative by each row's own noise variance.
	//
	// On an evaluation from a Workspace it must be the last call, as it may
	// overwrite the factor.
	Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error)
	// Solved returns A⁻¹Y, with one row for each column of Y. It is not to be changed.
	Solved(ctx context.Context) (linalg.Matrix, error)
	// InverseDiagonal returns the diagonal of A⁻¹, which is not to be changed.
	// Without a NoiseCov, 1/diagonal is never under the row's own noise. If A only
	// approximates the covariance, missing is the prior variance that it leaves
	// out of each row.
	InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error)
}

// Solution is a solved problem. It is immutable, and safe for concurrent use.
type Solution interface {
	Evaluation
	Predict(ctx context.Context, q Query) (Prediction, error)
	// Linear returns what answers for slopes and totals.
	Linear() Linear
	// Weights returns k(x, X)·A⁻¹, with one row for each point of x.
	Weights(ctx context.Context, x points.Set) (linalg.Matrix, error)
	// Extend solves p, which is this solution's problem with more rows at its end.
	Extend(ctx context.Context, p Problem) (Solution, error)
}

// Sampler is a Solution that draws from its joint distribution without forming the covariance.
type Sampler interface {
	// Sampler returns a function that stores in dst one draw at x, less its mean.
	Sampler(ctx context.Context, x points.Set) (func(dst []float64, random *rand.Rand), error)
}

// Local is a Solution whose Solved and InverseDiagonal hold out each row by a
// regression of its own, and so are not those of any one matrix A.
type Local interface {
	// Precision returns A⁻¹Y, laid out as by Solved, for the A of the Summary.
	Precision(ctx context.Context) (linalg.Matrix, error)
}

// Mixed returns mix·solved, for what Evaluation.Solved returned. Each has one row,
// and one more for each function of the trend.
func Mixed(mix, solved linalg.Matrix) linalg.Matrix {
	mixed := linalg.New(mix.Rows, solved.Cols)
	for r := range mix.Rows {
		for c, weight := range mix.Row(r) {
			vecmath.Axpy(mixed.Row(r), solved.Row(c), weight)
		}
	}
	return mixed
}

// Summary is what the evidence needs.
type Summary struct {
	LogDet    float64       // ln det A
	Quadratic linalg.Matrix // YᵀA⁻¹Y, both triangles
	// Jitter is the fraction by which the diagonal of A had to be raised.
	Jitter float64
	// LowerBound says that A is not the exact covariance. Penalty is then what
	// the evidence must lose to be a lower bound, and Unexplained the share of
	// the prior variance at the rows that A leaves out.
	LowerBound           bool
	Penalty, Unexplained float64
	// Approximate says that A is not the exact covariance, and that the evidence is no
	// bound: it may lie on either side of the exact one.
	Approximate bool
}

// Detail says how much of a predictive distribution is wanted.
type Detail int

// Each level includes those before it.
const (
	Means Detail = iota
	Variances
	Covariance
)

// Whole is the Summand that stands for the whole kernel.
const Whole = -1

// Query asks for the distribution of the latent function at some points.
type Query struct {
	X      points.Set // not empty
	Detail Detail
	// Summand is an index into kernels.Summands, or Whole. The k of a
	// Prediction is that summand; A is always the whole covariance.
	Summand int
}

// Kernel returns the part of whole that q asks about.
func (q Query) Kernel(whole kernels.Kernel) kernels.Kernel {
	if q.Summand == Whole {
		return whole
	}
	return kernels.Summands(whole)[q.Summand]
}

// Prediction answers a Query. The caller may change it. Rounding may leave a
// variance slightly negative.
type Prediction struct {
	Means      linalg.Matrix // k(x, X)·A⁻¹Y: a row per point, a column per column of Y
	Variances  []float64     // k(x, x) − k(x, X)·A⁻¹·k(X, x)
	Covariance linalg.Matrix // the same for all pairs; only the lower triangle counts
}
