package observation

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/anderson"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/solver"
)

// loop is a sequence of Gaussian problems, as a map of a state to the next.
type loop interface {
	// start returns a first state.
	start() []float64
	// step returns the map. Each use solves the problems that a state stands for.
	step(ctx context.Context) anderson.Map
	// These answer for the state that the map was last applied to.
	evidence() latent.Evidence
	gradient(ctx context.Context, state []float64) ([]float64, error)
	// finish conditions post on the problems that the state stands for.
	finish(ctx context.Context, algorithm solver.Solver, state []float64, post *Posterior) error
}

// settle runs p's loop to its fixed point, from the given state unless that is nil.
// Of a final loop only the evidence and finish are asked.
func (p Problem) settle(ctx context.Context, w solver.Workspace, from []float64, tolerance float64, sequence *anderson.Sequence, final bool) (loop, []float64, error) {
	var l loop
	switch own := p.Likelihood.(type) {
	case likelihood.Discrete:
		l = newPropagation(p, own, w, sequence != nil)
	case likelihood.Tobit:
		l = newCensoring(p, w)
	case likelihood.Direction:
		l = newComponents(p, w)
	default:
		l = newReweighting(p, w)
	}
	state := slices.Clone(from)
	if from == nil {
		state = l.start()
	}
	// The tolerance is on the largest change in any row, and among many rows a few are always slow.
	tolerance = min(max(tolerance, resultTolerance*math.Sqrt(float64(p.rows.X.Len)/20)), searchTolerance)
	step := l.step(ctx)
	step.Sequence, step.Coasts = sequence, final && p.Discrete() // its sites are all that finish needs
	err := step.Solve(state, tolerance)
	if errors.Is(err, anderson.ErrUnsettled) {
		err = p.unsettled()
	}
	return l, state, err
}

func (p Problem) unsettled() error {
	if p.Discrete() || p.Censored() {
		return fmt.Errorf("%w: expectation propagation did not settle. The kernel's variance may be far too large, "+
			"or the trend alone may separate the rows; use a smaller variance or a smaller trend", fault.ErrModel)
	}
	return fmt.Errorf("%w: the rows' noise variances did not settle; the noise may be far too small for these data", fault.ErrModel)
}

func (p Problem) evaluateLoop(ctx context.Context, w Workspace, withGradient bool) (latent.Evidence, []float64, error) {
	var from []float64
	var sequence *anderson.Sequence
	tolerance := resultTolerance
	if w.Start != nil {
		from, tolerance, sequence = w.Start.sequence.Next, searchTolerance, &w.Start.sequence
	}
	l, state, err := p.settle(ctx, w.Solver, from, tolerance, sequence, false)
	if err != nil {
		return latent.Evidence{}, nil, err
	}
	evidence := p.ofY(l.evidence())
	if !withGradient {
		return evidence, nil, nil
	}
	gradient, err := l.gradient(ctx, state)
	return evidence, gradient, err
}

// Cost turns a solver's cost of one gradient on so many rows into that of m's,
// in core-seconds. A loop is taken to start warm.
func (m Model) Cost(gaussian float64, rows int) float64 {
	if !m.Iterative() {
		return gaussian
	}
	return warmRounds * float64(m.functions()) * (gaussian + secondsPerRow*float64(rows))
}
