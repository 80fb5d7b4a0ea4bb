package observation

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/anderson"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/solver"
)

// censoring is expectation propagation for censored rows. Each has a site on its noisy
// value, f plus noise, so the site's variance adds to the row's noise. The other rows stay
// as they are, and the noise keeps its Gaussian gradient.
//
// The state holds the precision of each site, and then that times its distance from the limit.
type censoring struct {
	Problem
	workspace solver.Workspace
	censored  []int
	unit      float64   // of the state, on the model's scale
	rowNoise  []float64 // each row's variance without its site
	pseudo    solver.Problem
	left      []float64 // what the trend's frame leaves of the targets

	// Of the last state:
	heldOut latent.HeldOut
	total   latent.Evidence
}

func newCensoring(p Problem, w solver.Workspace) *censoring {
	c := &censoring{Problem: p, workspace: w, rowNoise: p.fittedNoise()}
	c.unit = cmp.Or(stat.PopStdDev(p.guess.Y, nil)/4, 1)
	addTo(c.rowNoise, p.guess.NoiseVar)
	c.pseudo, c.left = p.system.Pseudo(p.Kernel)
	copy(c.pseudo.NoiseVar, c.rowNoise)
	for i, variance := range c.rowNoise {
		// Variance that a solver leaves out costs every row the same, whatever its site.
		c.pseudo.MissingWeights = append(c.pseudo.MissingWeights, 0.5/variance)
		if !p.rows.exact(i) {
			c.censored = append(c.censored, i)
		}
	}
	return c
}

func (c *censoring) start() []float64 {
	state := slices.Repeat([]float64{1}, len(c.censored))
	for _, i := range c.censored {
		state = append(state, c.rows.Censored[i])
	}
	return state
}

// site returns that of the j-th censored row, with its mean measured from the limit.
func (c *censoring) site(state []float64, j int) predictive.Gaussian {
	return predictive.Gaussian{Mean: c.unit * state[len(c.censored)+j] / state[j], Variance: c.unit * c.unit / state[j]}
}

func (c *censoring) handDown(state []float64) {
	for j, i := range c.censored {
		site := c.site(state, j)
		c.pseudo.Y.Column(0)[i], c.pseudo.NoiseVar[i] = c.left[i]+site.Mean, c.rowNoise[i]+site.Variance
	}
}

func (c *censoring) step(ctx context.Context) anderson.Map {
	count := len(c.censored)
	apply := func(state, next []float64) (float64, error) {
		c.handDown(state)
		fit, err := c.system.Evaluate(ctx, c.workspace, c.pseudo, solver.Need{Residuals: true})
		if err == nil {
			err = fit.LeaveOneOut(ctx, &c.heldOut)
		}
		if err != nil {
			return 0, err
		}
		c.total, c.heldOut.Missing = fit.Evidence, slices.Clone(c.heldOut.Missing) // it is the workspace's
		if count > 0 {
			c.total.LowerBound, c.total.Approximate = false, true
		}
		for j, i := range c.censored {
			site, residual, precision := c.site(state, j), c.heldOut.Residual[i], c.heldOut.Precision[i]
			cavity := predictive.Gaussian{Mean: site.Mean - residual, Variance: max(1/precision-site.Variance, c.rowNoise[i], 1e-12*site.Variance)}
			matched, logMass := likelihood.Tobit{}.Beyond(cavity, c.rows.Censored[i])
			matched.Precision = max(matched.Precision, weakestSite/cavity.Variance)
			next[j], next[count+j] = matched.Precision*c.unit*c.unit, (matched.Precision*matched.Center+matched.Slope)*c.unit
			c.total.Log += logMass - logPredictive(c.heldOut.Residual[i:i+1], c.heldOut.Precision[i:i+1])
		}
		return c.total.Log, nil
	}
	confine := func(far, near []float64) {
		keepPositive(sites{precision: far[:count], shift: far[count:]}, sites{precision: near[:count], shift: near[count:]})
	}
	// With little noise, a site's precision is a million units, and rounding alone moves it by more than one.
	return anderson.Map{Apply: apply, Confine: confine, Damping: 1, Relative: true}
}

func (c *censoring) evidence() latent.Evidence { return c.total }

// gradient holds the sites still. At the fixed point, moving them changes nothing.
func (c *censoring) gradient(ctx context.Context, _ []float64) ([]float64, error) {
	fit, err := c.system.Evaluate(ctx, c.workspace, c.pseudo, solver.Need{Gradient: true})
	if err != nil {
		return nil, err
	}
	byRow := make([]float64, len(c.rowNoise))
	byKernel, _, err := fit.Gradient(ctx, byRow)
	for i, missing := range c.heldOut.Missing { // the solver takes its weights for constants
		byRow[i] += missing * c.pseudo.MissingWeights[i] / c.rowNoise[i]
	}
	return append(byKernel, c.noise().Gradient(c.rows.X, vecmath.Sum(byRow), byRow)...), err
}

func (c *censoring) finish(ctx context.Context, algorithm solver.Solver, state []float64, post *Posterior) error {
	c.workspace = nil // its memory is needed now
	f, err := c.system.Solve(ctx, algorithm, c.pseudo)
	targets := slices.Clone(c.guess.Y)
	for j, i := range c.censored {
		targets[i] += c.site(state, j).Mean
	}
	post.Functions, post.rowNoise, post.targets = []*latent.Process{f}, c.rowNoise, [][]float64{targets}
	return err
}
