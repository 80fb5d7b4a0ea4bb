package figures

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/kernels/basis"
)

// bases is F1: three families of basis functions, and a fit as a sum of bumps.
func (l *Lecture) bases(ctx context.Context) chart.Sheet {
	x := span(201, -1, 1)
	family := func(title string, b basis.Basis) *chart.Panel {
		p := chart.NewPanel(title, "x", "φ(x)")
		for j, curve := range curves(basis.WithoutBias(b), x) {
			p.Line("", x, curve, chart.Solid(nth(j), 1.8))
		}
		shareY(p)
		return p
	}
	fit, grid := l.dataPanel("A fit is a sum of weighted bumps"), l.grid(0)
	post := need(l.regression(l.bumps()).Condition(ctx, l.rows.data()))
	weights := post.WeightMean()
	for j, curve := range curves(l.bumps(), grid) {
		floats.Scale(weights[j], curve)
		if j > 0 {
			fit.Line("weight × bump", grid, curve, chart.Solid(orange, chart.Thin))
		}
	}
	fit.Line("bias", []float64{l.lo, l.hi}, []float64{weights[0], weights[0]}, chart.Dashed(chart.Black, chart.Thin))
	fit.Line("their sum", grid, need(post.Predict(ctx, column(grid))).Mean, chart.Solid(chart.Blue, chart.Thick))
	fit.Dots("data", l.rows.x, l.rows.y, chart.Black)
	shareY(fit)
	return chart.Sheet{Title: "Basis functions: f(x) = w · φ(x)", Cell: vg.Point{X: 400, Y: 240}, Rows: [][]*chart.Panel{
		{family("Polynomial: powers 1 to 9", basis.Polynomial(9)), family("Gaussian bumps", basis.Gaussian(9, -1, 1, 0.2))},
		{family("Sigmoids", basis.Sigmoid(9, -1, 1, 0.1)), fit},
	}}
}

// sequential is F2: a straight line learnt one point at a time.
func (l *Lecture) sequential(ctx context.Context) chart.Sheet {
	const intercept, slope = -0.3, 0.5
	alpha, beta, random := l.alpha, l.beta, l.random(2)
	if l.given.Data != nil { // those are then in the data's units, which this figure does not share
		alpha, beta = usualAlpha, usualBeta
	}
	s := chart.Sheet{Title: "Learning the line y = −0.3 + 0.5x, one point at a time (" + precisions(alpha, beta) + ")",
		Cell: vg.Point{X: 235, Y: 235}, OneLegend: true, Rows: make([][]*chart.Panel, 3)}
	weightPanel := func(title string, logDensity func(w []float64) float64) *chart.Panel {
		p := chart.NewPanel(title, "intercept w₀", "slope w₁")
		heat(p, relativeDensity(logDensity), -1, 1, 1)
		heatKey(p, "density, low to high", 0, 1)
		p.Marks("true weights", []float64{intercept}, []float64{slope}, draw.GlyphStyle{Color: chart.Vermilion, Radius: 3, Shape: draw.BoxGlyph{}})
		return p
	}
	var seen series
	post, ends := need(isotropic(basis.Polynomial(1), alpha, beta).Condition(ctx, gp.Data{})), []float64{-1, 1}
	for _, n := range []int{0, 1, 2, 20} {
		var likelihood *chart.Panel
		for len(seen.x) < n {
			x := 2*random.Float64() - 1
			y := intercept + slope*x + random.NormFloat64()/math.Sqrt(beta)
			seen.x, seen.y = append(seen.x, x), append(seen.y, y)
			post = need(post.Update(ctx, series{x: []float64{x}, y: []float64{y}}.data()))
		}
		title := "Prior"
		if n > 0 {
			title = fmt.Sprintf("Posterior, N = %d", n)
			likelihood = weightPanel(fmt.Sprintf("Likelihood of point %d", n), func(w []float64) float64 {
				residual := seen.y[n-1] - w[0] - w[1]*seen.x[n-1]
				return -beta * residual * residual / 2
			})
		}
		lines := chart.NewPanel("Six sampled lines", "x", "y")
		for _, line := range columnsOf(need(post.Sample(ctx, column(ends), 6, random.Uint64()))) {
			lines.Line("sampled line", ends, line, chart.Solid(chart.Blue, chart.Thin))
		}
		lines.Line("true line", ends, []float64{intercept - slope, intercept + slope}, chart.Dashed(chart.Vermilion, chart.Thick))
		lines.Dots("data", seen.x, seen.y, chart.Black)
		lines.Y.Min, lines.Y.Max = min(-1.3, floats.Min(append(ends, seen.y...))), max(1.3, floats.Max(append(ends, seen.y...)))
		for i, p := range []*chart.Panel{likelihood, weightPanel(title, weightDensity(post)), lines} {
			s.Rows[i] = append(s.Rows[i], p)
		}
	}
	return s
}

func weightDensity(post *equivalence.Posterior) func(w []float64) float64 {
	normal, ok := distmv.NewNormal(post.WeightMean(), post.WeightCov(), nil)
	if !ok {
		panic(failure{errors.New("the posterior of the line is too thin to draw; bring alpha and beta closer together")})
	}
	return normal.LogProb
}

// relativeDensity tabulates a density over the square from −1 to 1, with its peak at 1.
func relativeDensity(logDensity func(w []float64) float64) *mat.Dense {
	axis := span(151, -1, 1)
	table := mat.NewDense(len(axis), len(axis), nil)
	table.Apply(func(i, j int, _ float64) float64 { return logDensity([]float64{axis[j], axis[i]}) }, table)
	peak := mat.Max(table)
	table.Apply(func(_, _ int, v float64) float64 { return math.Exp(v - peak) }, table)
	return table
}
