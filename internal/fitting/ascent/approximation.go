package ascent

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/kernels"
)

// chooseApproximation returns inducing points or nearest neighbours, whichever
// predicts better on trial, and why. A near tie goes to inducing points, whose
// evidence is a bound and whose predictions are smooth.
func chooseApproximation(ctx context.Context, m gp.Model, d gp.Data, fitted bool) (gp.Solver, string) {
	clearly := 0.95 // of the root mean square error
	if fitted {     // its kernel is rough, and the trial gives the neighbours fewer rows than they will have
		clearly = 1.03
	}
	unaffordable := fmt.Sprintf("no exact solver can afford %d rows with this model", len(d.Y))
	inducing, neighbors, err := trialErrors(ctx, m, d, fitted)
	switch {
	case err != nil: // the fit itself will say what is wrong
		return gp.Inducing{}, "approximate, by inducing points: " + unaffordable
	case neighbors < clearly*inducing && neighbors > 0.95*inducing:
		return gp.Neighbors{}, "approximate, by nearest neighbors: " + unaffordable + ", and inducing points did not predict held-out rows clearly better"
	case neighbors < clearly*inducing:
		return gp.Neighbors{}, fmt.Sprintf("approximate, by nearest neighbors: %s, and the data hold more detail than inducing points can, "+
			"whose errors on held-out rows were %.1f times as large", unaffordable, inducing/max(neighbors, inducing/1000))
	}
	return gp.Inducing{}, "approximate, by inducing points: " + unaffordable + ", and nearest neighbors did not predict held-out rows clearly better"
}

// trialErrors returns the errors of the two approximations on some held-out rows,
// under m's parameters if they are fitted, and else those of a quick fit for each.
// Whatever the likelihood, it regresses the
// latent targets with Gaussian noise.
func trialErrors(ctx context.Context, m gp.Model, d gp.Data, fitted bool) (inducing, neighbors float64, err error) {
	const heldOutRows, inducingRows = 1000, 15_000 // more would hardly help the inducing points
	stats, err := datastats.New(ctx, m, d)
	if err != nil {
		return 0, 0, err
	}
	plain := gp.Data{X: stats.X, Y: stats.Residual}
	trial := gp.Model{Kernel: m.Kernel, Noise: gp.NoiseVariance(stats.Variance / 10), Solver: gp.Neighbors{}, MaxMemory: m.MaxMemory}
	if fitted && m.Noise != nil {
		trial.Noise = gp.NoiseVariance(stats.TypicalNoise(m))
	} else if fitted {
		trial.Noise = gp.NoiseVariance(stats.Variance / 2)
	}
	byNeighbors, exactly := trial, trial
	if !fitted {
		exactly.Solver = gp.Dense{} // patches tell little of the long lengths that suit inducing points
		var failure error
		byNeighbors, failure = quickFit(ctx, byNeighbors, plain)
		exactly, err = quickFit(ctx, exactly, plain)
		if err = cmp.Or(failure, err); err != nil {
			return 0, 0, err
		}
	}
	shuffled := rand.New(rand.NewPCG(0, 0)).Perm(stats.X.Len)
	held := shuffled[:min(heldOutRows, len(shuffled)/5)]
	errorOf := func(trial gp.Model, s gp.Solver, most int) (float64, error) {
		rows := shuffled[len(held):]
		seen, err := plain.Rows(slices.Sorted(slices.Values(rows[:min(most, len(rows))])))
		if err != nil {
			return 0, err
		}
		trial.Solver = s
		p, err := trial.Condition(ctx, seen)
		if err != nil {
			return 0, err
		}
		means, err := p.Mean(ctx, stats.X.Pick(held))
		var squares float64
		for i, mean := range means {
			squares += (mean - plain.Y[held[i]]) * (mean - plain.Y[held[i]])
		}
		return math.Sqrt(squares / float64(len(held))), err
	}
	inducing, err = errorOf(exactly, gp.Inducing{}, inducingRows)
	if err != nil {
		return 0, 0, err
	}
	neighborRows := 100_000
	if stats.X.Dim > 4 { // the search is slow there, and more rows bring the neighbours little nearer
		neighborRows = inducingRows
	}
	neighbors, err = errorOf(byNeighbors, gp.Neighbors{Count: 15}, neighborRows)
	return inducing, neighbors, err
}

// quickFit returns m after some dozens of steps on a small subsample.
func quickFit(ctx context.Context, m gp.Model, d gp.Data) (gp.Model, error) {
	rows := 600
	if isLocal(m) {
		rows = 1500
	}
	space, err := hyper.Of(ctx, m, d, nil)
	if err != nil {
		return m, err
	}
	sample, err := subsampleFor(m, space.Stats, rows)
	if err != nil {
		return m, err
	}
	evaluator, err := m.Evaluator(ctx, sample.Data)
	if err != nil {
		return m, err
	}
	start, _ := BestOf(ctx, space, evaluator, ShorterLengths(space))
	a, err := newAscent(ctx, space, evaluator, start)
	if err == nil {
		err = a.run(ctx, quickTolerance, quickSteps)
	}
	if err != nil {
		return m, err
	}
	return m.WithParams(a.values())
}

// RoughMaximum returns the log evidence after a short ascent from the model's own values.
func RoughMaximum(ctx context.Context, space *hyper.Space) (float64, error) {
	evaluator, err := space.Model.Evaluator(ctx, space.Stats.Data)
	if err != nil {
		return 0, err
	}
	start, _ := BestOf(ctx, space, evaluator, [][]float64{space.Given()})
	a, err := newAscent(ctx, space, evaluator, start)
	if err != nil {
		return 0, err
	}
	err = a.run(ctx, quickTolerance, quickSteps)
	return a.logEvidence(), err
}

// ShorterLengths returns the given values, and the same with ever shorter lengths.
// An ascent from long lengths would take fine detail for noise, and stay there.
func ShorterLengths(space *hyper.Space) (starts [][]float64) {
	for factor := 1.0; factor > 1e-3; factor /= 3 {
		values := slices.Clone(space.Given())
		for _, i := range space.Free {
			if space.Params[i].Kind == kernels.Length {
				values[i] *= factor
			}
		}
		starts = append(starts, space.Clamp(values))
	}
	return starts
}
