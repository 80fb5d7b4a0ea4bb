package gpplot

import (
	"cmp"
	"image/color"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
)

// className returns the label with the given code, as "sex = female".
func (s *scene) className(class int) string {
	return s.target + " = " + nameOf(s.labels.Classes, float64(class))
}

// chancesOf returns, for each label, its probability at each point.
func chancesOf(m *gp.Marginals) [][]float64 {
	chances := make([][]float64, len(m.Probabilities(0)))
	for i := range m.Mean {
		for class, chance := range m.Probabilities(i) {
			chances[class] = append(chances[class], chance)
		}
	}
	return chances
}

// probabilityCurves draws, along input j, the probability of a 1 with its band,
// or that of each class with a row of its data underneath.
func (s *scene) probabilityCurves(m *gp.Marginals, j int, x []float64) (*Picture, error) {
	if m.LinkMean != nil {
		t, err := s.trace(x, m.Mean, m.LatentInterval)
		data, unseen := thin(columnOf(s.x, j), s.y), thin(columnOf(s.unseenX, j), s.unseenY)
		return &Picture{func() chart.Sheet {
			panel := chart.NewPanel("", s.inputs[j].Name, "probability of "+s.className(1))
			panel.Area(s.percent()+" for the probability", t.x, t.bands[0].low, t.bands[0].high, latentBand)
			panel.Line("probability", t.x, t.mean, chart.Solid(chart.Blue, chart.Thick))
			panel.Dots("data", data.x, data.y, chart.Black)
			unseen.markUnseen(panel)
			panel.Y.Min, panel.Y.Max = 0, 1
			return s.curveSheet(panel, j)
		}}, err
	}
	chances := chancesOf(m)
	return &Picture{func() chart.Sheet {
		panel := chart.NewPanel("", s.inputs[j].Name, "probability")
		for class, curve := range chances {
			panel.Line(nameOf(s.labels.Classes, float64(class)), x, curve, chart.Solid(chart.Distinct(class), chart.Thick))
			var rug cloud
			for i, y := range s.y {
				if y == float64(class) {
					rug.x, rug.y = append(rug.x, s.x.At(i, j)), append(rug.y, -0.03-0.12*y/float64(len(chances)))
				}
			}
			rug = thin(rug.x, rug.y)
			panel.Dots("", rug.x, rug.y, chart.Distinct(class))
		}
		panel.Y.Max = 1
		return s.curveSheet(panel, j)
	}}, drawable(x)
}

// probabilityMaps draws the probability of a 1 beside its uncertainty, or the
// likeliest class beside its probability.
func (s *scene) probabilityMaps(m *gp.Marginals, view projection) *Picture {
	strength := strengths(m.Informed, m.LatentVar, 0)
	if m.LinkMean != nil {
		chance := layer{"probability of " + s.className(1), m.Mean, chart.Scale{Ramp: chart.BlueToRed, High: 1}}
		spread := layer{"standard deviation of the probability", make([]float64, len(m.Mean)), chart.Scale{Ramp: chart.Oranges, High: 0.5}}
		for i, variance := range m.LatentVar {
			spread.values[i] = math.Sqrt(variance)
		}
		return s.mapPicture(view, strength, chance, spread)
	}
	classes := len(m.Probabilities(0))
	sure := layer{title: "its probability", scale: chart.Scale{Ramp: chart.Viridis, Low: 1 / float64(classes), High: 1}}
	likeliest := make([]int, len(m.Mean))
	for i := range likeliest {
		chances := m.Probabilities(i)
		likeliest[i], sure.values = floats.MaxIdx(chances), append(sure.values, floats.Max(chances))
	}
	return &Picture{func() chart.Sheet {
		left, right := s.panel(view, "the likeliest class"), s.shade(view, sure, nil)
		for class := range classes {
			left.Swatch(nameOf(s.labels.Classes, float64(class)), chart.Distinct(class))
		}
		colours := make([]color.NRGBA, len(likeliest))
		for i, class := range likeliest {
			colours[i] = chart.Faded(chart.Distinct(class), 0.6) // paler than the data
		}
		fade(left, colours, strength)
		left.Shade(view.x, view.y, colours, nil)
		s.markSamples(left, view, func(y float64) color.NRGBA { return chart.Distinct(int(y)) })
		s.markPlaces(right, view)
		return view.sheet(cmp.Or(s.title, s.target), []*chart.Panel{left, right})
	}}
}
