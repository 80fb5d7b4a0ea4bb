package figures

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/equivalence"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// equivalentKernel is F5: whatever the basis, a prediction leans on nearby targets.
func (l *Lecture) equivalentKernel(ctx context.Context) chart.Sheet {
	rows, grid, name := l.rows, l.grid(0), l.rows.xName
	if l.given.Data == nil {
		rows = noisySine(span(200, 0, 1), 0.2, l.random(5))
	}
	cutAt := []int{len(grid) / 4, len(grid) / 2, 3 * len(grid) / 4}
	var maps, cuts []*chart.Panel
	titles := []string{"Gaussian bumps", "Polynomial of degree 9", "Sigmoids"}
	for i, b := range []basis.Basis{l.bumps(), l.powers(9, -1), basis.Sigmoid(9, l.lo, l.hi, l.width()/2)} {
		e := need(need(l.regression(b).Condition(ctx, rows.data())).EquivalentKernel())
		values := need(kernels.Gram(e, column(grid)))
		square, cut := l.rows.panel(titles[i], name+" of the prediction"), l.rows.panel("", "weight e(x, x′)")
		square.X.Label.Text += "′ of the target"
		square.Y.Tick.Marker, cut.X.Label.Text = square.X.Tick.Marker, square.X.Label.Text
		cut.Line("", []float64{l.lo, l.hi}, []float64{0, 0}, chart.Solid(chart.Grey, chart.Thin/2))
		for k, at := range cutAt {
			cut.Line(l.rows.describe(grid[at]), grid, mat.Row(nil, at, values), chart.Solid(nth(k+2), chart.Thick))
		}
		full := cmp.Or(cut.Y.Max, 1) // the corners are several times higher, and would leave the rest pale
		heat(square, values, l.lo, l.hi, full)
		heatKey(square, fmt.Sprintf("e(x, x′): %.2g to %.2g or more", mat.Min(values), full), mat.Min(values)/full, 1)
		for k, at := range cutAt {
			square.Line("", []float64{l.lo, l.hi}, []float64{grid[at], grid[at]}, chart.Dashed(nth(k+2), chart.Thin))
		}
		maps, cuts = append(maps, square), append(cuts, cut)
	}
	shareY(cuts...)
	title := fmt.Sprintf("The equivalent kernel: each target's weight in a prediction (N = %d, %s)", len(rows.x), precisions(l.alpha, l.beta))
	return chart.Sheet{Title: title, Cell: vg.Point{X: 310, Y: 290}, Rows: [][]*chart.Panel{maps, cuts}}
}

// sumToOne is F6: the sum of the equivalent kernel is one only under a flat bias.
func (l *Lecture) sumToOne(ctx context.Context) chart.Sheet {
	grid := l.grid(0.4)
	p := l.rows.panel("", "sum of the equivalent kernel")
	var closed [][]float64
	curve := func(label string, prior equivalence.Prior, style draw.LineStyle) {
		r := l.regression(l.bumps())
		r.Prior = prior
		report := need(equivalence.Verify(ctx, r, l.rows.data(), column(grid)))
		p.Line(label, grid, report.WeightSums, style)
		closed = append(closed, everyEighth(report.ClosedForm))
	}
	for i, factor := range []float64{100, 10, 1} {
		curve("α = "+digits.Text(factor*l.alpha, 3), equivalence.Prior{Alpha: factor * l.alpha}, chart.Solid(nth(i+1), chart.Thick))
	}
	curve("flat prior on the bias", equivalence.Prior{Alpha: l.alpha, Flat: []int{0}}, chart.Solid(chart.Blue, chart.Thick))
	for _, sums := range closed {
		p.Marks("closed form", everyEighth(grid)[:len(sums)], sums, draw.GlyphStyle{Color: chart.Black, Radius: 3, Shape: draw.RingGlyph{}})
	}
	shareY(p)
	floor := apply(l.rows.x, func(float64) float64 { return p.Y.Min })
	p.Marks("inputs", l.rows.x, floor, draw.GlyphStyle{Color: chart.Black, Radius: 3, Shape: draw.PlusGlyph{}})
	return chart.Sheet{Title: fmt.Sprintf("The equivalent kernel sums to one when the bias is free (nine bumps, β = %s)", digits.Text(l.beta, 3)),
		Cell: vg.Point{X: 760, Y: 360}, Rows: [][]*chart.Panel{{p}}}
}

func everyEighth(v []float64) []float64 {
	var some []float64
	for i := 0; i < len(v); i += 8 {
		some = append(some, v[i])
	}
	return some
}
