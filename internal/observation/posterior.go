package observation

import (
	"context"
	"slices"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/solver"
)

// Posterior is a solved problem. It is immutable, and safe for concurrent use.
type Posterior struct {
	Problem
	// Functions holds the latent function, or one for each class or component of a direction.
	Functions []*latent.Process
	Evidence  latent.Evidence
	// RowWeights is E[τ] for each row under Student's t, and otherwise nil.
	RowWeights []float64

	algorithm solver.Solver
	state     []float64       // where the loop ended
	logNoise  *latent.Process // of varying noise
	targets   [][]float64     // what each function was fitted to, if not y on its scale
	rowNoise  []float64       // if not nil, each row's variance without its weight or its site
}

// Solve conditions on the rows.
func (p Problem) Solve(ctx context.Context, algorithm solver.Solver) (*Posterior, error) {
	post := &Posterior{Problem: p, algorithm: algorithm}
	if !p.iterates() {
		f, err := p.system.Solve(ctx, algorithm, p.Gaussian())
		if err != nil {
			return nil, err
		}
		post.Functions, post.Evidence = slices.Repeat([]*latent.Process{f}, p.functions()), p.ofY(f.Evidence)
		return post, nil
	}
	l, state, err := p.settle(ctx, algorithm.NewWorkspace(), nil, resultTolerance, nil, true)
	if err != nil {
		return nil, err
	}
	post.state, post.Evidence = state, p.ofY(l.evidence())
	return post, l.finish(ctx, algorithm, state, post)
}

// functions returns the number of latent functions.
func (m Model) functions() int {
	if likelihood, ok := m.Likelihood.(interface{ Functions() int }); ok {
		return likelihood.Functions()
	}
	return 1
}

// Append returns p with more rows, which are the last of all. It is for a model
// without a loop: under one, new rows change what the old ones hand down.
func (p Problem) Append(all, more Rows) (Problem, error) {
	targets, err := p.Targets(more)
	if err != nil {
		return p, err
	}
	p.rows = all
	p.jacobian = p.jacobian.plus(p.Model, more)
	p.system, err = p.system.Append(all.X, targets)
	return p, err
}

// Extend is Solve for a problem that Append made from old's.
func (p Problem) Extend(ctx context.Context, old *Posterior) (*Posterior, error) {
	f, err := p.system.Extend(ctx, old.Functions[0], p.Gaussian())
	if err != nil {
		return nil, err
	}
	return &Posterior{Problem: p, Functions: []*latent.Process{f}, Evidence: p.ofY(f.Evidence), algorithm: old.algorithm}, nil
}

// Gradient returns what [Problem.Evaluate] would.
func (p *Posterior) Gradient(ctx context.Context) ([]float64, error) {
	if !p.iterates() {
		return p.gaussianGradient(ctx, p.Functions[0].Fit)
	}
	l, state, err := p.settle(ctx, p.algorithm.NewWorkspace(), p.state, searchTolerance, nil, false)
	if err != nil {
		return nil, err
	}
	return l.gradient(ctx, state)
}

// Predict returns the posterior of each latent function at x, and the
// distributions of new observations there.
func (p *Posterior) Predict(ctx context.Context, x points.Set, detail solver.Detail) ([]latent.Gaussian, predictive.Predictions, error) {
	var b predictive.Beliefs
	var all []latent.Gaussian
	for _, f := range p.Functions {
		g, err := f.At(ctx, solver.Query{X: x, Detail: detail, Summand: solver.Whole})
		if err != nil {
			return nil, nil, err
		}
		all, b.Mean, b.Variance = append(all, g), append(b.Mean, g.Mean), append(b.Variance, g.Variance)
	}
	noise, err := p.NoiseAt(ctx, x)
	if err != nil {
		return nil, nil, err
	}
	b.ObservedVar = noise
	addTo(b.ObservedVar, b.Variance[0])
	return all, p.predictions(x, b), nil
}

// NoiseAt returns the variance of the noise at each point, on the model's scale.
func (p *Posterior) NoiseAt(ctx context.Context, x points.Set) ([]float64, error) {
	known, err := p.noise().Known(x)
	if err != nil {
		return nil, err
	}
	shared, byRow := p.noise().Fitted(x)
	noise := slices.Repeat([]float64{shared}, x.Len)
	addTo(noise, known, byRow)
	if p.logNoise == nil {
		return noise, nil
	}
	return noise, p.noiseDesign.multiply(ctx, noise, p.logNoise, x)
}

// LeaveOneOut returns the distribution of each row's y, given the other rows.
func (p *Posterior) LeaveOneOut(ctx context.Context) (predictive.Predictions, error) {
	b, rowNoise := predictive.Beliefs{Exposure: p.rows.Exposure}, p.rowNoise
	if p.logNoise != nil {
		var err error
		if rowNoise, err = p.noiseDesign.leaveOneOut(ctx, rowNoise, p.guess.NoiseVar, p.logNoise); err != nil {
			return nil, err
		}
	}
	for k, f := range p.Functions {
		var held latent.HeldOut
		if err := f.LeaveOneOut(ctx, &held); err != nil {
			return nil, err
		}
		n := len(held.Residual)
		mean, variance := make([]float64, n), make([]float64, n)
		b.ObservedVar = make([]float64, n)
		for i, precision := range held.Precision {
			mean[i] = p.target(k, i) - held.Residual[i]
			b.ObservedVar[i] = 1 / precision
			variance[i] = max(0, b.ObservedVar[i]-f.Problem.NoiseAt(i))
			if rowNoise != nil {
				b.ObservedVar[i] = variance[i] + rowNoise[i]
			}
		}
		addTo(variance, held.Missing)
		addTo(b.ObservedVar, held.Missing)
		b.Mean, b.Variance = append(b.Mean, mean), append(b.Variance, variance)
	}
	return p.predictions(p.rows.X, b), nil
}

// target returns what latent function k was fitted to in row i.
func (p *Posterior) target(k, i int) float64 {
	if p.targets == nil {
		return p.inRow(p.rows.X, i).Scale.Apply(p.rows.Y[i])
	}
	return p.targets[k][i]
}
