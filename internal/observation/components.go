package observation

import (
	"context"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/anderson"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/solver"
)

// components regresses the cosine and the sine of a direction. It is a loop that is settled at once.
type components struct {
	Problem
	workspace solver.Workspace
	targets   [][]float64
	total     latent.Evidence
}

func newComponents(p Problem, w solver.Workspace) *components {
	return &components{Problem: p, workspace: w, targets: likelihood.Direction{}.Components(p.rows.Y)}
}

// regression returns the problem of component k.
func (c *components) regression(k int) solver.Problem {
	problem := c.Gaussian()
	own, _ := c.system.Pseudo(c.Kernel)
	vecmath.Axpy(own.Y.Column(0), c.guess.Y, -1)
	vecmath.Axpy(own.Y.Column(0), c.targets[k], 1)
	problem.Y = own.Y
	return problem
}

func (*components) start() []float64 { return []float64{0} }

func (c *components) step(ctx context.Context) anderson.Map {
	return anderson.Map{Damping: 1, Apply: func(state, next []float64) (float64, error) {
		copy(next, state)
		c.total = latent.Evidence{}
		for k := range c.targets {
			fit, err := c.system.Evaluate(ctx, c.workspace, c.regression(k), solver.Need{})
			if err != nil {
				return 0, err
			}
			before := c.total
			c.total = fit.Evidence
			c.total.Log, c.total.ChiSquare = before.Log+fit.Evidence.Log, before.ChiSquare+fit.Evidence.ChiSquare/2
		}
		return c.total.Log, nil
	}}
}

func (c *components) evidence() latent.Evidence { return c.total }

func (c *components) gradient(ctx context.Context, _ []float64) (sum []float64, _ error) {
	for k := range c.targets {
		fit, err := c.system.Evaluate(ctx, c.workspace, c.regression(k), solver.Need{Gradient: true})
		if err != nil {
			return nil, err
		}
		gradient, err := c.gaussianGradient(ctx, fit)
		if err != nil {
			return nil, err
		}
		addTo(gradient, sum)
		sum = gradient
	}
	return sum, nil
}

func (c *components) finish(ctx context.Context, algorithm solver.Solver, _ []float64, post *Posterior) error {
	post.targets = c.targets
	for k := range c.targets {
		f, err := c.system.Solve(ctx, algorithm, c.regression(k))
		if err != nil {
			return err
		}
		post.Functions = append(post.Functions, f)
	}
	return nil
}
