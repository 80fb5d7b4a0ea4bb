package gpplot

import (
	"cmp"
	"context"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot/vg"

	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/internal/score"
)

// The colours of the bands.
var (
	observedBand = color.NRGBA{0x56, 0xb4, 0xe9, 0x48}
	latentBand   = color.NRGBA{0x94, 0xc4, 0xe2, 0xff}
)

// curve draws the prediction along input j.
func (s *scene) curve(ctx context.Context, p gp.Predictor, j int) (*Picture, error) {
	x := s.probes(p, j)
	m, err := p.Predict(ctx, s.transect(j, x))
	if err != nil {
		return nil, err
	}
	if m.Probabilities(0) != nil {
		return s.probabilityCurves(m, j, x)
	}
	center, centerName := s.center(m)
	observedInterval := m.Interval
	if s.rates { // how far an observed rate strays depends on its exposure
		observedInterval = m.LatentInterval
	}
	t, err := s.trace(x, center, observedInterval, m.LatentInterval)
	if err = cmp.Or(err, drawable(s.y, s.unseenY)); err != nil {
		return nil, err
	}
	noise, hasNoise := s.noiseLayer(m)
	observed, latent := t.bands[0], t.bands[1]
	data, unseen := thin(columnOf(s.x, j), s.y), thin(columnOf(s.unseenX, j), s.unseenY)
	return &Picture{func() chart.Sheet {
		panel := chart.NewPanel("", s.inputs[j].Name, s.target)
		crowded := len(data.x) > 3000 // the dots would hide the bands
		if crowded {
			panel.Dots("data", data.x, data.y, color.Gray{0xaa})
		}
		band := s.percent() + " of observations"
		if s.noiseVar != nil {
			band += ", error bars aside"
		}
		if !s.rates {
			panel.Area(band, t.x, observed.low, observed.high, observedBand)
		}
		panel.Area(s.percent()+" for the function", t.x, latent.low, latent.high, latentBand)
		panel.Line(centerName, t.x, t.mean, chart.Solid(chart.Blue, chart.Thin))
		if !crowded {
			s.errorBars(panel, j)
			panel.Dots("data", data.x, data.y, chart.Black)
		}
		unseen.markUnseen(panel)
		sheet := s.curveSheet(panel, j)
		if hasNoise {
			below := chart.NewPanel("", s.inputs[j].Name, noise.title)
			below.Line("", x, noise.values, chart.Solid(chart.Vermilion, chart.Thick))
			below.Y.Min = 0
			sheet.Rows, sheet.Cell.Y = append(sheet.Rows, s.curveSheet(below, j).Rows...), 300
			alignLeft(sheet.Rows)
		}
		return sheet
	}}, nil
}

// curveSheet finishes a panel along input j.
func (s *scene) curveSheet(panel *chart.Panel, j int) chart.Sheet {
	s.calendar(&panel.X, j)
	pad(&panel.Y)
	title := cmp.Or(s.title, s.target+" against "+s.inputs[j].Name)
	return chart.Sheet{Title: title, Rows: [][]*chart.Panel{{panel}}, Cell: vg.Point{X: 820, Y: 400}}
}

// center returns the typical values, and their name. A count's median would be a
// staircase, so the expected count stays unless it is all far tail, and then the rate's median stands in.
func (s *scene) center(m *gp.Marginals) (values []float64, name string) {
	if !s.observed.Discrete {
		return score.Center(m)
	}
	if slices.Max(m.LinkVar) < 1 {
		return m.Mean, "expected"
	}
	values = make([]float64, len(m.Mean))
	for i := range values {
		values[i], _ = m.LatentInterval(i, 0)
	}
	return values, "median rate"
}

// noiseLayer returns the standard deviation of the noise, if that is learned along the inputs.
func (s *scene) noiseLayer(m *gp.Marginals) (_ layer, varies bool) {
	if !s.observed.VaryingNoise {
		return layer{}, false
	}
	l := layer{title: "standard deviation of the noise", values: make([]float64, len(m.Mean))}
	for i := range l.values {
		variance := m.ObservedVar[i] - m.LatentVar[i]
		if t := s.model.Transform; t != gp.NoTransform {
			low, high := m.Interval(i, oneSigma)
			variance, l.title = math.Pow((t.Apply(high)-t.Apply(low))/2, 2)-m.LinkVar[i], "standard deviation of the noise in "+s.model.LatentName(s.target)
		}
		l.values[i] = math.Sqrt(max(variance, 0))
	}
	l.scale.Ramp = chart.Oranges
	l.scale.Low, l.scale.High = widened(extent(l.values))
	return l, drawable(l.values) == nil
}

// errorBars draws the data's known errors, at the level of the bands.
func (s *scene) errorBars(panel *chart.Panel, j int) {
	label, z := s.percent()+" error bars", distuv.UnitNormal.Quantile((1+s.level)/2)
	for i := 0; i < len(s.noiseVar); i += 1 + len(s.noiseVar)/1000 {
		x, reach := s.x.At(i, j), z*math.Sqrt(s.noiseVar[i])
		panel.Line(label, []float64{x, x}, []float64{s.y[i] - reach, s.y[i] + reach}, chart.Solid(chart.Grey, chart.Thin/2))
		label = ""
	}
}
