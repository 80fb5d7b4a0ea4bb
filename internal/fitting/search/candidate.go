package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/integral"
	"example.com/covary/internal/fitting/lbfgs"
	"example.com/covary/kernels"
)

// factorPenalty is the search's log prior odds against each further factor. It
// pays for choosing the best of many candidates.
const factorPenalty = 1.5

// candidate is a structure whose integrated evidence is being estimated.
type candidate struct {
	integral.Integrand
	structure structure
	values    []float64
	peak      *integral.Peak
	// score estimates the integrated log evidence plus the log prior of the
	// structure. It is a guess until finish has measured the curvature.
	score, logEvidence float64
	// guess is the score before the curvature was measured, and mayGain a generous
	// estimate of what further steps could add to it.
	guess, mayGain float64
	atMode         bool
}

// newCandidate draws start values for what is new in the terms, and keeps the best.
func (s *search) newCandidate(ctx context.Context, terms structure, base gp.Model, stats *datastats.Summary, rng *rand.Rand) (*candidate, error) {
	var open []bool
	base.Kernel, open = terms.kernel(stats)
	base.Transform = stats.Transform
	space, err := hyper.New(base, stats, s.priors)
	if err != nil {
		return nil, err
	}
	evaluator, err := base.Evaluator(ctx, stats.Data)
	if err != nil {
		return nil, err
	}
	c := &candidate{Integrand: integral.NewIntegrand(space, evaluator), structure: terms}
	c.values, c.score = ascent.BestOf(ctx, space, evaluator, c.shortlist(ctx, c.drawStarts(rng, open)))
	c.guess = c.score
	return c, nil
}

// shortlist returns the batch or, if the rows are many, the best of each half of it on a third of them.
func (c *candidate) shortlist(ctx context.Context, batch [][]float64) [][]float64 {
	const manyRows = 400
	if c.Stats.X.Len < manyRows || len(batch) == 1 {
		return batch
	}
	rows, err := c.Stats.Subsample(c.Stats.X.Len / 3)
	if err != nil {
		return batch
	}
	evaluator, err := c.Model.Evaluator(ctx, rows.Data)
	if err != nil { // the subsample missed what the trend needs
		return batch
	}
	half := len(batch) / 2
	first, _ := ascent.BestOf(ctx, c.Space, evaluator, batch[:half])
	second, _ := ascent.BestOf(ctx, c.Space, evaluator, batch[half:])
	return [][]float64{first, second}
}

// drawStarts returns a batch of values in which the open parameters are random.
func (c *candidate) drawStarts(rng *rand.Rand, open []bool) [][]float64 {
	if !slices.Contains(open, true) {
		return [][]float64{c.Given()}
	}
	isNew := func(i int) bool { return i < len(open) && open[i] }
	butPeriods := func(i int) bool { return c.IsFree(i) && c.Params[i].Kind != kernels.Period }
	// A new term may be as large as the data, or as small as what was taken for noise.
	variance := c.Stats.Variance
	sizes := hyper.Range{Low: min(c.Stats.TypicalNoise(c.Model), variance) + 1e-6*variance, High: variance}
	batch := make([][]float64, 16)
	for n := range batch {
		if n%4 == 3 { // the old terms may have been doing the new one's job
			batch[n] = c.Draw(rng, butPeriods, variance)
			continue
		}
		batch[n] = c.Draw(rng, isNew, hyper.Positive.Interpolate(sizes, rng.Float64()))
		for _, i := range c.FreeNoises() { // the new term may explain most of the noise
			batch[n][i] *= hyper.Positive.Interpolate(hyper.Range{Low: 0.02, High: 1}, math.Sqrt(rng.Float64()))
		}
	}
	return batch
}

// ascend takes up to the given number of steps towards the mode. It sets out with
// the curvature that the parent, unless nil, has learned of the parameters they share.
func (c *candidate) ascend(ctx context.Context, steps int, parent *candidate) (err error) {
	const tolerance = 0.03 // far below what tells structures apart
	if len(c.Free) == 0 || c.atMode {
		return nil
	}
	if c.peak == nil {
		c.peak, err = c.Approach(ctx, c.values)
		if err != nil {
			return err
		}
		if parent != nil && parent.peak != nil {
			c.peak.Descent.InheritSome(parent.peak.Descent, c.sharedWith(parent))
		}
	}
	descent := c.peak.Descent
	before := descent.Value
	status, err := c.peak.Run(ctx, tolerance, steps)
	c.atMode, c.mayGain = status != lbfgs.Unfinished, 0
	if !c.atMode {
		c.mayGain = 4 * max(before-descent.Value, descent.ExpectedGain())
	}
	c.values = c.ValuesAt(c.peak.Z)
	c.guess = c.peak.LogDensity - factorPenalty*float64(c.structure.size())
	for _, scale := range c.peak.Scale { // a typical posterior width, narrower for a period
		c.guess -= math.Log(scale)
	}
	c.score = c.guess
	return err
}

// sharedWith returns, for each of c's free parameters, the place among the
// parent's of the one whose value it took over, or −1.
func (c *candidate) sharedWith(parent *candidate) []int {
	var places []int
	for _, i := range c.Free {
		places = append(places, slices.IndexFunc(parent.Free, func(j int) bool {
			return parent.values[j] == c.Params[i].Value && parent.Params[j].Kind == c.Params[i].Kind
		}))
	}
	return places
}

// finish ascends to the mode, and scores it by the Laplace approximation.
func (c *candidate) finish(ctx context.Context) error {
	c.logEvidence = c.score
	if len(c.Free) > 0 {
		if err := c.ascend(ctx, 80, nil); err != nil {
			return err
		}
		mode, err := c.Laplace(ctx, c.peak)
		if err != nil {
			return err
		}
		c.logEvidence = mode.LogMass
	}
	c.score = c.logEvidence - factorPenalty*float64(c.structure.size())
	c.structure = c.structure.withValues(c.values, c.Stats)
	return nil
}

func (c *candidate) fitted() gp.Model {
	m, _ := c.Model.WithParams(c.values) // the count is the model's own
	return m
}
