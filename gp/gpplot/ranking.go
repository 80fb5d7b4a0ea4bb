package gpplot

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
)

// Ranked is one model of a comparison.
type Ranked struct {
	Name        string
	LogEvidence float64
	Probability float64
}

// maxRanked is how many models a ranking shows.
const maxRanked = 40

// Ranking draws the log evidence and the probability of the first 40 models, from
// the top down in the order given. Of the settings, only Title applies.
func Ranking(models []Ranked, s *Settings) (*Picture, error) {
	if len(models) == 0 {
		return nil, fmt.Errorf("%w: there are no models to draw", gp.ErrData)
	}
	models = models[:min(len(models), maxRanked)]
	var names, shares plot.ConstantTicks
	var heights, evidences, probabilities []float64
	for i, m := range models {
		if !(math.Abs(m.LogEvidence) < 1e300 && m.Probability >= 0 && m.Probability <= 1) {
			return nil, fmt.Errorf("%w: model %d (counted from 0) has the log evidence %v and the probability %v; leave it out",
				gp.ErrData, i, m.LogEvidence, m.Probability)
		}
		height := -float64(i)
		names = append(names, plot.Tick{Value: height, Label: chart.Fit(m.Name, 11, 220) + " "})
		shares = append(shares, plot.Tick{Value: height, Label: fmt.Sprintf("%.3f", m.Probability)})
		heights, evidences, probabilities = append(heights, height), append(evidences, m.LogEvidence), append(probabilities, m.Probability)
	}
	title := cmp.Or(cmp.Or(s, &Settings{}).Title, "Models compared")
	return &Picture{func() chart.Sheet {
		left, right := chart.NewPanel("", "log evidence", ""), chart.NewPanel("", "probability", "")
		left.X.Min, left.X.Max = extent(evidences)
		pad(&left.X)
		for i, height := range heights {
			left.Line("", []float64{left.X.Min, left.X.Max}, []float64{height, height}, chart.Solid(chart.Pale(chart.Grey), chart.Thin))
			right.Area("", []float64{0, probabilities[i]}, []float64{height - 0.3, height - 0.3}, []float64{height + 0.3, height + 0.3}, chart.Blue)
		}
		left.Marks("", evidences, heights, draw.GlyphStyle{Color: chart.Blue, Radius: 4, Shape: draw.CircleGlyph{}})
		right.X.Max = 1
		left.Y.Tick.Marker, right.Y.Tick.Marker = names, shares
		for _, panel := range []*chart.Panel{left, right} {
			panel.Y.Min, panel.Y.Max = heights[len(heights)-1]-0.6, 0.6
		}
		return chart.Sheet{Title: title, Rows: [][]*chart.Panel{{left, right}}, Cell: vg.Point{X: 480, Y: 70 + 26*vg.Length(len(heights))}}
	}}, nil
}
