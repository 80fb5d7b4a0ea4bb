package figures

import (
	"context"
	"io"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
)

// twoSpaces is F9.
func (l *Lecture) twoSpaces(ctx context.Context) chart.Sheet {
	s := overlay(ctx, l.regression(l.bumps()), l.rows.data(), l.rows)
	s.Title += " (nine bumps, " + precisions(l.alpha, l.beta) + ")"
	return s
}

// DrawBothSpaces writes F9 for any regression on one input column, as png, svg or pdf.
func DrawBothSpaces(ctx context.Context, w io.Writer, format string, r equivalence.Regression, d gp.Data) error {
	shown, err := newSeries(d)
	if err != nil {
		return err
	}
	return render(w, format, func() chart.Sheet { return overlay(ctx, r, d, shown) })
}

// overlay draws the two sides' predictions over each other, beside their difference.
func overlay(ctx context.Context, r equivalence.Regression, d gp.Data, shown series) chart.Sheet {
	grid := span(201, floats.Min(shown.x), floats.Max(shown.x))
	model := r.Model()
	model.Solver = gp.Dense{NoJitter: true}
	byWeights := need(need(r.Condition(ctx, d)).Predict(ctx, column(grid)))
	byKernel := need(need(model.Condition(ctx, d)).Predict(ctx, column(grid)))

	both := shown.panel("Mean ± 2 latent sd, computed twice", shown.yName)
	band(both, "", grid, byWeights.Mean, byWeights.LatentVar, sky)
	both.Dots("data", shown.x, shown.y, chart.Black)
	both.Line("weight space", grid, byWeights.Mean, chart.Solid(sky, 2*chart.Thick))
	low, high := twoSD(byKernel.Mean, byKernel.LatentVar)
	both.Line("function space", grid, byKernel.Mean, chart.Dashed(chart.Vermilion, chart.Thick))
	both.Line("", grid, low, chart.Dashed(chart.Vermilion, chart.Thin))
	both.Line("", grid, high, chart.Dashed(chart.Vermilion, chart.Thin))

	shareY(both)

	gap := shown.panel("Their difference", "difference / largest value")
	gap.Line("rounding of one number", grid, apply(grid, func(float64) float64 { return math.Log10(0x1p-52) }), chart.Dashed(chart.Black, chart.Thin))
	differences(gap, "mean", grid, byWeights.Mean, byKernel.Mean, 0)
	differences(gap, "variance", grid, byWeights.LatentVar, byKernel.LatentVar, 3)
	decades(&gap.Y)
	return chart.Sheet{Title: "Weight space and function space", Cell: vg.Point{X: 430, Y: 310}, Rows: [][]*chart.Panel{{both, gap}}}
}

// differences leaves out the points that agree exactly, which a log axis cannot show.
func differences(p *chart.Panel, label string, x, a, b []float64, hue int) {
	var at, sizes []float64
	scale := floats.Norm(a, math.Inf(1))
	for i := range x {
		if size := math.Abs(a[i]-b[i]) / scale; size > 1e-20 && scale > 0 {
			at, sizes = append(at, x[i]), append(sizes, size)
		}
	}
	p.Dots(label, at, log10(sizes), nth(hue))
}
