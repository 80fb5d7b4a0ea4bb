// Package forecastplot draws forecasts, and the parts of their series.
package forecastplot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/forecast"
	"example.com/covary/gp"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/internal/pictures/chart"
)

// mostShown is how many series a picture holds.
const mostShown = 12

// Save writes the picture of a report to a file, in the format that its extension
// names. If that fails, any earlier file is left whole.
func Save(ctx context.Context, path string, r *forecast.Report) error {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	return outfile.Write(ctx, path, func(w io.Writer) error { return Write(ctx, w, format, r) })
}

// Write draws a report as "png", "svg" or "pdf". A single series gets its forecast, and below it the
// trend, a cycle of each season and the remainder. Of many, it shows 12 forecasts, those that need a look first.
func Write(ctx context.Context, w io.Writer, format string, r *forecast.Report) (err error) {
	var sheet chart.Sheet
	switch good := r.ByUrgency(); {
	case !slices.Contains(chart.Formats(), format):
		return fmt.Errorf("%w: pictures are png, svg or pdf, not %q", gp.ErrUnsupported, format)
	case len(good) == 0:
		return fmt.Errorf("%w: there is no picture, as no series has a forecast", gp.ErrData)
	case good[0].Model != nil:
		sheet, err = view{good[0], r.Level}.withParts(ctx, "Forecast of "+r.Target)
	default:
		sheet = many(r, good)
	}
	if err != nil {
		return err
	}
	return sheet.Write(w, format)
}

// view is one series, with the probability of its band.
type view struct {
	*forecast.Result
	level float64
}

func (v view) withParts(ctx context.Context, title string) (chart.Sheet, error) {
	if v.Actual != nil { // the findings are those of the earlier rows
		findings := *v.Findings
		findings.Model = v.Holdout.Model
		v.Result = &forecast.Result{Key: v.Key, Findings: &findings}
	}
	parts, err := v.Model.Parts(ctx)
	if err != nil {
		return chart.Sheet{}, err
	}
	rows := [][]*chart.Panel{{v.forecastPanel("")}, {v.trendPanel(parts.Trend)}}
	for i, s := range v.Seasons {
		rows = append(rows, []*chart.Panel{v.seasonPanel(s, parts.Seasons[i])})
	}
	rows = append(rows, []*chart.Panel{v.remainderPanel(parts.Remainder)})
	return chart.Sheet{Title: cmp.Or(v.Key.String(), title), Rows: rows, Cell: vg.Point{X: 800, Y: 160}, Heights: []vg.Length{290}}, nil
}

// many draws the forecasts alone, side by side.
func many(r *forecast.Report, series []*forecast.Result) chart.Sheet {
	const columns = 2
	sheet := chart.Sheet{Title: "Forecast of " + r.Target, Cell: vg.Point{X: 440, Y: 210}, OneLegend: true}
	if len(series) > mostShown {
		sheet.Title += fmt.Sprintf(": %d of %d series", mostShown, len(series))
	}
	for some := range slices.Chunk(series[:min(mostShown, len(series))], columns) {
		row := make([]*chart.Panel, columns)
		for j, s := range some {
			row[j] = view{s, r.Level}.forecastPanel(strings.TrimSuffix(s.Key.String()+": "+s.NeedsALook, ": "))
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	return sheet
}

func (v view) newPanel(title string) *chart.Panel {
	p := chart.NewPanel(title, "", v.Past.Labels.Output.Name)
	if v.Past.Dates {
		p.X.Tick.Marker = chart.DateTicks{}
	}
	return p
}

// forecastPanel shows only as much history as leaves the forecast legible.
func (v view) forecastPanel(title string) *chart.Panel {
	const leastHistory, horizons = 200, 6
	p, past := v.newPanel(title), v.Past
	from := max(0, len(past.Times)-max(leastHistory, horizons*len(v.Forecast)))
	times, values := v.fitted(past.Times[from:], past.Values[from:])
	p.Line("observed", times, values, chart.Solid(chart.Black, lineWidth(len(times))))

	var ahead, median, lower, upper []float64
	for _, row := range v.Forecast {
		ahead, median = append(ahead, row.Time.Value), append(median, float64(row.Median))
		lower, upper = append(lower, float64(row.Lower)), append(upper, float64(row.Upper))
	}
	// Far ahead on the log scale, the band alone would flatten all else.
	shown := slices.Concat(values, v.Actual)
	reach := 5 * max(floats.Max(shown)-floats.Min(shown), floats.Norm(shown, math.Inf(1)))
	for _, curve := range [][]float64{median, lower, upper} {
		for i := range curve {
			curve[i] = min(max(curve[i], floats.Min(shown)-reach), floats.Max(shown)+reach)
		}
	}
	band := fmt.Sprintf("%.4g%% interval", 100*v.level)
	if len(ahead) == 1 {
		p.Line(band, []float64{ahead[0], ahead[0]}, []float64{lower[0], upper[0]}, chart.Solid(chart.Pale(chart.Blue), 3*chart.Thick))
		p.Dots("forecast", ahead, median, chart.Blue)
	} else {
		p.Area(band, ahead, lower, upper, chart.Pale(chart.Blue))
		p.Line("forecast", ahead, median, chart.Solid(chart.Blue, 1.4*lineWidth(len(times))))
	}
	if v.Actual != nil {
		p.Marks("held out", ahead, v.Actual, draw.GlyphStyle{Color: chart.Vermilion, Radius: 1.5 * lineWidth(len(times)), Shape: draw.CircleGlyph{}})
	}
	return p
}

// fitted returns a value for each of the last rows of the series, less any outliers
// so far out that they would flatten the others.
func (v view) fitted(times, values []float64) (keptTimes, keptValues []float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for i, t := range v.Past.Times {
		if _, isOutlier := slices.BinarySearch(v.Outliers, t); !isOutlier {
			low, high = min(low, v.Past.Values[i]), max(high, v.Past.Values[i])
		}
	}
	margin := (high - low) / 2
	observed := v.Past.Values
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
