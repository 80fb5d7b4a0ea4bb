package forecast

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/target"
	"example.com/covary/internal/numeric/parallel"
)

const (
	// fewestSeries is the least from which anything is learned. Of fewer, a series would mostly hear itself.
	fewestSeries = 5
	// The priors are learned from the first series of the sample, up to so many rows,
	// but from no fewer than leastStudied. That adds a tenth or so to the time for a few hundred.
	studiedRows, leastStudied = 12000, 20
)

// learn returns the lessons of a sample, in order of rank, or nil if it is too small.
func learn(ctx context.Context, sample []Series, own Settings) (*lessons, error) {
	if len(sample) < fewestSeries {
		return nil, nil
	}
	steps := make([]float64, len(sample))
	for i, s := range sample {
		steps[i] = newCalendar(s).step
	}
	l := &lessons{Step: median(steps), Effects: map[string]normal{}, Offsets: map[string]float64{}}
	sample = slices.DeleteFunc(sample, func(s Series) bool { return !sameStep(newCalendar(s).step, l.Step) })
	if err := l.learnCurves(ctx, sample, own); err != nil {
		return nil, err
	}
	count := 0
	for rows := 0; count < len(sample) && (rows < studiedRows || count < leastStudied); count++ {
		rows += len(sample[count].Times)
	}
	own.shared = &Shared{record: sharedRecord{Lessons: map[int]*lessons{own.cut: l}}}
	const rounds = 3
	studies := make([]*study, count)
	for round := range rounds {
		err := parallel.For(ctx, count, func(ctx context.Context, i int) error {
			if round == 0 {
				studies[i] = newStudy(ctx, sample[i], own)
			}
			if studies[i] != nil && studies[i].refit(ctx) != nil {
				studies[i] = nil // its own forecast will say why
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		l.revise(slices.DeleteFunc(slices.Clone(studies), func(s *study) bool { return s == nil }))
		l.dropIdleCurves()
	}
	if l.Effects[trendEffect] == (normal{}) && l.Effects[patternEffect] == (normal{}) {
		l.Times, l.Trend, l.Pattern = nil, nil, nil
	}
	l.Amounts = l.Amounts && !slices.ContainsFunc(sample, func(s Series) bool { return slices.Min(s.Values) < 0 })
	return l, l.learnWidening(ctx, studies)
}

// revise moves the priors to where they make the studies most probable.
func (l *lessons) revise(studies []*study) {
	distances, spreads, effects, bounded := map[string][]float64{}, map[string]float64{}, map[string][]normal{}, 0
	for _, t := range studies {
		for name, distance := range t.distances {
			distances[name] = append(distances[name], distance)
		}
		for name, size := range t.effects {
			effects[name] = append(effects[name], size)
		}
		maps.Copy(spreads, t.spreads)
		if t.bounds != (gp.Bounds{}) {
			bounded++
		}
	}
	l.Amounts = 2*bounded > len(studies)
	for name, list := range distances {
		// Each distance is the slope of a series' log evidence by the median, and its square estimates the
		// curvature (Berndt, Hall, Hall and Hausman, 1974). The built-in prior counts as a few series more.
		const builtIn = 2
		slope, curvature := floats.Sum(list)-builtIn*l.Offsets[name]/spreads[name], builtIn+min(floats.Dot(list, list), float64(len(list)))
		l.Offsets[name] += spreads[name] * min(max(slope/curvature, -1), 1)
	}
	for name, list := range effects {
		if len(list) >= fewestSeries {
			l.Effects[name] = population(list)
		}
	}
}

// population returns the distribution of the effect in one more series, given the estimates of those so
// far. Its variance is that of Paule and Mandel (1982), with what is not known of its mean.
func population(estimates []normal) normal {
	pooled := func(between float64) (mean, precision, misfit float64) {
		for _, e := range estimates {
			precision += 1 / (e.Variance + between)
			mean += e.Mean / (e.Variance + between)
		}
		mean /= precision
		for _, e := range estimates {
			misfit += (e.Mean - mean) * (e.Mean - mean) / (e.Variance + between)
		}
		return mean, precision, misfit
	}
	_, precision, _ := pooled(0)
	between := float64(len(estimates)) / precision / 100 // far below what the estimates could show
	for {
		mean, precision, misfit := pooled(between)
		if !(misfit > float64(len(estimates)-1)) {
			return normal{mean, between + 1/precision}
		}
		between *= 1.2
	}
}

// dropIdleCurves forgets a common curve unless most series follow it in good part, as unrelated ones do not.
func (l *lessons) dropIdleCurves() {
	const goodPart = 0.3
	for _, name := range []string{trendEffect, patternEffect} {
		if size, known := l.Effects[name]; known && (size == firstGuess || size.Mean < max(goodPart, math.Sqrt(size.Variance)/2)) {
			delete(l.Effects, name)
			clear(l.Offsets) // they were those of models with the curve
		}
	}
}

// learnWidening pools the errors of the studies' forecasts from origins in their own past.
func (l *lessons) learnWidening(ctx context.Context, studies []*study) error {
	const fewest, least, most = 300, 0.8, 3
	studies = slices.DeleteFunc(studies, func(t *study) bool { return t == nil || t.likelihood != nil })
	err := parallel.For(ctx, len(studies), func(ctx context.Context, i int) error {
		_, _ = studies[i].pastError(ctx, studies[i].fit, studies[i].data()) // one that fails has fewer surprises
		return ctx.Err()
	})
	var all []float64
	for _, t := range studies {
		all = append(all, t.fit.surprises...)
	}
	if len(all) >= fewest {
		ratio := target.Of(all).Quantile(0.95) / distuv.UnitNormal.Quantile(0.975)
		l.Widening = min(max(ratio*ratio, least), most)
	}
	return err
}
