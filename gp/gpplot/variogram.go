package gpplot

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/gp/spatial"
	"example.com/covary/internal/pictures/chart"
)

func variogramPanel(v *spatial.Variogram, width vg.Length) *chart.Panel {
	across := "distance"
	if v.Globe {
		across = "distance in km"
	}
	panel := chart.NewPanel("", across, "semivariance of "+v.Of)
	panel.Title.Text, panel.Title.TextStyle.Font = chart.Fit(v.String(), 12, width-20), chart.Sans(12)
	var distances, empirical, model []float64
	for _, lag := range v.Lags {
		distances, empirical, model = append(distances, lag.Distance), append(empirical, lag.Empirical), append(model, lag.Model)
	}
	panel.Line("the model's variogram", distances, model, chart.Solid(chart.Blue, chart.Thick))
	panel.Marks("the empirical variogram", distances, empirical, draw.GlyphStyle{Color: chart.Vermilion, Radius: 3, Shape: draw.CircleGlyph{}})
	panel.X.Min, panel.Y.Min = 0, 0
	pad(&panel.X)
	pad(&panel.Y)
	return panel
}
