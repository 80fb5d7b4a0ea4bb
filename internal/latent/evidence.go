package latent

import (
	"context"
	"errors"
	"fmt"
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Evidence has the fields of gp.Evidence, which documents them.
type Evidence struct {
	Log         float64
	ChiSquare   float64
	Freedom     int
	Restricted  bool
	LowerBound  bool
	Unexplained float64
	Approximate bool
	Discrete    bool
}

// trendFit is the posterior of the trend's weights, in its frame.
type trendFit struct {
	weights []float64     // G⁻¹HᵀA⁻¹y, with G = HᵀA⁻¹H
	root    linalg.Matrix // lower triangular, with rootᵀ·root = G⁻¹
}

// evidence integrates the trend's weights out of a solver's summary. With H the trend's
// q functions at the n rows, and G = HᵀA⁻¹H, the log evidence is
// −½(χ² + ln det A + ln det G + (n − q)·ln 2π) (Rasmussen and Williams, equation 2.45).
func (s System) evidence(ctx context.Context, summary solver.Summary) (Evidence, trendFit, error) {
	n, q := s.x.Len, s.frame.size
	fit := trendFit{root: summary.Quadratic.View(1, 1, q, q).Clone()} // G, then its factor, then that factor's inverse
	var pivot *linalg.PivotError
	if err := linalg.Cholesky(ctx, fit.root); errors.As(err, &pivot) {
		return Evidence{}, fit, fmt.Errorf("%w: under this kernel and noise, the rows do not determine function %d of the trend; "+
			"use a smaller trend, or more noise", fault.ErrNotPositiveDefinite, pivot.Row)
	} else if err != nil {
		return Evidence{}, fit, err
	}
	if err := linalg.InvertLower(ctx, fit.root); err != nil {
		return Evidence{}, fit, err
	}
	e := Evidence{
		ChiSquare: summary.Quadratic.At(0, 0), Freedom: n - q, Restricted: q > 0,
		LowerBound: summary.LowerBound, Unexplained: summary.Unexplained, Approximate: summary.Approximate,
	}
	fit.weights = make([]float64, q)
	for j := range q {
		row := fit.root.Row(j)
		clear(row[j+1:])
		whitened := vecmath.Dot(row, summary.Quadratic.Row(0)[1:])
		vecmath.Axpy(fit.weights, row, whitened)
		e.ChiSquare -= whitened * whitened
		e.Log += math.Log(row[j])
	}
	e.ChiSquare = max(e.ChiSquare, 0)
	e.Log -= (e.ChiSquare+summary.LogDet+float64(n-q)*math.Log(2*math.Pi))/2 + s.frame.logDet() + summary.Penalty
	if math.IsNaN(e.Log) || math.IsInf(e.Log, 0) {
		return e, fit, fmt.Errorf("%w: the log evidence is %v; the model's variances are far out of scale with y", fault.ErrModel, e.Log)
	}
	return e, fit, nil
}

// mix returns [1, −weightsᵀ; 0, root], which makes a solver's gradient that of the
// evidence. Row 0 turns the columns [y H] into the residual y − H·weights, and the
// other rows give the derivative of −½·ln det G.
func (f trendFit) mix() linalg.Matrix {
	q := len(f.weights)
	mix := linalg.New(1+q, 1+q)
	mix.Set(0, 0, 1)
	vecmath.Scale(mix.Row(0)[1:], f.weights, -1)
	mix.View(1, 1, q, q).CopyFrom(f.root)
	return mix
}

// whiten stores root·r in dst, so that the dot product of two results is rᵀG⁻¹r′.
func (f trendFit) whiten(dst, r []float64) {
	for j := range dst {
		dst[j] = vecmath.Dot(f.root.Row(j), r)
	}
}
