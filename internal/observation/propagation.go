package observation

import (
	"context"
	"math"
	"slices"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/anderson"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// propagation is expectation propagation (Rasmussen and Williams, §3.6), with all
// rows updated at once. The sites make an ordinary regression, whose leave-one-out
// distributions are the cavities. Each site then moves to where cavity × site has
// the moments of cavity × likelihood.
type propagation struct {
	Problem
	likelihood likelihood.Discrete
	workspace  solver.Workspace
	rough      bool // the quadrature is that for a search
	pseudo     solver.Problem
	left       []float64 // what the trend's frame leaves of the first guess

	// Of the last state:
	heldOut []latent.HeldOut // for each latent function
	last    latent.Fit       // of the last function
	total   latent.Evidence
}

func newPropagation(p Problem, likelihood likelihood.Discrete, w solver.Workspace, rough bool) *propagation {
	e := &propagation{Problem: p, likelihood: likelihood, workspace: w, rough: rough, heldOut: make([]latent.HeldOut, p.functions())}
	e.pseudo, e.left = p.system.Pseudo(p.Kernel)
	return e
}

// sites returns those of each latent function in a state.
func (e *propagation) sites(state []float64) (all []sites) {
	for k := range e.functions() {
		all = append(all, sitesOf(state, k, e.guess))
	}
	return all
}

func (e *propagation) start() []float64 {
	state := make([]float64, 2*e.rows.X.Len*e.functions())
	for k := range e.functions() {
		vecmath.Fill(sitesOf(state, k, e.guess).precision, 1)
	}
	for i := 0; e.Counts() && i < len(e.guess.Y); i++ { // the guess adds half a count; Newton's first step takes it off
		sitesOf(state, 0, e.guess).shift[i] = -0.5 / (e.rows.Y[i] + 0.5) / math.Sqrt(e.guess.NoiseVar[i])
	}
	return state
}

func (e *propagation) step(ctx context.Context) anderson.Map {
	apply := func(state, next []float64) (float64, error) {
		if err := e.regress(ctx, state); err != nil {
			return 0, err
		}
		correction, err := e.match(ctx, state, next)
		e.total.Log += correction
		if err == nil && e.looksAhead(state, next) {
			err = e.lookAhead(ctx, state, next)
		}
		return e.total.Log, err
	}
	return anderson.Map{Apply: apply, Confine: e.confine, Check: e.checkBounded, Damping: 1}
}

// confine keeps each site's precision positive.
func (e *propagation) confine(extrapolated, plain []float64) {
	for k := range e.functions() {
		keepPositive(sitesOf(extrapolated, k, e.guess), sitesOf(plain, k, e.guess))
	}
}

// handDown writes the sites of one latent function into a problem from System.Pseudo.
func (e *propagation) handDown(to solver.Problem, s sites) {
	targets := to.Y.Column(0)
	for i := range targets {
		change, variance := s.at(i)
		targets[i], to.NoiseVar[i] = e.left[i]+change, variance
	}
}

// regress solves each function's regression, for its cavities and its evidence.
func (e *propagation) regress(ctx context.Context, state []float64) error {
	var sum float64
	for k := range e.heldOut {
		e.handDown(e.pseudo, sitesOf(state, k, e.guess))
		fit, err := e.system.Evaluate(ctx, e.workspace, e.pseudo, solver.Need{Residuals: true})
		if err != nil {
			return err
		}
		if err := fit.LeaveOneOut(ctx, &e.heldOut[k]); err != nil {
			return err
		}
		e.heldOut[k].Missing = slices.Clone(e.heldOut[k].Missing) // it is the workspace's
		// The cavities answer for any missing variance, so it is not penalised here too.
		sum += fit.Evidence.Log + fit.Summary().Penalty
		e.total, e.last = fit.Evidence, fit
	}
	e.total.Log, e.total.LowerBound, e.total.Approximate = sum, false, true
	return nil
}

// checkBounded refuses a state in which the trend has run off. If the trend alone
// separates the rows, its flat prior leaves no posterior: the sites then fade, and
// seem to stand still, while the variance grows far beyond the kernel's.
func (e *propagation) checkBounded(state []float64) error {
	for k, own := range e.sites(state) {
		for i, precision := range e.heldOut[k].Precision {
			_, noise := own.at(i)
			variance := noise * (1 - noise*precision)
			if variance < runawayVariance {
				continue
			}
			point := e.rows.X.Point(make([]float64, e.rows.X.Dim), i)
			if variance > runawayVariance+100*e.Kernel.Eval(point, point) && noise*precision < 1-1e-6 {
				return anderson.ErrUnsettled
			}
		}
	}
	return nil
}

func (e *propagation) evidence() latent.Evidence { return e.total }

// gradient holds the sites still for the kernel's parameters, and the cavities
// for the likelihood's. At the fixed point, moving either changes nothing.
func (e *propagation) gradient(ctx context.Context, state []float64) ([]float64, error) {
	gradient := make([]float64, len(kernels.Params(e.Kernel)))
	_, resumes := e.workspace.(solver.Resumer)
	for k, held := range slices.Backward(e.heldOut) {
		fit := e.last
		if !resumes || k < len(e.heldOut)-1 {
			problem := e.pseudo
			e.handDown(problem, sitesOf(state, k, e.guess))
			problem.MissingWeights = missingWeights(held)
			var err error
			if fit, err = e.system.Evaluate(ctx, e.workspace, problem, solver.Need{Gradient: true}); err != nil {
				return nil, err
			}
		}
		byKernel, _, err := fit.Gradient(ctx, nil)
		if err != nil {
			return nil, err
		}
		addTo(gradient, byKernel)
	}
	shaped, ok := e.likelihood.(likelihood.Shaped)
	if !ok {
		return gradient, nil
	}
	byShape, err := e.sumOverBlocks(ctx, e.sites(state), func(b *likelihood.Block, _ int) float64 { return b.Sum(shaped.ByShape) })
	return append(gradient, byShape), err
}

// missingWeights returns −∂ln Zᵢ/∂(the cavity's variance), or nil for an exact solver.
func missingWeights(held latent.HeldOut) []float64 {
	if held.Missing == nil {
		return nil
	}
	weights := make([]float64, len(held.Missing))
	for i, precision := range held.Precision {
		slope := precision * held.Residual[i]
		weights[i] = (precision - slope*slope) / 2
	}
	return weights
}

func (e *propagation) finish(ctx context.Context, algorithm solver.Solver, state []float64, post *Posterior) error {
	e.workspace, e.heldOut, e.last = nil, nil, latent.Fit{} // their memory is needed now
	for k := range e.functions() {
		problem := e.pseudo
		if k > 0 { // a solution keeps its problem
			problem, _ = e.system.Pseudo(e.Kernel)
		}
		e.handDown(problem, sitesOf(state, k, e.guess))
		f, err := e.system.Solve(ctx, algorithm, problem)
		if err != nil {
			return err
		}
		own, targets := sitesOf(state, k, e.guess), slices.Clone(e.guess.Y)
		for i := range targets {
			change, _ := own.at(i)
			targets[i] += change
		}
		post.Functions, post.targets = append(post.Functions, f), append(post.targets, targets)
	}
	return nil
}
