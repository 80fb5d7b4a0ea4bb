package surrogate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Blend is the fits at several levels of noise, each weighed by its probability. A few runs seldom tell noise from a
// function that varies quickly, and the most probable fit alone then passes through the luckiest run as if it were sure.
type Blend struct {
	fits    []*Posterior // by rising noise
	weights []float64    // they add up to 1
	warp    Warp
}

// noiseLevels are standard deviations, beside the results' own of 1. Each is as likely as another before the
// runs are seen. Even steps in their logarithm called fewer exact results noisy, and missed more noise.
var noiseLevels = []float64{0.04, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7, 0.85, 1}

// In log probability below the likeliest fit: one that is negligible is dropped, and one that is hopeless ends the search.
const negligible, hopeless = 5, 12

// Blend returns the model among its rivals. Past mostFitted runs it has none, as so many settle the noise.
func (m *Model) Blend(ctx context.Context) (*Blend, error) {
	if len(m.y) > mostFitted {
		return &Blend{[]*Posterior{m.Posterior}, []float64{1}, m.Warp}, nil
	}
	rivals, highest, err := m.rivals(ctx)
	if err != nil {
		return nil, err
	}
	b := &Blend{warp: m.Warp}
	for _, c := range rivals {
		if c.logPosterior < highest-negligible {
			continue
		}
		p, err := c.condition(ctx, m.x, m.y, slices.Repeat([]float64{c.noise}, len(m.y)), math.NaN())
		if err != nil {
			return nil, err
		}
		b.fits, b.weights = append(b.fits, p), append(b.weights, math.Exp(c.logPosterior-highest))
	}
	floats.Scale(1/floats.Sum(b.weights), b.weights)
	return b, nil
}

// rivals returns the model's own fit, and Matérn's at its noise and at each level above, with their highest log posterior.
func (m *Model) rivals(ctx context.Context) (fits []*candidate, highest float64, err error) {
	levels := []float64{m.Noise()}
	if m.smooth {
		levels = append(levels, m.Noise())
	}
	above, _ := slices.BinarySearch(noiseLevels, m.Noise())
	k, highest := m.kernel, math.Inf(-1)
	for _, level := range append(levels, noiseLevels[above:]...) {
		k.noise, k.noiseHeld = level*level, true
		c, err := k.fit(ctx, Data{Axes: m.axes, X: m.x, Y: m.y}, Warp{spread: 1}) // the results are warped already
		if err != nil {
			return nil, 0, err
		}
		if c.smooth {
			c.logPosterior -= simplicity
		}
		if c.logPosterior < highest-hopeless {
			break
		}
		fits, highest = append(fits, c), max(highest, c.logPosterior)
		k = c.kernel
		k.smooth = false
	}
	return fits, highest, nil
}

// Noise returns the median standard deviation of a result about the function.
func (b *Blend) Noise() float64 {
	i := 0
	for below := b.weights[0]; below < 0.5; below += b.weights[i] {
		i++
	}
	return b.fits[i].Noise()
}

// merge returns the mean and standard deviation of the fits' beliefs together.
func (b *Blend) merge(beliefs []Normal) (all Normal) {
	for i, one := range beliefs {
		all.Mean += b.weights[i] * one.Mean
	}
	for i, one := range beliefs {
		all.SD += b.weights[i] * (one.SD*one.SD + (one.Mean-all.Mean)*(one.Mean-all.Mean))
	}
	return Normal{all.Mean, math.Sqrt(all.SD)}
}

// Predict is as [Posterior.Predict].
func (b *Blend) Predict(ctx context.Context, x [][]float64) ([]Normal, error) {
	each, err := Beliefs(ctx, b.fits, x)
	merged := make([]Normal, len(each))
	for i := range each {
		merged[i] = b.merge(each[i])
	}
	return merged, err
}

// At is as [Posterior.At].
func (b *Blend) At(x []float64) (Normal, func(gradient []float64, by Normal)) {
	beliefs, chains := make([]Normal, len(b.fits)), make([]func([]float64, Normal), len(b.fits))
	for i, p := range b.fits {
		beliefs[i], chains[i] = p.At(x)
	}
	all := b.merge(beliefs)
	return all, func(gradient []float64, by Normal) {
		for i, one := range beliefs {
			bySpread := b.weights[i] * by.SD / all.SD
			chains[i](gradient, Normal{b.weights[i]*by.Mean + bySpread*(one.Mean-all.Mean), bySpread * one.SD})
		}
	}
}

// widening multiplies each fit's doubt about the function in an interval. Its lengths and warp are taken as known, and
// points are chosen where they look best. On simulated problems, 95% intervals held 95% of the next results; with 1.5, 94%,
// but only 78% of the best guesses at a sharp peak.
const widening = 1.8

// Interval returns the mean of the function at x, or else of a measurement there, and its
// central interval of the given probability. They are in the results' own units.
func (b *Blend) Interval(x []float64, measured bool, probability float64) (mean, low, high float64) {
	each := make([]distuv.StudentsT, len(b.fits))
	for i, p := range b.fits {
		belief, _ := p.At(x)
		noise := 0.0
		if measured {
			noise = p.Noise()
		}
		mean += b.weights[i] * b.warp.Mean(Normal{belief.Mean, math.Hypot(belief.SD, noise)})
		each[i] = distuv.StudentsT{Mu: belief.Mean, Sigma: math.Hypot(widening*belief.SD, noise), Nu: float64(len(p.y) - 1)}
	}
	return mean, b.warp.Invert(b.quantile(each, (1-probability)/2)), b.warp.Invert(b.quantile(each, (1+probability)/2))
}

// quantile returns that of the fits' distributions together, by bisection between their own.
func (b *Blend) quantile(each []distuv.StudentsT, p float64) float64 {
	const halvings = 24
	reach := distuv.StudentsT{Sigma: 1, Nu: each[0].Nu}.Quantile(p)
	low, high := math.Inf(1), math.Inf(-1)
	for _, t := range each {
		low, high = min(low, t.Mu+reach*t.Sigma), max(high, t.Mu+reach*t.Sigma)
	}
	for range halvings {
		middle, below := (low+high)/2, 0.0
		for i, t := range each {
			below += b.weights[i] * t.CDF(middle)
		}
		if below < p {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
