package ascent

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/numeric/parallel"
)

// runRestarts ascends from each start, far enough to rank the optima. An ascent is nil if its start
// could not be used, and its run says why. Unless s fixes their number, the starts come in batches
// that double, until most of them have found the same optimum.
func runRestarts(ctx context.Context, space *hyper.Space, on screening, s Settings) (ascents []*ascent, runs []Run, err error) {
	count := cmp.Or(s.Starts, on.defaultStarts(len(space.Free)))
	step := Stage(s, "fitting", count)
	for size := cmp.Or(s.Starts, on.firstBatch(space, count)); err == nil && len(runs) < count && !agree(ascents); size = len(runs) {
		batch, own := make([]*ascent, min(size, count-len(runs))), make([]Run, min(size, count-len(runs)))
		err = parallel.For(ctx, len(batch), func(ctx context.Context, i int) error {
			a, err := newAscent(ctx, space, on.evaluator, startingPoint(ctx, space, on.evaluator, s.Seed, len(runs)+i))
			if err != nil {
				own[i].Err = on.Renumber(err)
				step()
				return ctx.Err()
			}
			batch[i] = a
			if !on.usesAllRows() { // it joins the race below
				return nil
			}
			defer step()
			return a.run(ctx, RankingTolerance, MaxSteps)
		})
		if err == nil && !on.usesAllRows() {
			rows := len(on.Origin)
			err = race(ctx, byEvidence(batch), 3*negligibleGain(rows), subsampleMargin(rows), step)
			count = len(batch) // a race has already dropped those that agree
		}
		ascents, runs = append(ascents, batch...), append(runs, own...)
	}
	for n, a := range ascents {
		if a != nil {
			runs[n] = Run{Values: a.values(), LogEvidence: a.logEvidence(), Evaluations: a.Evaluations}
		}
	}
	return ascents, runs, err
}

// agree reports whether at least two of the ascents, and most of them, have reached the best optimum or are closing in on it.
func agree(ascents []*ascent) bool {
	const same = 0.5 // in log evidence: along a flat ridge, ascents end far apart
	ranking, agreeing := byEvidence(ascents), 0
	for _, a := range ranking {
		if a.logEvidence() > ranking[0].logEvidence()-same || a.isNear(ranking[0]) {
			agreeing++
		}
	}
	return agreeing >= 2 && 2*agreeing > len(ascents)
}

// startingPoint returns start number n. It depends on nothing but n and the
// seed, which is why more starts cannot give a worse fit. After the given
// values, each is the best of a batch: large batches find narrow optima, and
// small ones keep the starts varied.
func startingPoint(ctx context.Context, space *hyper.Space, e *gp.Evaluator, seed uint64, n int) []float64 {
	if n == 0 {
		return space.Given()
	}
	rng := rand.New(rand.NewPCG(seed, uint64(n)))
	size := []int{12, 32, 4}[n%3]
	if space.Stats.Observation.Iterative { // the evidence alone then costs nearly as much as its gradient
		size = (size + 2) / 3
	}
	batch := make([][]float64, size)
	for i := range batch {
		if n%4 == 0 {
			batch[i] = space.Perturb(rng)
		} else {
			batch[i] = space.Draw(rng, space.IsFree, space.Stats.Variance)
		}
	}
	best, _ := BestOf(ctx, space, e, batch)
	return best
}

// BestOf returns the values in the batch with the highest evidence, and that
// evidence. Where it can, it first gives each its best overall variance: to
// multiply the covariance by c changes the log evidence by
// (χ² − χ²/c − ν·ln c)/2, which is largest at c = χ²/ν.
func BestOf(ctx context.Context, space *hyper.Space, e *gp.Evaluator, batch [][]float64) (best []float64, highest float64) {
	amplitudes, scalable := space.Amplitudes()
	best, highest = batch[0], math.Inf(-1)
	e = e.Warm()
	for _, values := range batch {
		evidence, err := e.Evidence(ctx, values)
		if err != nil {
			continue
		}
		logPrior, _ := space.LogPrior(values)
		evidence.Log += logPrior
		freedom := float64(evidence.Freedom)
		if scalable && evidence.ChiSquare > 0 && freedom > 0 {
			factor := evidence.ChiSquare / freedom
			evidence.Log += (evidence.ChiSquare - freedom - freedom*math.Log(factor)) / 2
			values = slices.Clone(values)
			for _, i := range amplitudes {
				values[i] *= factor
			}
		}
		if evidence.Log > highest {
			best, highest = space.Clamp(values), evidence.Log
		}
	}
	return best, highest
}
