package optimize

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// suggest returns one plausible value for each open parameter, and the given
// values of the others.
func (sp *space) suggest(open func(int) bool) []float64 {
	values, periods := sp.given(), 0
	summands := sp.tree.summands()
	for at, summand := range summands {
		// Later summands start shorter, so that like ones can take different
		// jobs. What modulates a cycle starts long.
		level := max(0.2, 0.7-0.25*float64(at))
		if countKind(sp.params[summand.from:summand.to], kernels.Period) > 0 {
			level = 0.9
		}
		for i := summand.from; i < summand.to; i++ {
			switch kind := sp.params[i].Kind; {
			case !open(i) || kind == kernels.Variance:
			case kind == kernels.Length:
				values[i] = sp.roles[i].typical.at(level)
			case kind == kernels.Period:
				values[i] = sp.period(i, periods, 0.5)
				periods++
			default:
				values[i] = sp.roles[i].typical.at(0.5)
			}
		}
	}
	balancer{values, open, sp.survey.probe, func() float64 { return 0.5 }}.balance(sp.tree, sp.survey.variance)
	if sp.hasFreeNoise() && open(sp.noise()) {
		values[sp.noise()] = sp.survey.variance / 20
	}
	return values
}

// period returns the periodogram's peak of the given rank for parameter i or,
// if it has none, the value a fraction u along its typical range.
func (sp *space) period(i, rank int, u float64) float64 {
	if peaks := sp.survey.columns[sp.roles[i].columns[0]].peaks(); rank < len(peaks) {
		return peaks[rank].Period
	}
	return sp.roles[i].typical.at(u)
}

// draw returns random values for the open parameters, from all over their
// typical ranges, and the given values of the others. The kernel's open
// variances are aimed at the given variance.
func (sp *space) draw(rng *rand.Rand, open func(int) bool, variance float64) []float64 {
	values := sp.given()
	for _, leaf := range sp.tree.leaves() {
		// A leaf's lengths share a level: drawn apart, one of many would always be too short.
		level, scatter := rng.Float64(), 1.5*rng.Float64()
		for i := leaf.from; i < leaf.to; i++ {
			switch kind := sp.params[i].Kind; {
			case !open(i) || kind == kernels.Variance:
			case kind == kernels.Length:
				values[i] = sp.roles[i].typical.at(level) * math.Exp(scatter*rng.NormFloat64())
			case kind == kernels.Period:
				if rng.IntN(3) > 0 { // otherwise trust the given period
					// A peak may be a harmonic of the true period.
					multiple := []float64{1, 1, 1, 1, 2, 3}[rng.IntN(6)]
					values[i] = multiple * sp.period(i, int(1.5*rng.ExpFloat64()), rng.Float64())
				}
			default:
				values[i] = sp.roles[i].typical.at(rng.Float64())
			}
		}
	}
	share := func() float64 { return interval{1e-3, 1}.at(math.Sqrt(rng.Float64())) }
	balancer{sp.clamp(values), open, sp.survey.probe, share}.balance(sp.tree, variance)
	if sp.hasFreeNoise() && open(sp.noise()) {
		values[sp.noise()] = sp.roles[sp.noise()].typical.at(rng.Float64())
	}
	return sp.clamp(values)
}

// shake returns the given values, each but the periods moved at random.
func (sp *space) shake(rng *rand.Rand) []float64 {
	values := sp.given()
	for _, i := range sp.free {
		if sp.params[i].Kind != kernels.Period {
			values[i] *= math.Exp(1.5 * rng.NormFloat64())
		}
	}
	return sp.clamp(values)
}

// start returns starting point number n. It depends on nothing but n and the
// seed, which is why more starts cannot give a worse fit. After the given
// values, each is the best of a batch: large batches find narrow optima, and
// small ones keep the starts varied.
func (sp *space) start(ctx context.Context, e *gp.Evaluator, seed uint64, n int) []float64 {
	if n == 0 {
		return sp.given()
	}
	rng := rand.New(rand.NewPCG(seed, uint64(n)))
	batch := make([][]float64, []int{12, 32, 4}[n%3])
	for i := range batch {
		if n%4 == 0 {
			batch[i] = sp.shake(rng)
		} else {
			batch[i] = sp.draw(rng, sp.isFree, sp.survey.variance)
		}
	}
	best, _ := sp.screen(ctx, e, batch)
	return best
}

// screen returns the candidate with the highest evidence, and that evidence. If
// all the variances are free, it first gives each candidate its best overall
// size, which has a closed form and so costs nothing.
func (sp *space) screen(ctx context.Context, e *gp.Evaluator, candidates [][]float64) (best []float64, highest float64) {
	dials, scalable := sp.dials()
	best, highest = candidates[0], math.Inf(-1)
	for _, values := range candidates {
		evidence, err := e.Evidence(ctx, values)
		if err != nil {
			continue
		}
		if freedom := float64(evidence.Freedom); scalable && evidence.ChiSquare > 0 && freedom > 0 {
			factor := evidence.ChiSquare / freedom
			evidence.Log += (evidence.ChiSquare - freedom - freedom*math.Log(factor)) / 2
			values = slices.Clone(values)
			for _, i := range dials {
				values[i] *= factor
			}
		}
		if evidence.Log > highest {
			best, highest = sp.clamp(values), evidence.Log
		}
	}
	return best, highest
}

// dials returns the variances that scale the model, and whether they scale all of it.
func (sp *space) dials() (dials []int, complete bool) {
	dials, complete = sp.tree.dials(sp.isFree)
	if sp.hasFreeNoise() {
		dials = append(dials, sp.noise())
	} else if sp.model.Noise != nil {
		complete = false
	}
	return dials, complete && !sp.survey.hasKnownNoise()
}
