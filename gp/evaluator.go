package gp

import (
	"context"
	"sync"

	"example.com/covary/internal/solver"
)

// Evaluator computes the evidence of one model on one data set for many
// parameter values, as an optimiser or a sampler needs. It copies and checks
// the data once, chooses the solver and any inducing points once, and reuses its
// buffers. It is safe for concurrent use; each concurrent call has its own buffers.
type Evaluator struct {
	model   Model
	solver  Solver
	system  system
	repeats func() error // the objection to a shared noise of 0, if any

	mu   sync.Mutex
	idle []solver.Workspace
}

// Evaluator returns an evaluator for m and d. The parameters of m guide its
// choice of solver and inducing points.
func (m Model) Evaluator(ctx context.Context, d Data) (*Evaluator, error) {
	data, err := d.own()
	if err != nil {
		return nil, err
	}
	e := &Evaluator{model: m}
	if e.system, err = newSystem(m, data); err != nil {
		return nil, err
	}
	problem := e.system.problem(m)
	if e.solver, err = resolve(ctx, m.Solver, problem, true); err != nil {
		return nil, err
	}
	problem.Noise = 0
	e.repeats = sync.OnceValue(func() error { return checkRepeats(problem, 0) })
	return e, nil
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

func (e *Evaluator) evaluate(ctx context.Context, values []float64, withGradient bool) (evidence Evidence, grad []float64, err error) {
	m, err := e.model.WithParams(values)
	if err == nil {
		err = m.check(e.system.data.x.Set)
	}
	if err == nil && m.sharedNoise() == 0 {
		err = e.repeats()
	}
	if err != nil {
		return evidence, nil, err
	}
	workspace := e.borrow()
	defer e.giveBack(workspace)
	solved, err := workspace.Solve(ctx, e.system.problem(m), solver.Need{Gradient: withGradient})
	if err != nil {
		return evidence, nil, err
	}
	evidence, trend, err := e.system.integrate(ctx, solved.Summary())
	if err != nil || !withGradient {
		return evidence, nil, err
	}
	grad, err = solved.Gradient(ctx, trend.mix(), nil)
	if err == nil {
		grad, err = m.finishGradient(grad)
	}
	return evidence, grad, err
}

func (e *Evaluator) borrow() solver.Workspace {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.idle) == 0 {
		return e.solver.algorithm().NewWorkspace()
	}
	workspace := e.idle[len(e.idle)-1]
	e.idle = e.idle[:len(e.idle)-1]
	return workspace
}

func (e *Evaluator) giveBack(workspace solver.Workspace) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.idle = append(e.idle, workspace)
}
