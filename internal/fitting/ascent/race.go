package ascent

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fitting/lbfgs"
	"example.com/covary/internal/numeric/parallel"
)

// race runs the ascents a few steps at a time, and stops early those that have
// no prospect of coming within margin of the best, or are closing in on a better
// one. From the second round on, half as many go on each time (successive halving).
// It calls done once for each. The rounds are in step, so the outcome does not depend on the number of cores.
func race(ctx context.Context, ascents []*ascent, tolerance, margin float64, done func()) error {
	const stepsPerRound = 4
	running := slices.Clone(ascents)
	for round := 1; len(running) > 0; round++ {
		gains := make([]float64, len(running))
		err := parallel.For(ctx, len(running), func(ctx context.Context, i int) error {
			before := running[i].logEvidence()
			err := running[i].run(ctx, tolerance, stepsPerRound)
			gains[i] = running[i].logEvidence() - before
			return err
		})
		if err != nil {
			return err
		}
		ranking := byEvidence(ascents)
		var next []*ascent
		places := max(2, len(ascents)>>(round-1))
		for i, a := range running {
			ahead := ranking[:slices.Index(ranking, a)]
			hopeless := len(ahead) >= places || a.prospect(gains[i]) < ranking[0].logEvidence()-margin
			if a.status != lbfgs.Unfinished || round*stepsPerRound >= MaxSteps || hopeless || slices.ContainsFunc(ahead, a.isNear) {
				done()
			} else {
				next = append(next, a)
			}
		}
		running = next
	}
	return nil
}

// prospect is a generous guess at the log evidence that a can reach, given what
// its last few steps gained.
func (a *ascent) prospect(lastGain float64) float64 {
	return a.logEvidence() + 4*max(lastGain, a.ExpectedGain())
}

// near is a distance in any one coordinate that changes a model little: a third of a length, say.
const near = 0.3

// hasMoved reports whether a is no longer near its start.
func (a *ascent) hasMoved() bool { return floats.Norm(a.X, math.Inf(1)) > near }

// isNear reports whether a is so close to other that it would end at the same optimum.
func (a *ascent) isNear(other *ascent) bool {
	here, there := a.values(), other.values()
	for at, i := range a.space.Free {
		if math.Abs(a.space.Params[i].Step(here[i], there[i]))*a.scale[at] > near {
			return false
		}
	}
	return true
}

// byEvidence returns the ascents that are not nil, best first.
func byEvidence(ascents []*ascent) []*ascent {
	sorted := slices.DeleteFunc(slices.Clone(ascents), func(a *ascent) bool { return a == nil })
	slices.SortStableFunc(sorted, func(a, b *ascent) int { return cmp.Compare(b.logEvidence(), a.logEvidence()) })
	return sorted
}

// contenders returns, best first, up to count ascents that have found different
// optima and are within margin of the best.
func contenders(ascents []*ascent, count int, margin float64) (kept []*ascent) {
	for _, a := range byEvidence(ascents) {
		if len(kept) == count || (len(kept) > 0 && a.logEvidence() < kept[0].logEvidence()-margin) {
			break
		}
		// Along a flat ridge, ascents end far apart but at the same height.
		same := func(other *ascent) bool {
			return a.isNear(other) || other.logEvidence()-a.logEvidence() < 20*negligibleGain(a.freedom)
		}
		if !slices.ContainsFunc(kept, same) {
			kept = append(kept, a)
		}
	}
	return kept
}
