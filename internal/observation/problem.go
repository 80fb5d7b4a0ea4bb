package observation

import (
	"context"
	"slices"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/anderson"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// Problem is a kernel and an observation model, with their rows.
type Problem struct {
	Model
	Kernel kernels.Kernel

	prior       latent.Prior
	rows        Rows
	system      latent.System
	guess       latent.Targets // what a loop starts from
	jacobian    jacobian
	noiseDesign *noiseDesign // for varying noise
}

// NewProblem checks the rows against the model, which has itself been checked.
func NewProblem(ctx context.Context, k kernels.Kernel, m Model, prior latent.Prior, rows Rows) (Problem, error) {
	p := Problem{Model: m, Kernel: k, prior: prior, rows: rows}
	targets, err := m.Targets(rows)
	if err != nil {
		return p, err
	}
	if prior.Trend != nil && rows.X.Len > 0 {
		if err := m.checkLevel(rows); err != nil {
			return p, err
		}
	}
	p.jacobian = p.jacobian.plus(m, rows)
	p.system, err = latent.NewSystem(prior, targets)
	if err != nil || !p.iterates() {
		return p, err
	}
	p.guess = targets
	if noise.IsVarying(m.Noise) {
		p.noiseDesign, err = newNoiseDesign(ctx, rows.X, prior.Memory)
	}
	return p, err
}

// iterates is [Model.Iterative], except that the prior needs no loop.
func (p Problem) iterates() bool { return p.Iterative() && p.rows.X.Len > 0 }

// Inputs returns those of the rows.
func (p Problem) Inputs() points.Set { return p.rows.X }

// Gaussian returns the problem that is handed down, or the first of a loop's.
func (p Problem) Gaussian() solver.Problem {
	shared, byRow := p.noise().Fitted(p.rows.X)
	return p.system.Problem(p.Kernel, shared, byRow)
}

// fittedNoise returns the part of each row's noise variance that depends on parameters.
func (p Problem) fittedNoise() []float64 {
	shared, byRow := p.noise().Fitted(p.rows.X)
	variances := slices.Repeat([]float64{shared}, p.rows.X.Len)
	addTo(variances, byRow)
	return variances
}

// Outline returns a problem of the size and with the noise of the one that m hands
// down, in O(N) time. It is for estimates of cost: its Y holds no values.
func (m Model) Outline(k kernels.Kernel, prior latent.Prior, rows Rows) (solver.Problem, error) {
	targets, err := m.Targets(rows)
	if err != nil {
		return solver.Problem{}, err
	}
	p := solver.Problem{Kernel: k, X: rows.X, Y: points.Set{Len: rows.X.Len, Dim: 1}, NoiseCov: targets.NoiseCov, Memory: prior.Memory}
	if prior.Trend != nil {
		p.Y.Dim += prior.Trend.Len(rows.X.Dim)
	}
	p.Noise, p.NoiseVar = m.noise().Fitted(rows.X)
	if p.NoiseVar != nil {
		addTo(p.NoiseVar, targets.NoiseVar)
	} else if len(targets.NoiseVar) > 0 {
		p.NoiseVar = targets.NoiseVar
	}
	return p, nil
}

// Workspace is the memory for one goroutine's evaluations of one problem.
type Workspace struct {
	Solver solver.Workspace
	// Start, unless nil, makes each loop start where the last one ended.
	Start *Start
	// Rough lets the solver estimate the gradient of a problem that needs no loop.
	Rough bool
}

// Start is where a loop ended. The zero value is no loop yet.
type Start struct{ sequence anderson.Sequence }

// Evaluate returns the evidence and, if asked, its gradient by the kernel's
// parameters and then by the model's.
func (p Problem) Evaluate(ctx context.Context, w Workspace, withGradient bool) (latent.Evidence, []float64, error) {
	if p.iterates() {
		return p.evaluateLoop(ctx, w, withGradient)
	}
	fit, err := p.system.Evaluate(ctx, w.Solver, p.Gaussian(), solver.Need{Gradient: withGradient, Rough: w.Rough})
	if err != nil {
		return latent.Evidence{}, nil, err
	}
	if !withGradient {
		return p.ofY(fit.Evidence), nil, nil
	}
	gradient, err := p.gaussianGradient(ctx, fit)
	return p.ofY(fit.Evidence), gradient, err
}

// ofY turns the evidence of the targets into that of y. The trend's weights take
// their share of the Jacobian, so that the result is the same in any units.
func (p Problem) ofY(e latent.Evidence) latent.Evidence {
	if j, weights := p.jacobian, p.rows.X.Len-e.Freedom; j.rows > 0 {
		e.Log += j.log * float64(j.rows-weights) / float64(j.rows)
	}
	e.Discrete = p.Discrete()
	return e
}

func (p Problem) gaussianGradient(ctx context.Context, fit latent.Fit) ([]float64, error) {
	if p.rows.X.Len == 0 {
		return make([]float64, len(kernels.Params(p.Kernel))+len(p.Params())), nil
	}
	_, byRow := p.noise().Fitted(p.rows.X) // storage, if the noise differs by row
	byKernel, byShared, err := fit.Gradient(ctx, byRow)
	if err != nil {
		return nil, err
	}
	return append(byKernel, p.noise().Gradient(p.rows.X, byShared, byRow)...), nil
}
