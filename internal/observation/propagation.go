package observation

import (
	"context"
	"math"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/anderson"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// normal is a Gaussian belief about one latent value.
type normal struct{ mean, variance float64 }

// site is a Gaussian stand-in for one row's likelihood. Its logarithm has the
// given slope at f = center, and the curvature −precision. Unlike a mean and a
// variance, that form keeps its digits whether the row says much or nothing.
type site struct{ center, slope, precision float64 }

// sites is the part of a state that belongs to one latent function: the natural
// parameters of each row's site, in the units of its first guess. The guess itself is (1, 0).
type sites struct {
	precision, shift []float64
	guess            latent.Targets
}

func sitesOf(state []float64, function int, guess latent.Targets) sites {
	n := len(guess.Y)
	own := state[2*n*function:]
	return sites{own[:n], own[n : 2*n], guess}
}

// at returns row i's pseudo-target, less its first guess, and its noise variance.
func (s sites) at(i int) (change, variance float64) {
	unit := s.guess.NoiseVar[i]
	return s.shift[i] * math.Sqrt(unit) / s.precision[i], unit / s.precision[i]
}

// set stores the site for row i. Under an approximate solver, the site is on the
// part of f that the solver holds, so the missing variance counts as noise.
func (s sites) set(i int, to site, cavity normal, missing float64) {
	// The cavity's variance is found by subtracting the site's, which must not swamp it.
	const weakest = 1e-7
	precision := max(to.precision, weakest/max(1, cavity.variance))
	shift := precision*(to.center-s.guess.Y[i]) + to.slope
	unit, kept := s.guess.NoiseVar[i], 1/(1+precision*missing)
	s.precision[i], s.shift[i] = kept*precision*unit, kept*shift*math.Sqrt(unit)
}

// guessTargets checks each row, and returns its first guess.
func guessTargets(likelihood discrete, rows Rows) (latent.Targets, error) {
	t := latent.Targets{X: rows.X, Y: make([]float64, rows.X.Len), NoiseVar: make([]float64, rows.X.Len)}
	for i, y := range rows.Y {
		o := outcome{y, exposureAt(rows.Exposure, i)}
		if err := likelihood.checkRow(o, fault.Row(i)); err != nil {
			return t, err
		}
		guess := likelihood.guess(o)
		t.Y[i], t.NoiseVar[i] = guess.mean, guess.variance
	}
	return t, nil
}

// propagation is expectation propagation (Rasmussen and Williams, §3.6), with all
// rows updated at once. The sites make an ordinary regression, whose leave-one-out
// distributions are the cavities. Each site then moves to where cavity × site has
// the moments of cavity × likelihood.
type propagation struct {
	Problem
	likelihood discrete
	workspace  solver.Workspace
	pseudo     solver.Problem
	left       []float64 // what the trend's frame leaves of the first guess

	// Of the last state:
	heldOut []latent.HeldOut // for each latent function
	total   latent.Evidence
}

func newPropagation(p Problem, likelihood discrete, w solver.Workspace) *propagation {
	e := &propagation{Problem: p, likelihood: likelihood, workspace: w, heldOut: make([]latent.HeldOut, p.functions())}
	e.pseudo, e.left = p.system.Pseudo(p.Kernel)
	return e
}

func (e *propagation) start() []float64 {
	state := make([]float64, 2*e.rows.X.Len*e.functions())
	for k := range e.functions() {
		vecmath.Fill(sitesOf(state, k, e.guess).precision, 1)
	}
	return state
}

func (e *propagation) step(ctx context.Context) anderson.Map {
	apply := func(state, next []float64) (float64, error) {
		if err := e.regress(ctx, state); err != nil {
			return 0, err
		}
		return 0, e.match(ctx, state, next)
	}
	return anderson.Map{Apply: apply, Confine: e.confine, Damping: 0.9}
}

// confine keeps each site's precision positive.
func (e *propagation) confine(extrapolated, plain []float64) {
	for k := range e.functions() {
		far, near := sitesOf(extrapolated, k, e.guess), sitesOf(plain, k, e.guess)
		for i, precision := range near.precision {
			if !(far.precision[i] > precision/4) {
				far.precision[i], far.shift[i] = precision, near.shift[i]
			}
		}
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
		e.total = fit.Evidence
	}
	e.total.Log, e.total.LowerBound, e.total.Approximate = sum, false, true
	return nil
}

// cavities stores those of row i, and returns the variance that the solver leaves out there.
func (e *propagation) cavities(dst []normal, state []float64, i int) (missing float64) {
	for k, held := range e.heldOut {
		if held.Missing != nil {
			missing = held.Missing[i]
		}
		change, variance := sitesOf(state, k, e.guess).at(i)
		dst[k].mean = e.guess.Y[i] + (change - held.Residual[i])
		dst[k].variance = max(1/held.Precision[i]-variance, 0) + missing
	}
	return missing
}

// match stores the new sites, and completes the evidence: each row adds
// ln Zᵢ − ln N(site's mean; cavity's mean, sum of their variances).
func (e *propagation) match(ctx context.Context, state, next []float64) error {
	correction, err := e.sumOverRows(ctx, func(i int, o outcome, cavities []normal, matched []site) float64 {
		missing := e.cavities(cavities, state, i)
		term := e.likelihood.match(o, cavities, matched)
		drift := e.commonDrift(cavities, i)
		for k, held := range e.heldOut {
			matched[k].center -= drift
			sitesOf(next, k, e.guess).set(i, matched[k], cavities[k], missing)
			residual, precision := held.Residual[i], held.Precision[i]
			term += (residual*residual*precision - math.Log(precision/(2*math.Pi))) / 2
		}
		return term
	})
	e.total.Log += correction
	return err
}

// commonDrift is the average of the classes' posterior means in row i. The labels
// say nothing of it, and at the fixed point it is zero, but the sites would let
// go of it only slowly.
func (e *propagation) commonDrift(cavities []normal, i int) (mean float64) {
	if len(cavities) == 1 {
		return 0
	}
	for k, held := range e.heldOut {
		variance := cavities[k].variance
		if held.Missing != nil {
			variance -= held.Missing[i]
		}
		mean += cavities[k].mean + variance*held.Precision[i]*held.Residual[i]
	}
	return mean / float64(len(cavities))
}

// sumOverRows adds up term, which is lent room for a row's cavities and sites.
func (e *propagation) sumOverRows(ctx context.Context, term func(i int, o outcome, cavities []normal, matched []site) float64) (float64, error) {
	const block = 512
	n := e.rows.X.Len
	sums := make([]float64, (n+block-1)/block)
	err := parallel.For(ctx, len(sums), func(_ context.Context, b int) error {
		cavities, matched := make([]normal, len(e.heldOut)), make([]site, len(e.heldOut))
		var sum float64
		for i := b * block; i < min(n, (b+1)*block); i++ {
			sum += term(i, outcome{e.rows.Y[i], exposureAt(e.rows.Exposure, i)}, cavities, matched)
		}
		sums[b] = sum
		return nil
	})
	return vecmath.Sum(sums), err
}

func (e *propagation) evidence() latent.Evidence { return e.total }

// gradient holds the sites still for the kernel's parameters, and the cavities
// for the likelihood's. At the fixed point, moving either changes nothing.
func (e *propagation) gradient(ctx context.Context, state []float64) ([]float64, error) {
	gradient := make([]float64, len(kernels.Params(e.Kernel)))
	for k, held := range e.heldOut {
		problem := e.pseudo
		e.handDown(problem, sitesOf(state, k, e.guess))
		problem.MissingWeights = missingWeights(held)
		fit, err := e.system.Evaluate(ctx, e.workspace, problem, solver.Need{Gradient: true})
		if err != nil {
			return nil, err
		}
		byKernel, _, err := fit.Gradient(ctx, nil)
		if err != nil {
			return nil, err
		}
		addTo(gradient, byKernel)
	}
	shaped, ok := e.likelihood.(shaped)
	if !ok {
		return gradient, nil
	}
	byShape, err := e.sumOverRows(ctx, func(i int, o outcome, cavities []normal, _ []site) float64 {
		e.cavities(cavities, state, i)
		return shaped.byShape(o, cavities[0])
	})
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
	e.workspace, e.heldOut = nil, nil // their memory is needed now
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
		post.Functions = append(post.Functions, f)
	}
	return nil
}
