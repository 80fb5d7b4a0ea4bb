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

// maps draws the prediction over two inputs.
func (s *scene) maps(ctx context.Context, p gp.Predictor, first, second int) (*Picture, error) {
	view := s.project(first, second, mapPoints(p))
	if err := drawable(view.x, view.y); err != nil {
		return nil, err
	}
	m, err := p.Predict(ctx, view.points(s.typicalPoint()))
	if err != nil {
		return nil, err
	}
	if m.Probabilities(0) != nil {
		return s.probabilityMaps(m, view), nil
	}
	center, spread, strength := s.layers(m)
	if err := drawable([]float64{center.scale.Low, center.scale.High, spread.scale.High}); err != nil {
		return nil, err
	}
	if noise, varies := s.noiseLayer(m); varies {
		return s.mapPicture(view, strength, center, spread, noise), nil
	}
	return s.mapPicture(view, strength, center, spread), nil
}

// mapPicture draws the first layer with the given strengths and the data's values,
// and the others with the data's places.
func (s *scene) mapPicture(view projection, strength []float64, first layer, others ...layer) *Picture {
	return &Picture{func() chart.Sheet {
		panels := []*chart.Panel{s.shade(view, first, strength)}
		s.markSamples(panels[0], view, first.scale.Colour)
		for _, l := range others {
			panel := s.shade(view, l, nil)
			s.markPlaces(panel, view)
			panels = append(panels, panel)
		}
		if s.variogram != nil && len(s.variogram.Lags) > 1 {
			panels = append(panels, variogramPanel(s.variogram, view.sheet("", nil).Cell.X))
		}
		return view.sheet(cmp.Or(s.title, s.target), panels)
	}}
}

// mapPoints is how many points a map has. They are cheap for one Gaussian model
// of few rows, and very many rows, which no dense solver takes, hold more detail.
func mapPoints(p gp.Predictor) int {
	if members := p.Members(); p.Len() <= 600 && len(members) == 1 && members[0].Posterior.Model().Likelihood == nil {
		return 20_000
	}
	return min(max(6400, p.Len()/2/len(p.Members())), 60_000)
}

// oneSigma is the probability within one standard deviation of a normal's mean.
const oneSigma = 0.6826894921370859

// layers returns the maps of the typical value and of its uncertainty, and how
// strongly the first deserves to be drawn at each point.
func (s *scene) layers(m *gp.Marginals) (center, spread layer, strength []float64) {
	n, log := len(m.Mean), s.observed.Discrete || s.model.Transform == gp.LogTransform // the scale of y, or of a count's rate
	center = layer{"mean", m.Mean, chart.Scale{Ramp: chart.Viridis, Log: log}}
	spread = layer{"standard deviation of the function", make([]float64, n), chart.Scale{Ramp: chart.Oranges}}
	observed := s.y
	if log || s.model.Transform != gp.NoTransform { // where little is known, the mean is all far tail, and would look like a hotspot
		center.title, center.values = "median", make([]float64, n)
	}
	if log {
		spread.title, observed = "uncertainty: 68% within this factor", logarithms(s.y)
	}
	variances := slices.Clone(m.LatentVar)
	for i := range n {
		spread.values[i] = math.Sqrt(variances[i])
		if !log && s.model.Transform != gp.NoTransform {
			center.values[i] = m.Quantile(i, 0.5)
		}
		if log {
			low, high := m.LatentInterval(i, oneSigma)
			center.values[i], spread.values[i] = m.Quantile(i, 0.5), math.Sqrt(high/low)
			if s.observed.Discrete {
				center.title, center.values[i] = "median rate", math.Sqrt(low)*math.Sqrt(high)
			}
			variances[i] = math.Pow(math.Log(spread.values[i]), 2)
		}
	}
	variation := stat.PopVariance(observed, nil)
	if s.observed.Discrete { // small counts say little of how their rate varies
		variation = 0
	}
	strength = strengths(m.Informed, variances, variation)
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
	case !(low < high) || (l.scale.Log && low <= 0) || mapHigh < low || mapLow > high:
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

func logarithms(values []float64) (logs []float64) {
	for _, v := range values {
		logs = append(logs, math.Log(v))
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
