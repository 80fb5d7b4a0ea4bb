package observation

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/anderson"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/solver"
)

// reweighting infers each row's noise variance,
//
//	sᵢ = (fittedᵢ·exp(gᵢ) + knownᵢ)·exp(uᵢ)
//
// where g is the smooth function of varying noise and exp(−u) the row's weight
// under Student's t. Either may be absent. Both move by the derivative of the
// evidence by each sᵢ, which every solver gives, and both raise one objective.
//
// The state holds u, and then the pseudo-targets of g.
type reweighting struct {
	Problem
	workspace, noiseWorkspace solver.Workspace
	fitted                    []float64
	heavy                     likelihood.Weighted // nil without heavy tails
	weighted                  []int               // the row of each u
	floor                     float64             // under the factor of varying noise
	floorIsFixed              bool                // as a variance, so that it does not move with the fitted one

	// Of the last state:
	fit, logNoise    latent.Fit
	heldOut          latent.HeldOut // empty unless the solver resumes
	factor, variance []float64      // exp(g), and s
	unfloored        []float64      // how much of a change in g gets past the floor
	byRow, byKernel  []float64      // derivatives of the Gaussian evidence
	total            latent.Evidence
}

func newReweighting(p Problem, w solver.Workspace) *reweighting {
	n := p.rows.X.Len
	r := &reweighting{
		Problem: p, workspace: w, fitted: p.fittedNoise(),
		factor: slices.Repeat([]float64{1}, n), variance: make([]float64, n), byRow: make([]float64, n),
	}
	if p.noiseDesign != nil {
		r.noiseWorkspace = p.noiseDesign.algorithm.NewWorkspace()
		fixed := leastOfVariance * stat.PopVariance(p.guess.Y, nil) / r.fitted[0]
		r.floor, r.floorIsFixed = min(fixed, leastOfTypical), fixed < leastOfTypical
	}
	r.heavy, _ = p.Likelihood.(likelihood.Weighted)
	r.weighted = slices.Concat(p.heavyRows(p.rows.X)...)
	return r
}

// split returns the parts of a state, of which an absent one is empty.
func (r *reweighting) split(state []float64) (u, noiseTargets []float64) {
	return state[:len(r.weighted)], state[len(r.weighted):]
}

func (r *reweighting) start() (state []float64) {
	for _, rows := range r.heavyRows(r.rows.X) {
		state = append(state, likelihood.StartingWeights(points.Pick(r.guess.Y, rows), points.Pick(r.unweighted(), rows))...)
	}
	if r.noiseDesign != nil {
		state = append(state, make([]float64, len(r.fitted))...)
	}
	return state
}

// unweighted returns each row's variance before its weight.
func (r *reweighting) unweighted() []float64 {
	variances := floats.MulTo(make([]float64, len(r.fitted)), r.fitted, r.factor)
	addTo(variances, r.guess.NoiseVar)
	return variances
}

func (r *reweighting) step(ctx context.Context) anderson.Map {
	apply := func(state, next []float64) (float64, error) {
		g, term, err := r.setVariances(ctx, state)
		if err != nil {
			return 0, err
		}
		if err := r.regress(ctx); err != nil {
			return 0, err
		}
		r.total.Log += term
		r.move(next, state, g)
		return r.total.Log, nil
	}
	return anderson.Map{Apply: apply, Ascent: true, Damping: 1}
}

// setVariances computes s from a state. It returns g, and what u and g add to the evidence.
func (r *reweighting) setVariances(ctx context.Context, state []float64) (g []float64, term float64, err error) {
	u, noiseTargets := r.split(state)
	if r.noiseDesign != nil {
		r.logNoise, g, term, err = r.noiseDesign.smooth(ctx, r.noiseWorkspace, r.Noise, noiseTargets)
		if err != nil {
			return nil, 0, err
		}
		vecmath.Exp(r.factor, g, 1)
		r.keepAboveFloor()
	}
	r.variance = r.unweighted()
	for j, i := range r.weighted {
		r.variance[i] *= math.Exp(u[j])
	}
	if r.heavy != nil {
		term += r.heavy.BoundTerm(u)
	}
	if i := slices.IndexFunc(r.variance, func(v float64) bool { return v == 0 || !noise.IsVariance(v) }); i >= 0 {
		return nil, 0, fault.InRows(fault.ErrModel, "heavy tails and varying noise scale the noise, which is %v in %v; give a positive noise variance",
			r.variance[i], fault.Row(i))
	}
	return g, term, nil
}

