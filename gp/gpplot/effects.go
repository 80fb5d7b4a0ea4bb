package gpplot

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/pictures/chart"
)

// The most that a picture of effects holds.
const (
	effectsAcross    = 3
	mostEffectPanels = 24
	mostEffectParts  = 8
	mostShareBars    = 12
	mostLevelRows    = 14
)

// Effects draws the shares of the inputs, and then the curve or the levels of
// each on a common scale, the most important first. Each of the first 8 outputs
// or classes gets rows of its own. Of the settings, only Title applies.
func Effects(e *gp.Explanation, s *Settings) (*Picture, error) {
	if e == nil || len(e.Inputs) == 0 {
		return nil, fmt.Errorf("%w: there are no effects to draw; make them with gp.Effects", gp.ErrData)
	}
	parts := e.Parts[:min(len(e.Parts), mostEffectParts)]
	if len(parts) == 0 {
		parts = []*gp.Explanation{e}
	}
	panelsEach := mostEffectPanels / effectsAcross / len(parts) * effectsAcross
	for _, part := range parts {
		if err := drawable(bandEnds(part.Inputs)); err != nil {
			return nil, err
		}
	}
	title := cmp.Or(cmp.Or(s, &Settings{}).Title, "What each input does, with the others held still")
	return &Picture{func() chart.Sheet {
		sheet := chart.Sheet{Title: title, Cell: vg.Point{X: 330, Y: 250}, OneLegend: true}
		for _, part := range parts {
			shown := part.Inputs[:min(len(part.Inputs), panelsEach-1)]
			panels := []*chart.Panel{sharesPanel(part)}
			low, high := extent(bandEnds(shown))
			for _, effect := range shown {
				panels = append(panels, effectPanel(part, effect, low, high))
			}
			sheet.Rows = slices.AppendSeq(sheet.Rows, slices.Chunk(panels, effectsAcross))
		}
		return sheet
	}}, nil
}

func bandEnds(effects []gp.Effect) (ends []float64) {
	for _, effect := range effects {
		ends = append(append(ends, effect.Lower...), effect.Upper...)
	}
	return ends
}

func sharesPanel(e *gp.Explanation) *chart.Panel {
	panel := chart.NewPanel("", "share of the variance", "")
	panel.Title.Text, panel.Title.TextStyle.Font = chart.Fit(e.Explained, 12, 310), chart.Sans(12)
	var names plot.ConstantTicks
	shown := e.Inputs[:min(len(e.Inputs), mostShareBars)]
	for i, effect := range shown {
		height := -float64(i)
		low, high := []float64{height - 0.35, height - 0.35}, []float64{height + 0.35, height + 0.35}
		panel.Area("", []float64{0, effect.Share}, low, high, chart.Vermilion)
		names = append(names, plot.Tick{Value: height, Label: chart.Fit(effect.Input.Name, 11, 90) + " "})
	}
	panel.X.Min, panel.X.Max = 0, 1
	panel.Y.Min, panel.Y.Max, panel.Y.Tick.Marker = 0.4-float64(len(shown)), 0.6, names
	return panel
}

// effectPanel draws one input, on a scale of the response from low to high.
func effectPanel(e *gp.Explanation, effect gp.Effect, low, high float64) *chart.Panel {
	band := fmt.Sprintf("%.6g%% band", 100*e.Level)
	var panel *chart.Panel
	var response *plot.Axis
	if effect.Levels != nil {
		panel = levelsPanel(effect, e.Response, band)
		response = &panel.X
	} else {
		panel = chart.NewPanel("", effect.Input.Name, e.Response)
		panel.Area(band, effect.At, effect.Lower, effect.Upper, chart.Pale(chart.Blue))
		panel.Line("", effect.At, effect.Middle, chart.Solid(chart.Blue, chart.Thick))
		if effect.Input.Kind == gp.DateColumn {
			panel.X.Tick.Marker = chart.DateTicks{}
		}
		pad(&panel.X)
		response = &panel.Y
	}
	response.Min, response.Max = low, high
	pad(response)
	return panel
}

// levelsPanel lists the levels from the highest response down. Of too many it
// keeps the highest and the lowest.
func levelsPanel(effect gp.Effect, response, band string) *chart.Panel {
	order := points.UpTo(len(effect.Levels))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(effect.Middle[b], effect.Middle[a]) })
	title := effect.Input.Name
	if len(order) > mostLevelRows {
		title += fmt.Sprintf(": the ends of %d levels", len(order))
		order = slices.Delete(order, mostLevelRows/2, len(order)-mostLevelRows/2)
	}
	panel := chart.NewPanel("", response, "")
	panel.Title.Text, panel.Title.TextStyle.Font = chart.Fit(title, 13, 310), chart.Sans(13)
	var names plot.ConstantTicks
	for row, i := range order {
		height := -float64(row)
		low, high := []float64{height - 0.25, height - 0.25}, []float64{height + 0.25, height + 0.25}
		panel.Area(band, []float64{effect.Lower[i], effect.Upper[i]}, low, high, chart.Pale(chart.Blue))
		panel.Marks("", effect.Middle[i:i+1], []float64{height}, draw.GlyphStyle{Color: chart.Blue, Radius: 3, Shape: draw.CircleGlyph{}})
		names = append(names, plot.Tick{Value: height, Label: chart.Fit(effect.Levels[i], 11, 90) + " "})
	}
	panel.Y.Min, panel.Y.Max, panel.Y.Tick.Marker = 0.4-float64(len(order)), 0.6, names
	return panel
}
