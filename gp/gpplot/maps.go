package gpplot

import (
	"cmp"
	"context"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/vg"

	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
)

// layer is one map: a value at each point of the grid.
type layer struct {
	title  string
	values []float64
	scale  chart.Scale
}

func (s *scene) maps(ctx context.Context, p gp.Predictor) (*Picture, error) {
	view := s.project(0, 1, mapPoints(p))
	m, err := p.Predict(ctx, view.points(make([]float64, 2)))
	if err != nil {
		return nil, err
	}
	center, spread, strength := s.layers(m)
	if err := drawable(view.x, view.y, []float64{center.scale.Low, center.scale.High, spread.scale.High}); err != nil {
		return nil, err
	}
	return &Picture{func() chart.Sheet {
		left, right := s.shade(view, center, strength), s.shade(view, spread, nil)
		s.markSamples(left, view, center.scale.Colour)
		s.markPlaces(right, view)
		return view.sheet(cmp.Or(s.title, s.target), []*chart.Panel{left, right})
	}}, nil
}

// mapPoints is how many points a map has. They are cheap if the rows are few,
// and very many rows, which no dense solver takes, hold more detail.
func mapPoints(p gp.Predictor) int {
	if p.Len()*len(p.Members()) <= 600 {
		return 30_000
	}
	return min(max(6400, p.Len()/2/len(p.Members())), 60_000)
}

// oneSigma is the probability within one standard deviation of a normal's mean.
const oneSigma = 0.6826894921370859

// layers returns the maps of the typical value and of its uncertainty, and how
// strongly the first deserves to be drawn at each point.
func (s *scene) layers(m *gp.Marginals) (center, spread layer, strength []float64) {
	n, log := len(m.Mean), s.model.Transform == gp.LogTransform
	center = layer{"mean", m.Mean, chart.Scale{Ramp: chart.Viridis, Log: log}}
	spread = layer{"standard deviation of the function", make([]float64, n), chart.Scale{Ramp: chart.Oranges}}
	observed := s.y
	if log { // where little is known, the mean is all far tail, and would look like a hotspot
		center.title, center.values = "median", make([]float64, n)
		spread.title, observed = "uncertainty: 68% within this factor", logarithms(s.y)
	}
	variances := slices.Clone(m.LatentVar)
	for i := range n {
		spread.values[i] = math.Sqrt(variances[i])
		if log {
			low, high := m.LatentInterval(i, oneSigma)
			center.values[i], spread.values[i] = m.Quantile(i, 0.5), math.Sqrt(high/low)
			variances[i] = math.Pow(math.Log(spread.values[i]), 2)
		}
	}
	strength = strengths(m.Informed, variances, stat.PopVariance(observed, nil))
	center.scale.Low, center.scale.High = s.colourRange(center)
	spread.scale.Low, spread.scale.High = widened(extent(spread.values))
	return center, spread, strength
}

// faintest is the strength of a map where the data say nothing.
const faintest = 0.04

// strengths returns how strongly each point of a map deserves to be drawn. It
// fades where the model has fallen back to its prior, and also where its variance
// nears the variation among the data, which a smooth kernel's prior can far exceed.
// Both are measured from the best-known point, so that noise alone fades nothing.
func strengths(informed, variances []float64, variation float64) []float64 {
	best, least := slices.Max(informed), slices.Min(variances)
	strength := make([]float64, len(informed))
	for i := range strength {
		share := between(informed[i]/best, 0.2, 0.65)
		if variation > least {
			share = min(share, between((variation-variances[i])/(variation-least), 0.55, 0.92))
		}
		strength[i] = 1 - (1-faintest)*(1-share)
	}
	return strength
}

// between rises from 0 at low to 1 at high. It is 0 for NaN.
func between(v, low, high float64) float64 {
	if !(v > low) {
		return 0
	}
	return min(1, (v-low)/(high-low))
}

// colourRange never goes beyond the data, so that a guess far from them cannot
// stretch it. It covers them all if they are drawn in colour.
func (s *scene) colourRange(l layer) (low, high float64) {
	low, high = extent(s.y)
	mapLow, mapHigh := extent(l.values)
	switch {
	case !(low < high) || mapHigh < low || mapLow > high:
		low, high = mapLow, mapHigh
	case len(s.y) > mostSamples:
		low, high = max(low, mapLow), min(high, mapHigh)
	}
	if l.scale.Log {
		return low / (1 + 1e-9), high * (1 + 1e-9)
	}
	return widened(low, high)
}

// widened returns a range that is not empty, even to rounding.
func widened(low, high float64) (float64, float64) {
	margin := max(max(-low, high)*1e-10, 1e-300)
	if low == 0 && high == 0 {
		margin = 1
	}
	return low - margin, high + margin
}

func logarithms(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = math.Log(v)
	}
	return logs
}

// shade draws a layer, faded unless strength is nil.
func (s *scene) shade(view projection, l layer, strength []float64) *chart.Panel {
	colours := make([]color.NRGBA, len(l.values))
	for i, v := range l.values {
		colours[i] = l.scale.Colour(v)
	}
	panel := s.panel(view, l.title)
	fade(panel, colours, strength)
	panel.Shade(view.x, view.y, colours, &l.scale)
	return panel
}

// fade weakens the colours, and says so in the legend if that shows.
func fade(panel *chart.Panel, colours []color.NRGBA, strength []float64) {
	for i, share := range strength {
		colours[i] = chart.Faded(colours[i], share)
	}
	if low, _ := extent(strength); low < 0.7 && len(strength) > 0 {
		panel.Swatch("faded: the data say little here", chart.Faded(chart.Blue, faintest))
	}
}

// mostSamples is how many discs a map can bear before they hide it.
const mostSamples = 1500

// markSamples draws the data in the colours of their values, if they are few enough.
func (s *scene) markSamples(panel *chart.Panel, view projection, colour func(y float64) color.NRGBA) {
	if len(s.y) > mostSamples {
		return
	}
	data, radius := view.place(s.x), vg.Length(3.2)
	if len(s.y) > 400 {
		radius = 2
	}
	panel.Samples("data, in the colour of their value", data.x, data.y, radius, func(i int) color.Color { return colour(s.y[i]) })
}

// markPlaces draws where the data are, and any that the model was not given.
func (s *scene) markPlaces(panel *chart.Panel, view projection) {
	label := "where the data are"
	if s.x.Len > mostSamples {
		label = "some of the data"
	}
	data := view.place(s.x).some(mostSamples)
	panel.Dots(label, data.x, data.y, chart.Black)
	view.place(s.unseenX).some(1000).markUnseen(panel)
}

// some keeps at most n points. They are drawn at random, as every k-th of a grid would make stripes.
func (c cloud) some(n int) (kept cloud) {
	if len(c.x) <= n {
		return c
	}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(c.x))[:n] {
		kept.x, kept.y = append(kept.x, c.x[i]), append(kept.y, c.y[i])
	}
	return kept
}
