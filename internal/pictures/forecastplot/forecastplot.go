// Package forecastplot draws forecasts, and the parts of their series.
package forecastplot

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/forecast"
	"example.com/covary/internal/pictures/chart"
)

// View is one series with its forecast.
type View struct {
	Name     string
	Model    *forecast.Model
	Forecast *forecast.Forecast
	Actual   []float64 // at the forecast's times; nil if they are still to come
	Level    float64   // of the band
}

// One draws the forecast, and below it the trend, a cycle of each season and the remainder.
func One(ctx context.Context, title string, v View) (chart.Sheet, error) {
	parts, err := v.Model.Parts(ctx)
	if err != nil {
		return chart.Sheet{}, err
	}
	rows := [][]*chart.Panel{{v.forecastPanel("")}, {v.trendPanel(parts.Trend)}}
	for i, s := range v.Model.Seasons {
		rows = append(rows, []*chart.Panel{v.seasonPanel(s, parts.Seasons[i])})
	}
	rows = append(rows, []*chart.Panel{v.remainderPanel(parts.Remainder)})
	return chart.Sheet{Title: title, Rows: rows, Cell: vg.Point{X: 800, Y: 160}, Heights: []vg.Length{290}}, nil
}

// Many draws the forecasts alone, side by side.
func Many(title string, views []View) chart.Sheet {
	const columns = 2
	sheet := chart.Sheet{Title: title, Cell: vg.Point{X: 440, Y: 210}, OneLegend: true}
	for some := range slices.Chunk(views, columns) {
		row := make([]*chart.Panel, columns)
		for j, v := range some {
			row[j] = v.forecastPanel(v.Name)
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	return sheet
}

func (v View) newPanel(title string) *chart.Panel {
	p := chart.NewPanel(title, "", v.Model.Series.Labels.Output.Name)
	if v.Model.Series.Dates {
		p.X.Tick.Marker = chart.DateTicks{}
	}
	return p
}

// forecastPanel shows only as much history as leaves the forecast legible.
func (v View) forecastPanel(title string) *chart.Panel {
	const leastHistory, horizons = 200, 6
	p, f, past := v.newPanel(title), v.Forecast, v.Model.Series
	from := max(0, len(past.Times)-max(leastHistory, horizons*len(f.Times)))
	times, values := v.fitted(past.Times[from:], past.Values[from:])
	p.Line("observed", times, values, chart.Solid(chart.Black, lineWidth(len(times))))

	median, lower, upper := make([]float64, len(f.Times)), make([]float64, len(f.Times)), make([]float64, len(f.Times))
	for i := range f.Times {
		median[i] = f.Quantile(i, 0.5)
		lower[i], upper[i] = f.Interval(i, v.Level)
	}
	// Far ahead on the log scale, the band alone would flatten all else.
	shown := slices.Concat(values, v.Actual)
	reach := 5 * max(floats.Max(shown)-floats.Min(shown), floats.Norm(shown, math.Inf(1)))
	for _, curve := range [][]float64{median, lower, upper} {
		for i := range curve {
			curve[i] = min(max(curve[i], floats.Min(shown)-reach), floats.Max(shown)+reach)
		}
	}
	band := fmt.Sprintf("%.4g%% interval", 100*v.Level)
	if len(f.Times) == 1 {
		p.Line(band, []float64{f.Times[0], f.Times[0]}, []float64{lower[0], upper[0]}, chart.Solid(chart.Pale(chart.Blue), 3*chart.Thick))
		p.Dots("forecast", f.Times, median, chart.Blue)
	} else {
		p.Area(band, f.Times, lower, upper, chart.Pale(chart.Blue))
		p.Line("forecast", f.Times, median, chart.Solid(chart.Blue, 1.4*lineWidth(len(times))))
	}
	if v.Actual != nil {
		p.Marks("held out", f.Times, v.Actual, draw.GlyphStyle{Color: chart.Vermilion, Radius: 1.5 * lineWidth(len(times)), Shape: draw.CircleGlyph{}})
	}
	return p
}

// fitted returns a value for each of the last rows of the series, less any outliers
// so far out that they would flatten the others.
func (v View) fitted(times, values []float64) (keptTimes, keptValues []float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for i, t := range v.Model.Series.Times {
		if _, isOutlier := slices.BinarySearch(v.Model.Outliers, t); !isOutlier {
			low, high = min(low, v.Model.Series.Values[i]), max(high, v.Model.Series.Values[i])
		}
	}
	margin := (high - low) / 2
	observed := v.Model.Series.Values
	for i, y := range observed[len(observed)-len(values):] {
		if low-margin <= y && y <= high+margin {
			keptTimes, keptValues = append(keptTimes, times[i]), append(keptValues, values[i])
		}
	}
	return keptTimes, keptValues
}

func lineWidth(points int) vg.Length {
	if points > 600 {
		return chart.Thin / 2
	}
	return chart.Thin
}
