package gp

import (
	"context"
	"fmt"
	"slices"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation"
)

// Posterior is a model conditioned on data. It is immutable, and safe for
// concurrent use. The costs given for its methods are those of [Dense], for N
// rows and M query points; see the other solvers for theirs.
type Posterior struct {
	model  Model
	solver Solver // with every choice made
	data   dataset
	inner  *observation.Posterior
	chosen choice
}

// Condition returns the posterior of m given d, with the parameters as they
// are. With no rows, that is the prior. It takes O(N³) time and O(N²) memory
// under [Dense].
func (m Model) Condition(ctx context.Context, d Data) (*Posterior, error) {
	data, err := d.own()
	if err != nil {
		return nil, err
	}
	return m.condition(ctx, data, m.Solver)
}

// condition uses the given solver, which may have made choices that m.Solver leaves open.
func (m Model) condition(ctx context.Context, data dataset, s Solver) (*Posterior, error) {
	problem, err := m.problem(ctx, data)
	if err != nil {
		return nil, err
	}
	gaussian := problem.Gaussian()
	if err := latent.CheckRepeats(gaussian, 0); err != nil {
		return nil, err
	}
	s, err = resolve(ctx, s, gaussian, false)
	if err != nil {
		return nil, err
	}
	inner, err := problem.Solve(ctx, s.algorithm())
	if err != nil {
		return nil, err
	}
	if m.Solver != nil {
		m.Solver = m.Solver.clone()
	}
	p := &Posterior{model: m, solver: s, data: data, inner: inner}
	p.chosen = p.choiceNow()
	return p, nil
}

// Model returns the model as it was given.
func (p *Posterior) Model() Model {
	m := p.model
	if m.Solver != nil {
		m.Solver = m.Solver.clone()
	}
	return m
}

// Solver returns the solver that was used, with any inducing points that it chose.
func (p *Posterior) Solver() Solver { return p.solver.clone() }

// Data returns a copy of the data, in O(N) time.
func (p *Posterior) Data() Data { return p.data.export() }

// Len returns the number of rows.
func (p *Posterior) Len() int { return p.data.x.Len }

// Evidence returns the evidence, which conditioning has already computed.
func (p *Posterior) Evidence() Evidence { return Evidence(p.inner.Evidence) }

// Jitter returns the fraction of itself that was added to each row's variance
// because the covariance could not be factorised without. It is usually 0, and
// at most 1e-6.
func (p *Posterior) Jitter() float64 { return p.inner.Functions[0].Summary().Jitter }

// RowWeights returns, under [StudentT], how much each row counts beside an
// ordinary one: its noise variance is divided by that. A weight far under 1 marks
// an outlier. Under any other likelihood it returns nil.
func (p *Posterior) RowWeights() []float64 { return slices.Clone(p.inner.RowWeights) }

// Gradient returns the derivative of the log evidence by each parameter, fixed
// ones included, in the order of [Model.Params] and in the parameters' own
// units. It takes O(N³) time and a second N×N matrix, however many there are.
func (p *Posterior) Gradient(ctx context.Context) ([]float64, error) {
	gradient, err := p.inner.Gradient(ctx)
	if err != nil {
		return nil, err
	}
	return p.model.finiteGradient(gradient)
}

func (m Model) finiteGradient(gradient []float64) ([]float64, error) {
	if i := points.FirstNotFinite(gradient); i >= 0 {
		return nil, fmt.Errorf("%w: the gradient by %s is %v; that parameter is far out of scale with the data",
			ErrModel, m.Params()[i].Name, gradient[i])
	}
	return gradient, nil
}
