package figures

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/kernels/basis"
)

// predictive is F3: the band narrows, and the sampled curves close in, as rows arrive.
func (l *Lecture) predictive(ctx context.Context) chart.Sheet {
	random, grid, shuffled := l.random(3), l.grid(0), series{}
	for _, i := range random.Perm(len(l.rows.x)) {
		shuffled.x, shuffled.y = append(shuffled.x, l.rows.x[i]), append(shuffled.y, l.rows.y[i])
	}
	var bands, samples []*chart.Panel
	for _, n := range []int{1, 2, 4, len(shuffled.x)} {
		rows := shuffled.first(n)
		post := need(l.regression(l.bumps()).Condition(ctx, rows.data()))
		whole, sample := l.dataPanel(fmt.Sprintf("Prediction, N = %d", n)), l.dataPanel(fmt.Sprintf("Five curves, N = %d", n))
		observedBand(whole, grid, need(post.Predict(ctx, column(grid))))
		for _, curve := range columnsOf(need(post.Sample(ctx, column(grid), 5, random.Uint64()))) {
			sample.Line("curve drawn from the posterior", grid, curve, chart.Solid(chart.Vermilion, chart.Thin))
		}
		l.observations(whole, rows)
		l.observations(sample, rows)
		bands, samples = append(bands, whole), append(samples, sample)
	}
	shareY(slices.Concat(bands, samples)...)
	return chart.Sheet{Title: "Nine Gaussian bumps learn from more and more data (" + precisions(l.alpha, l.beta) + ")",
		Cell: vg.Point{X: 250, Y: 240}, OneLegend: true, Rows: [][]*chart.Panel{bands, samples}}
}

func observedBand(p *chart.Panel, x []float64, prediction *gp.Marginals) {
	band(p, "± 2 sd of an observation", x, prediction.Mean, prediction.ObservedVar, chart.Blue)
	p.Line("mean", x, prediction.Mean, chart.Solid(chart.Blue, chart.Thick))
}

// plugIn is F4: with a gap in the data, only the Bayesian band widens there.
func (l *Lecture) plugIn(ctx context.Context) chart.Sheet {
	var kept, hidden series
	for i, x := range l.rows.x {
		part := &kept
		if at := (x - l.lo) / (l.hi - l.lo); at > 0.56 && at < 0.88 {
			part = &hidden
		}
		part.x, part.y = append(part.x, x), append(part.y, l.rows.y[i])
	}
	// Least squares needs more rows than functions, and rows near each of them.
	b, fit := l.largestLeastSquares(ctx, kept)
	grid := l.grid(0)
	left, right := l.dataPanel("Maximum likelihood: one width everywhere"), l.dataPanel("Bayesian: wider where data are missing")
	observedBand(left, grid, need(fit.Predict(ctx, column(grid))))
	observedBand(right, grid, need(need(l.regression(b).Condition(ctx, kept.data())).Predict(ctx, column(grid))))
	for _, p := range []*chart.Panel{left, right} {
		l.observations(p, kept)
		p.Dots("data held out", hidden.x, hidden.y, chart.Vermilion)
	}
	// Least squares may swing so far in the gap that nothing else would be seen.
	reach := (right.Y.Max - right.Y.Min) / 2
	left.Y.Min, left.Y.Max = max(left.Y.Min, right.Y.Min-reach), min(left.Y.Max, right.Y.Max+reach)
	shareY(left, right)
	return chart.Sheet{Title: fmt.Sprintf("The plug-in prediction is overconfident (%d Gaussian bumps, %s)", b.Len(1)-1, precisions(l.alpha, l.beta)),
		Cell: vg.Point{X: 420, Y: 310}, OneLegend: true, Rows: [][]*chart.Panel{{left, right}}}
}

// largestLeastSquares fits nine bumps, or as many as the rows can determine.
func (l *Lecture) largestLeastSquares(ctx context.Context, rows series) (basis.Basis, *equivalence.PointFit) {
	for count := min(9, max(len(rows.x)-2, 1)); ; count-- {
		b := basis.Gaussian(count, l.lo, l.hi, l.width()*9/float64(count))
		if fit, err := equivalence.MaximumLikelihood(ctx, b, rows.data()); err == nil || count == 1 {
			return b, need(fit, err)
		}
	}
}
