package figures

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/kernels/basis"
)

// evidence is F7: a better fit against a growing Occam penalty.
func (l *Lecture) evidence(ctx context.Context) chart.Sheet {
	rows, alpha, beta := noisySine(span(10, 0, 1), 0.3, l.random(7)), 0.005, 11.1
	if l.given.Data != nil { // a prior as wide, against these targets, as 0.005 is against the sinusoid
		rows, beta = l.rows, l.beta
		alpha = 0.0025 / cmp.Or(floats.Dot(rows.y, rows.y)/float64(len(rows.y)), 1)
	}
	alpha, beta = cmp.Or(l.given.Alpha, alpha), cmp.Or(l.given.Beta, beta)
	degrees, grid := span(10, 0, 9), l.grid(0)
	var total, fit, factor []float64
	fits := l.dataPanel("Posterior means")
	for degree := range degrees {
		post := need(isotropic(l.powers(degree, 0), alpha, beta).Condition(ctx, rows.data()))
		total, fit, factor = append(total, post.Evidence().Log), append(fit, post.Occam().LogFit), append(factor, post.Occam().LogFactor)
		if i := slices.Index([]int{1, 3, 9}, degree); i >= 0 {
			fits.Line(fmt.Sprintf("degree %d", degree), grid, need(post.Predict(ctx, column(grid))).Mean, chart.Solid(nth(i+3), chart.Thick))
		}
	}
	l.observations(fits, rows)
	parts := chart.NewPanel("Fit against Occam factor", "degree", "logarithm")
	sum := chart.NewPanel("Their sum: the log evidence", "degree", "log evidence")
	dottedLine(parts, "fit", degrees, fit, green)
	dottedLine(parts, "Occam factor", degrees, factor, chart.Vermilion)
	dottedLine(sum, "", degrees, total, chart.Blue)
	best := floats.MaxIdx(total)
	sum.Marks(fmt.Sprintf("highest, at degree %d", best), degrees[best:best+1], total[best:best+1],
		draw.GlyphStyle{Color: chart.Black, Radius: 7, Shape: draw.RingGlyph{}})
	shareY(fits)
	shareY(parts)
	shareY(sum)
	return chart.Sheet{Title: "The evidence chooses a polynomial's degree (" + precisions(alpha, beta) + ")",
		Cell: vg.Point{X: 320, Y: 290}, Rows: [][]*chart.Panel{{fits, parts, sum}}}
}

// occam is F8: why the evidence charges for flexibility.
func (l *Lecture) occam(ctx context.Context) chart.Sheet {
	return chart.Sheet{Title: "Occam's razor: a model that can explain much predicts each thing weakly",
		Cell: vg.Point{X: 440, Y: 310}, Rows: [][]*chart.Panel{{shrinkingWeight(ctx), competingModels(ctx)}}}
}

func shrinkingWeight(ctx context.Context) *chart.Panel {
	r := isotropic(basis.Polynomial(0), 1, 4)
	rows := series{x: make([]float64, 6), y: []float64{0.2, 1.3, 0.7, 1.1, 0.4, 1.2}}
	p, w := chart.NewPanel("", "weight w", "density"), span(301, -3, 3)
	var widths []float64
	for i, name := range []string{"prior", "posterior"} {
		post := need(r.Condition(ctx, []gp.Data{{}, rows.data()}[i]))
		normal := distuv.Normal{Mu: post.WeightMean()[0], Sigma: math.Sqrt(post.WeightCov().At(0, 0))}
		// A box of this width, as high as the peak, has area 1.
		width, hue := math.Sqrt(2*math.Pi)*normal.Sigma, nth(1-i)
		p.Line(name, w, apply(w, normal.Prob), chart.Solid(hue, chart.Thick))
		p.Area(fmt.Sprintf("its width, %.2f", width), []float64{normal.Mu - width/2, normal.Mu + width/2},
			[]float64{0, 0}, []float64{1 / width, 1 / width}, chart.Pale(hue))
		widths = append(widths, width)
	}
	shareY(p)
	p.Title.Text = fmt.Sprintf("Log Occam factor ≈ ln(%.2f / %.2f) = %.2f", widths[1], widths[0], math.Log(widths[1]/widths[0]))
	return p
}

// competingModels takes data sets of a single row, so that all of them fit on one axis.
func competingModels(ctx context.Context) *chart.Panel {
	p, y := chart.NewPanel("Each model wins somewhere (shaded)", "data set: the one target y, at x = 1.3", "evidence p(y)"), span(401, -12, 12)
	var densities [][]float64
	for _, degree := range []int{0, 2, 5} {
		r := isotropic(basis.Polynomial(degree), 1, 25)
		densities = append(densities, apply(y, func(y float64) float64 {
			return math.Exp(need(r.Condition(ctx, series{x: []float64{1.3}, y: []float64{y}}.data())).Evidence().Log)
		}))
	}
	for i, name := range []string{"simple: degree 0", "middling: degree 2", "complex: degree 5"} {
		wins := make([]float64, len(y))
		for k, density := range densities[i] {
			if density == max(densities[0][k], densities[1][k], densities[2][k]) {
				wins[k] = density
			}
		}
		p.Area("", y, make([]float64, len(y)), wins, chart.Pale(nth(i)))
		p.Line(name, y, densities[i], chart.Solid(nth(i), chart.Thick))
	}
	shareY(p)
	return p
}
