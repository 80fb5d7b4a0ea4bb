// Package solver is the contract between package gp and the algorithms that
// condition on data. With A = k(X, X) + noise, a solver supplies results about
// A⁻¹ and never a factor of it. Trends, means, transforms and checks on the
// input are written once, in gp; the dense solver is the oracle for the others.
package solver

import (
	"context"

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

// Workspace evaluates problems that differ only in their kernel's parameters
// and their Noise, reusing its memory and whatever depends on the data alone.
type Workspace interface {
	// Evaluate returns the summary and, unless mix is nil, the gradient that
	// Solution.Gradient gives for mix(summary).
	Evaluate(ctx context.Context, p Problem, mix func(Summary) (linalg.Matrix, error)) (Summary, []float64, error)
}

// Evaluate is the end of Workspace.Evaluate, for a problem that has been solved.
func Evaluate(ctx context.Context, s Solution, mix func(Summary) (linalg.Matrix, error)) (_ Summary, grad []float64, _ error) {
	if mix == nil {
		return s.Summary(), nil, nil
	}
	rows, err := mix(s.Summary())
	if err == nil {
		grad, err = s.Gradient(ctx, rows)
	}
	return s.Summary(), grad, err
}

// Solution is a solved problem. It is immutable, and safe for concurrent use.
type Solution interface {
	Summary() Summary
	// Gradient differentiates −½·LogDet − ½·Σᵣ mixᵣ·Quadratic·mixᵣᵀ − Penalty,
	// over the rows r of mix, by each of the kernel's parameters and then by Noise.
	Gradient(ctx context.Context, mix linalg.Matrix) ([]float64, error)
	Predict(ctx context.Context, q Query) (Prediction, error)
	// Solved returns A⁻¹Y, with one row for each column of Y. It is not to be changed.
	Solved(ctx context.Context) (linalg.Matrix, error)
	// InverseDiagonal returns the diagonal of A⁻¹. If A only approximates the
	// covariance, missing is the prior variance that it leaves out of each row.
	InverseDiagonal(ctx context.Context) (diagonal, missing []float64, err error)
	// Weights returns k(x, X)·A⁻¹, with one row for each point of x.
	Weights(ctx context.Context, x points.Set) (linalg.Matrix, error)
	// Extend solves p, which is this solution's problem with more rows at its end.
	Extend(ctx context.Context, p Problem) (Solution, error)
}

// Mixed returns mix·solved, for what Solution.Solved returned. Each has one row,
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
	// Approximate says that A is not the exact covariance. Penalty is then what
	// the evidence must lose to be a lower bound, and Unexplained the share of
	// the prior variance at the rows that A leaves out.
	Approximate          bool
	Penalty, Unexplained float64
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
