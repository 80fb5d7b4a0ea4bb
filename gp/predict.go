package gp

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Predictor is what predicts: a [*Posterior] or a [*Mixture] of them. The
// methods are documented on Posterior. Only this package implements it, so it
// may gain methods.
type Predictor interface {
	Mean(ctx context.Context, x mat.Matrix) ([]float64, error)
	Predict(ctx context.Context, x mat.Matrix) (*Marginals, error)
	Joint(ctx context.Context, x mat.Matrix) (*Joint, error)
	Sample(ctx context.Context, x mat.Matrix, count int, seed uint64) (*mat.Dense, error)
	LeaveOneOut(ctx context.Context) (*Marginals, error)
	Data() Data
	Len() int
	// Members returns the posteriors with their weights, heaviest first.
	Members() []Member

	isPredictor()
}

func (*Posterior) isPredictor() {}

// Members returns p alone, with weight 1.
func (p *Posterior) Members() []Member { return []Member{{Posterior: p, Weight: 1}} }

// checkPredictor refuses a nil predictor, and one that this package did not make.
func checkPredictor(p Predictor) error {
	made := false
	switch p := p.(type) {
	case *Posterior:
		made = p != nil && p.inner != nil
	case *Mixture:
		made = p != nil && len(p.members) > 0
	}
	if !made {
		return fmt.Errorf("%w: the predictor is nil or empty; make one with Model.Condition, NewMixture or Load", ErrModel)
	}
	return nil
}

// inputs checks and copies query points.
func (p *Posterior) inputs(x mat.Matrix) (points.Set, error) {
	set, err := points.View(x)
	if err == nil {
		err = p.checkInputs(set)
	}
	return set, err
}

func (p *Posterior) checkInputs(x points.Set) error {
	if known := p.data.x; x.Len > 0 && known.Len > 0 && x.Dim != known.Dim {
		return fmt.Errorf("%w: the points have %d columns and the model's data %d; give one row per point", ErrData, x.Dim, known.Dim)
	}
	if err := kernels.Check(p.model.Kernel, x); err != nil {
		return err
	}
	return p.inner.Check(x.Dim)
}

// Mean returns the predictive mean at each row of x. Where that is the mean of f,
// as it is on the plain scale, it skips the variances and takes O(NM) time.
func (p *Posterior) Mean(ctx context.Context, x mat.Matrix) ([]float64, error) {
	if !p.inner.Linear() {
		m, err := p.Predict(ctx, x)
		if err != nil {
			return nil, err
		}
		return m.Mean, nil
	}
	set, err := p.inputs(x)
	if err != nil {
		return nil, err
	}
	f, err := p.inner.Functions[0].At(ctx, solver.Query{X: set, Detail: solver.Means, Summand: solver.Whole})
	return f.Mean, err
}

// Predict returns the distribution at each row of x on its own, in O(N²M) time
// and O(N + M) memory. An observation there has the model's noise, or an exposure
// of 1; see [Marginals.WithNoise] and [Marginals.WithExposure].
func (p *Posterior) Predict(ctx context.Context, x mat.Matrix) (*Marginals, error) {
	set, err := p.inputs(x)
	if err != nil {
		return nil, err
	}
	functions, predictions, err := p.inner.Predict(ctx, set, solver.Variances)
	if err != nil {
		return nil, err
	}
	return newMarginals([]weighted{{Predictions: predictions}}, informed(functions)), nil
}

// informed returns the average over the latent functions.
func informed(functions []latent.Gaussian) []float64 {
	if len(functions) == 1 {
		return functions[0].Informed
	}
	average := make([]float64, len(functions[0].Informed))
	for _, f := range functions {
		vecmath.Axpy(average, f.Informed, 1/float64(len(functions)))
	}
	return average
}

// LeaveOneOut returns, for each row, the prediction of its y from all the other
// rows, with the parameters as they are. It includes the row's own known noise
// or exposure. With P = A⁻¹ − A⁻¹HG⁻¹HᵀA⁻¹, which is A⁻¹ if there is no trend, the
// mean is yᵢ − (Py)ᵢ/Pᵢᵢ and the variance 1/Pᵢᵢ. Under a [Likelihood], the other
// rows keep the Gaussians that stand in for them. It takes O(N³) time.
//
// It measures interpolation, and so flatters a forecast.
func (p *Posterior) LeaveOneOut(ctx context.Context) (*Marginals, error) {
	predictions, err := p.inner.LeaveOneOut(ctx)
	if err != nil {
		return nil, err
	}
	return newMarginals([]weighted{{Predictions: predictions}}, nil), nil
}
