package gp

import (
	"context"
	"fmt"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Posterior is a model conditioned on data. It is immutable, and safe for
// concurrent use. The costs given for its methods are those of [Dense], for N
// rows and M query points; see the other solvers for theirs.
type Posterior struct {
	model    Model
	solver   Solver // with every choice made
	system   system
	solution solver.Solution
	evidence Evidence
	trend    trendFit
	// firstPenalty is what inducing points cost the evidence when they were chosen.
	firstPenalty float64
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
	system, err := newSystem(m, data)
	if err != nil {
		return nil, err
	}
	problem := system.problem(m)
	if err := checkRepeats(problem, 0); err != nil {
		return nil, err
	}
	if s, err = resolve(ctx, s, problem, false); err != nil {
		return nil, err
	}
	if m.Solver != nil {
		m.Solver = m.Solver.clone()
	}
	solution, err := s.algorithm().Solve(ctx, problem)
	if err != nil {
		return nil, err
	}
	return newPosterior(ctx, m, s, system, solution)
}

func newPosterior(ctx context.Context, m Model, s Solver, system system, solution solver.Solution) (*Posterior, error) {
	evidence, trend, err := system.integrate(ctx, solution.Summary())
	if err != nil {
		return nil, err
	}
	return &Posterior{m, s, system, solution, evidence, trend, solution.Summary().Penalty}, nil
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
func (p *Posterior) Data() Data { return p.system.data.export() }

// Len returns the number of rows.
func (p *Posterior) Len() int { return p.system.data.x.Len }

// Evidence returns the evidence, which conditioning has already computed.
func (p *Posterior) Evidence() Evidence { return p.evidence }

// Jitter returns the fraction of itself that was added to each row's variance
// because the covariance could not be factorised without. It is usually 0, and
// at most 1e-6.
func (p *Posterior) Jitter() float64 { return p.solution.Summary().Jitter }

// Gradient returns the derivative of the log evidence by each parameter, fixed
// ones included, in the order of [Model.Params] and in the parameters' own
// units. It takes O(N³) time and a second N×N matrix, however many there are.
func (p *Posterior) Gradient(ctx context.Context) ([]float64, error) {
	grad, err := p.solution.Gradient(ctx, p.trend.mix(), nil)
	if err != nil {
		return nil, err
	}
	return p.model.finishGradient(grad)
}

// finishGradient turns a solver's gradient into the model's.
func (m Model) finishGradient(grad []float64) ([]float64, error) {
	if _, ok := m.Noise.(sharedNoise); !ok {
		grad = grad[:len(grad)-1]
	}
	if i := points.FirstNotFinite(grad); i >= 0 {
		return nil, fmt.Errorf("%w: the gradient by %s is %v; that parameter is far out of scale with the data",
			ErrModel, m.Params()[i].Name, grad[i])
	}
	return grad, nil
}

// hasCustomPart reports whether k holds a kernel that is not known to be valid.
func hasCustomPart(k kernels.Kernel) bool {
	node := kernels.Describe(k)
	for _, part := range node.Parts {
		if hasCustomPart(part) {
			return true
		}
	}
	return node.Custom != nil
}
