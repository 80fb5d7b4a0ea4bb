package gp

import (
	"context"
	"sync"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/observation"
	"example.com/covary/internal/solver"
)

// Evaluator computes the evidence of one model on one data set for many
// parameter values, as an optimiser or a sampler needs. It copies and checks
// the data once, chooses the solver and any inducing points once, and reuses its
// buffers. It is safe for concurrent use; each concurrent call has its own buffers.
type Evaluator struct {
	*shared
	start *warmStart // nil: every loop starts afresh
	rough bool       // the gradient is an estimate
}

// shared is what an evaluator has in common with its warm copies.
type shared struct {
	model   Model
	solver  Solver
	problem observation.Problem
	repeats func() error // the objection to a shared noise of 0, if any

	mu   sync.Mutex
	idle []solver.Workspace
}

type warmStart struct {
	sync.Mutex
	observation.Start
}

// Evaluator returns an evaluator for m and d. The parameters of m guide its
// choice of solver and inducing points.
func (m Model) Evaluator(ctx context.Context, d Data) (*Evaluator, error) {
	data, err := d.own()
	if err != nil {
		return nil, err
	}
	problem, err := m.problem(ctx, data)
	if err != nil {
		return nil, err
	}
	gaussian := problem.Gaussian()
	s, err := resolve(ctx, m.Solver, gaussian, true)
	if err != nil {
		return nil, err
	}
	gaussian.Noise = 0
	repeats := sync.OnceValue(func() error { return latent.CheckRepeats(gaussian, 0) })
	return &Evaluator{shared: &shared{model: m, solver: s, problem: problem, repeats: repeats}}, nil
}

// Warm returns an evaluator for one sequence of nearby values, such as an
// optimiser's path. Under a [Likelihood] or [VaryingNoise], each of its calls
// starts from where the last one ended and settles for an error of about a tenth of the
// change since then, which is several times faster. Its calls then run one at a time.
// It shares the buffers of e, and costs next to nothing.
func (e *Evaluator) Warm() *Evaluator {
	if !e.problem.Iterative() {
		return e
	}
	return &Evaluator{shared: e.shared, start: &warmStart{}}
}

// Rough returns an evaluator for an optimiser's way to a maximum. Its evidence is
// exact. Its gradient uses Hutchinson's trace estimator, and takes about half the time.
// An ascent on it stops a few hundredths short of the maximum log evidence. It shares
// the buffers of e.
//
// It returns e itself where that would save little: with any solver but [Dense],
// under a [Likelihood] or [VaryingNoise], and with few rows for the parameters.
func (e *Evaluator) Rough() *Evaluator {
	estimator, ok := e.solver.algorithm().(solver.Estimator)
	if !ok || e.problem.Iterative() || !estimator.Estimates(e.problem.Gaussian()) {
		return e
	}
	return &Evaluator{shared: e.shared, rough: true}
}

// Solver returns the solver that was chosen, with any inducing points.
func (e *Evaluator) Solver() Solver { return e.solver.clone() }

// Evidence returns the evidence for the given parameter values, which are in
// the order of [Model.Params].
func (e *Evaluator) Evidence(ctx context.Context, values []float64) (Evidence, error) {
	evidence, _, err := e.evaluate(ctx, values, false)
	return evidence, err
}

// Gradient returns the evidence and what [Posterior.Gradient] would.
func (e *Evaluator) Gradient(ctx context.Context, values []float64) (Evidence, []float64, error) {
	return e.evaluate(ctx, values, true)
}

func (e *Evaluator) evaluate(ctx context.Context, values []float64, withGradient bool) (Evidence, []float64, error) {
	m, err := e.model.WithParams(values)
	if err != nil {
		return Evidence{}, nil, err
	}
	if err := m.check(e.problem.Inputs()); err != nil {
		return Evidence{}, nil, err
	}
	problem := e.problem
	problem.Kernel, problem.Model = m.Kernel, m.observation()
	if problem.SharedNoise() == 0 {
		if err := e.repeats(); err != nil {
			return Evidence{}, nil, err
		}
	}
	workspace := observation.Workspace{Rough: e.rough}
	if e.start != nil {
		e.start.Lock()
		defer e.start.Unlock()
		workspace.Start = &e.start.Start
	}
	workspace.Solver = e.borrow()
	defer e.giveBack(workspace.Solver)
	evidence, gradient, err := problem.Evaluate(ctx, workspace, withGradient)
	if err == nil && withGradient {
		gradient, err = m.finiteGradient(gradient)
	}
	return Evidence(evidence), gradient, err
}

func (e *shared) borrow() solver.Workspace {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.idle) == 0 {
		return e.solver.algorithm().NewWorkspace()
	}
	workspace := e.idle[len(e.idle)-1]
	e.idle = e.idle[:len(e.idle)-1]
	return workspace
}

func (e *shared) giveBack(workspace solver.Workspace) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.idle = append(e.idle, workspace)
}