// keepAboveFloor raises each factor to the 4-norm of itself and the floor, which leaves all but the tiniest as they are.
// Where some rows have no noise at all, g would otherwise sink until rounding stops the loop.
func (r *reweighting) keepAboveFloor() {
	r.unfloored = r.unfloored[:0]
	for i, factor := range r.factor {
		ratio := r.floor / factor
		share := 1 / (1 + ratio*ratio*ratio*ratio)
		r.factor[i], r.unfloored = factor/math.Sqrt(math.Sqrt(share)), append(r.unfloored, share)
	}
}

func (r *reweighting) problem() solver.Problem {
	problem := r.system.Problem(r.Kernel, 0, nil)
	problem.NoiseVar = r.variance
	return problem
}

// regress solves the regression, for the derivative of its evidence by each row's variance.
func (r *reweighting) regress(ctx context.Context) (err error) {
	_, resumes := r.workspace.(solver.Resumer)
	r.fit, err = r.system.Evaluate(ctx, r.workspace, r.problem(), solver.Need{Gradient: !resumes, Residuals: resumes})
	if err != nil {
		return err
	}
	r.total = r.fit.Evidence
	r.total.Approximate = r.total.Approximate || r.noiseDesign != nil
	r.total.LowerBound = !r.total.Approximate
	if !resumes {
		r.byKernel, _, err = r.fit.Gradient(ctx, r.byRow)
		return err
	}
	// The residuals give it too, and the kernel's gradient can wait for the last round.
	err = r.fit.LeaveOneOut(ctx, &r.heldOut)
	for i, precision := range r.heldOut.Precision {
		solved := precision * r.heldOut.Residual[i]
		r.byRow[i] = (solved*solved - precision) / 2
	}
	return err
}

// byFitted returns the derivative of the evidence by each row's fitted variance.
func (r *reweighting) byFitted(u []float64) []float64 {
	derivatives := floats.MulTo(make([]float64, len(r.byRow)), r.byRow, r.factor)
	for j, i := range r.weighted {
		derivatives[i] *= math.Exp(u[j])
	}
	return derivatives
}

// move stores the state that follows.
func (r *reweighting) move(next, state, g []float64) {
	u, noiseTargets := r.split(state)
	nextU, nextTargets := r.split(next)
	for j, i := range r.weighted {
		nextU[j] = r.heavy.NextLogScale(u[j], r.variance[i]*r.byRow[i])
	}
	if r.noiseDesign != nil {
		byG := r.byFitted(u)
		floats.Mul(byG, r.fitted)
		floats.Mul(byG, r.unfloored)
		scoringStep(nextTargets, noiseTargets, g, byG)
	}
}

func (r *reweighting) evidence() latent.Evidence { return r.total }

// gradient holds u and g still. They maximise the objective, so moving them changes nothing.
func (r *reweighting) gradient(ctx context.Context, state []float64) ([]float64, error) {
	if r.byKernel == nil {
		var err error
		if r.byKernel, _, err = r.fit.Gradient(ctx, nil); err != nil {
			return nil, err
		}
	}
	u, _ := r.split(state)
	byFitted := r.byFitted(u)
	if r.floorIsFixed {
		floats.Mul(byFitted, r.unfloored)
	}
	byNoise := r.noise().Gradient(r.rows.X, vecmath.Sum(byFitted), byFitted)
	if r.noiseDesign != nil {
		byShape, _, err := r.logNoise.Gradient(ctx, nil)
		if err != nil {
			return nil, err
		}
		copy(byNoise[1:], byShape)
	}
	gradient := slices.Concat(r.byKernel, byNoise)
	if r.heavy != nil {
		gradient = append(gradient, r.heavy.ByFreedom(u))
	}
	return gradient, nil
}

func (r *reweighting) finish(ctx context.Context, algorithm solver.Solver, state []float64, post *Posterior) error {
	r.workspace, r.fit = nil, latent.Fit{} // their memory is needed now
	f, err := r.system.Solve(ctx, algorithm, r.problem())
	post.Functions, post.rowNoise = []*latent.Process{f}, r.unweighted()
	u, noiseTargets := r.split(state)
	if d := r.noiseDesign; d != nil && err == nil {
		post.logNoise, err = d.system.Solve(ctx, d.algorithm, d.problem(r.Noise, noiseTargets))
	}
	if r.heavy != nil {
		post.RowWeights = slices.Repeat([]float64{1}, len(r.fitted))
	}
	for j, i := range r.weighted {
		post.RowWeights[i] = math.Exp(-u[j])
	}
	return err
}
