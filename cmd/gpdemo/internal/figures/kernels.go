package figures

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// limits is F10: ever more basis functions become a kernel, and why that is worth having.
func (l *Lecture) limits(ctx context.Context) chart.Sheet {
	finite, infinite := l.farFromTheData(ctx)
	return chart.Sheet{Title: "From finitely many basis functions to a kernel", Cell: vg.Point{X: 440, Y: 260},
		Rows: [][]*chart.Panel{{closerBumps(), moreFeatures(l.random(10))}, {finite, infinite}}}
}

// kernelError returns the root mean square of a − b over pairs of points in [0, 1].
func kernelError(a, b kernels.Kernel) float64 {
	const n = 24
	x := column(span(n, 0, 1))
	var difference mat.Dense
	difference.Sub(need(kernels.Gram(a, x)), need(kernels.Gram(b, x)))
	return max(mat.Norm(&difference, 2)/n, 0x1p-53)
}

func closerBumps() *chart.Panel {
	const width, reach = 0.1, 1.0
	p, ratios := chart.NewPanel("Closer bumps become the rbf kernel", "spacing of the bumps / their width", "rms error of the kernel"), span(18, 0.3, 2)
	dottedLine(p, "Gaussian bumps against rbf(length = √2 × width)", ratios, log10(apply(ratios, func(ratio float64) float64 {
		count := math.Ceil((1 + 2*reach) / (ratio * width))
		bumps := basis.WithoutBias(basis.Gaussian(int(count)+1, -reach, count*ratio*width-reach, width))
		return kernelError(equivalence.Kernel(bumps, equivalence.Prior{Alpha: math.SqrtPi / ratio}), kernels.RBF(math.Sqrt2*width))
	})), chart.Blue)
	decades(&p.Y)
	return p
}

func moreFeatures(random *rand.Rand) *chart.Panel {
	const repeats = 12
	p := chart.NewPanel("More features become their kernel", "number of basis functions M", "rms error of the kernel")
	counts := []float64{2, 4, 8, 16, 32, 64, 128, 256, 512, 1000}
	matern, arcsine := kernels.Matern32(0.2), kernels.Arcsine(1, 10)
	logError := func(k kernels.Kernel, draw func(m int) (basis.Basis, error)) []float64 {
		return apply(counts, func(m float64) (mean float64) {
			for range repeats {
				mean += kernelError(kernels.Basis(need(draw(int(m)))), k) / repeats
			}
			return math.Log10(mean)
		})
	}
	dottedLine(p, "Fourier features, matern32", log10(counts), logError(matern, func(m int) (basis.Basis, error) {
		return equivalence.FourierFeatures(matern, 1, m/2, random.Uint64())
	}), chart.Blue)
	dottedLine(p, "erf units, arcsine", log10(counts), logError(arcsine, func(m int) (basis.Basis, error) {
		return equivalence.ErfUnits(1, 10, 1, m, random.Uint64())
	}), chart.Vermilion)
	dottedLine(p, "Nyström, matern32", log10(counts[:5]), log10(apply(counts[:5], func(m float64) float64 {
		return kernelError(kernels.Basis(need(equivalence.Nystrom(matern, column(span(int(m), 0, 1))))), matern)
	})), green)
	p.Line("1/√M", log10(counts), apply(counts, func(m float64) float64 { return -math.Log10(m) / 2 }), chart.Dashed(chart.Black, chart.Thin))
	decades(&p.X)
	decades(&p.Y)
	return p
}

// farFromTheData sets nine bumps beside the kernel that they would tend to if they went on for ever.
func (l *Lecture) farFromTheData(ctx context.Context) (finite, infinite *chart.Panel) {
	grid, r := l.grid(0.8), l.regression(basis.WithoutBias(l.bumps()))
	spacing := (l.hi - l.lo) / 8
	process := gp.Model{Kernel: kernels.Scale(l.width()*math.SqrtPi/spacing/l.alpha, kernels.RBF(math.Sqrt2*l.width())), Noise: r.Noise}
	show := func(title string, prediction *gp.Marginals) *chart.Panel {
		p := l.dataPanel(title)
		band(p, "± 2 latent sd", grid, prediction.Mean, prediction.LatentVar, chart.Blue)
		p.Line("mean", grid, prediction.Mean, chart.Solid(chart.Blue, chart.Thick))
		p.Dots("data", l.rows.x, l.rows.y, chart.Black)
		return p
	}
	finite = show("Nine bumps, no bias: falsely certain far away", need(need(r.Condition(ctx, l.rows.data())).Predict(ctx, column(grid))))
	infinite = show("The rbf kernel: back to the prior far away", need(need(process.Condition(ctx, l.rows.data())).Predict(ctx, column(grid))))
	shareY(finite, infinite)
	return finite, infinite
}
