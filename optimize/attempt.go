package optimize

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// factorPenalty is the search's log prior odds against each further factor. It
// pays for choosing the best of many candidates.
const factorPenalty = 1.5

// attempt is a structure on its way to an integrated evidence.
type attempt struct {
	integrand
	structure structure
	values    []float64
	peak      *peak
	// score estimates the integrated log evidence plus the log prior of the
	// structure. It is a guess until finish has measured the curvature.
	score, logEvidence float64
}

// newAttempt draws start values for what is new in s, and keeps the best.
func newAttempt(ctx context.Context, s structure, base gp.Model, data *survey, rng *rand.Rand) (*attempt, error) {
	var open []bool
	base.Kernel, open = s.kernel(data)
	base.Transform = data.transform
	sp, err := newSpace(base, data)
	if err != nil {
		return nil, err
	}
	a := &attempt{integrand: integrand{space: sp}, structure: s}
	if a.axes, err = sp.axes(nil); err != nil {
		return nil, err
	}
	if a.evaluator, err = base.Evaluator(ctx, data.data); err != nil {
		return nil, err
	}
	a.values, a.score = sp.screen(ctx, a.evaluator, a.drawStarts(rng, open))
	return a, nil
}

func (a *attempt) drawStarts(rng *rand.Rand, open []bool) [][]float64 {
	if !slices.Contains(open, true) {
		return [][]float64{a.given()}
	}
	isNew := func(i int) bool { return i < len(open) && open[i] }
	butPeriods := func(i int) bool { return a.isFree(i) && a.params[i].Kind != kernels.Period }
	// A new term may be as large as the data, or as small as what was taken for noise.
	sizes := interval{min(a.survey.typicalNoise(a.model), a.survey.variance) + 1e-6*a.survey.variance, a.survey.variance}
	batch := make([][]float64, 16)
	for n := range batch {
		if n%4 == 3 { // the old terms may have been doing the new one's job
			batch[n] = a.draw(rng, butPeriods, a.survey.variance)
			continue
		}
		batch[n] = a.draw(rng, isNew, sizes.at(rng.Float64()))
		if a.hasFreeNoise() {
			batch[n][a.noise()] *= interval{0.02, 1}.at(math.Sqrt(rng.Float64()))
		}
	}
	return batch
}

// climb takes up to the given number of steps towards the mode.
func (a *attempt) climb(ctx context.Context, steps int) (err error) {
	if len(a.free) == 0 {
		return nil
	}
	if a.peak == nil {
		if a.peak, err = a.approach(ctx, a.values); err != nil {
			return err
		}
	}
	err = a.peak.run(ctx, steps)
	a.values = a.valuesAt(a.peak.z)
	a.score = a.peak.logHeight - factorPenalty*float64(a.structure.size())
	for _, stretch := range a.peak.stretch { // a typical posterior width, narrower for a period
		a.score -= math.Log(stretch)
	}
	return err
}

// finish climbs to the mode, and scores it by the Laplace approximation.
func (a *attempt) finish(ctx context.Context) error {
	if a.logEvidence = a.score; len(a.free) > 0 {
		if err := a.climb(ctx, 80); err != nil {
			return err
		}
		mode, err := a.laplace(ctx, a.peak)
		if err != nil {
			return err
		}
		a.logEvidence = mode.LogMass
	}
	a.score = a.logEvidence - factorPenalty*float64(a.structure.size())
	a.structure = a.structure.withValues(a.values, a.survey)
	return nil
}

func (a *attempt) fitted() gp.Model {
	m, _ := a.model.WithParams(a.values) // the count is the model's own
	return m
}
