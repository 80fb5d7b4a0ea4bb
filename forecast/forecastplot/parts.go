package forecastplot

import (
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/forecast"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/internal/pictures/chart"
)

func (v view) trendPanel(trend forecast.Curve) *chart.Panel {
	p := v.newPanel("Trend")
	times, values := v.fitted(v.Past.Times, v.Past.Values)
	p.Line("", times, values, chart.Solid(chart.Pale(chart.Black), lineWidth(len(times))))
	p.Line("", trend.Times, trend.Values, chart.Solid(chart.Blue, 1.4*chart.Thin))
	for i, shift := range v.Model.Shifts {
		label := map[int]string{0: "level shift"}[i]
		p.Line(label, []float64{shift.Time, shift.Time}, []float64{floats.Min(values), floats.Max(values)}, chart.Dashed(chart.Vermilion, chart.Thin))
	}
	return p
}

// remainderPanel marks the anomalies, and draws outliers at its edge.
func (v view) remainderPanel(remainder forecast.Curve) *chart.Panel {
	p := v.newPanel("Remainder")
	times, values := v.fitted(remainder.Times, remainder.Values)
	p.Line("", times, values, chart.Solid(chart.Grey, lineWidth(len(times))))
	var oddTimes, oddValues []float64
	edge := 1.5 * floats.Norm(values, math.Inf(1))
	for i, t := range remainder.Times {
		if slices.ContainsFunc(v.Model.Anomalies, func(a forecast.Anomaly) bool { return a.From <= t && t <= a.To }) {
			oddTimes, oddValues = append(oddTimes, t), append(oddValues, min(max(remainder.Values[i], -edge), edge))
		}
	}
	p.Marks("anomaly", oddTimes, oddValues, draw.GlyphStyle{Color: chart.Vermilion, Radius: 2 * lineWidth(len(times)), Shape: draw.CircleGlyph{}})
	return p
}

// seasonPanel draws one cycle, starting where the calendar starts it.
func (v view) seasonPanel(s forecast.Season, cycle forecast.Curve) *chart.Panel {
	p := chart.NewPanel("Season of "+digits.Text(s.Period, 4), "", "effect")
	if v.Past.Dates {
		p.Title.Text += " days"
	}
	if s.Name != "" {
		p.Title.Text = "The " + s.Name + " season"
	}
	place, ticks := v.cycleAxis(s, cycle.Times[0])
	x, order := make([]float64, len(cycle.Times)), make([]int, len(cycle.Times))
	for i, t := range cycle.Times {
		x[i] = place(t)
	}
	floats.ArgsortStable(x, order)
	y := make([]float64, len(x))
	for i, from := range order {
		y[i] = cycle.Values[from]
	}
	p.Line("", []float64{0, x[len(x)-1]}, []float64{0, 0}, chart.Solid(chart.Grey, chart.Thin/2))
	p.Line("", x, y, chart.Solid(chart.Blue, 1.4*chart.Thin))
	if len(x) <= 31 {
		p.Dots("", x, y, chart.Blue)
	}
	if ticks != nil {
		p.X.Tick.Marker = ticks
	}
	return p
}

// cycleAxis returns the place of a time in its cycle, and the marks of those places.
func (v view) cycleAxis(s forecast.Season, first float64) (place func(t float64) float64, ticks plot.ConstantTicks) {
	within := func(t float64) float64 { return t - s.Period*math.Floor(t/s.Period+1e-9) }
	mark := func(count int, spacing float64, label func(i int) string) {
		for i := range count {
			ticks = append(ticks, plot.Tick{Value: float64(i) * spacing, Label: label(i)})
		}
	}
	switch s.Name {
	case "daily":
		mark(8, 1.0/8, func(i int) string { return fmt.Sprintf("%02d:00", 3*i) })
		return within, ticks
	case "weekly":
		const firstMonday = 4 // in days since 1970
		mark(7, 1, func(i int) string { return time.Weekday((i + 1) % 7).String() })
		return func(t float64) float64 { return within(t - firstMonday) }, ticks
	case "yearly":
		mark(12, s.Period/12, func(i int) string { return time.Month(i + 1).String()[:3] })
		if !v.Past.Dates {
			return within, ticks
		}
		return func(t float64) float64 {
			date := dates.Time(t)
			return (float64(date.Month()-1) + (float64(date.Day()-1)+t-math.Floor(t))/31) * s.Period / 12
		}, ticks
	}
	return func(t float64) float64 { return t - first }, nil
}
