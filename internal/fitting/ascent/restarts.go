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

// runRestarts ascends from each start, far enough to rank the optima. An ascent
// is nil if its start could not be used, and its run says why.
func runRestarts(ctx context.Context, space *hyper.Space, on screening, s Settings) ([]*ascent, []Run, error) {
	count := cmp.Or(s.Starts, on.defaultStarts(len(space.Free)))
	ascents, runs := make([]*ascent, count), make([]Run, count)
	step := Stage(s, "fitting", count)
	err := parallel.For(ctx, count, func(ctx context.Context, n int) error {
		start := startingPoint(ctx, space, on.evaluator, s.Seed, n)
		a, err := newAscent(ctx, space, on.evaluator, start)
		if err != nil {
			runs[n].Err = on.Renumber(err)
			step()
			return ctx.Err()
		}
		ascents[n] = a
		if !on.usesAllRows() { // it joins the race below
			return nil
		}
		defer step()
		return a.run(ctx, RankingTolerance, MaxSteps)
	})
	if err == nil && !on.usesAllRows() {
		rows := len(on.Origin)
		err = race(ctx, byEvidence(ascents), 3*negligibleGain(rows), subsampleMargin(rows), step)
	}
	for n, a := range ascents {
		if a != nil {
			runs[n] = Run{Values: a.values(), LogEvidence: a.logEvidence(), Evaluations: a.Evaluations}
		}
	}
	return ascents, runs, err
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
