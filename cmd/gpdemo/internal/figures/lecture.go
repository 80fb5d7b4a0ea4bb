package figures

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/internal/pictures/chart"
	"example.com/covary/kernels/basis"
)

// The precisions that suit the generated data.
const usualAlpha, usualBeta = 2.0, 25.0

// Settings chooses what the figures show. The zero value gives the lecture as written.
type Settings struct {
	Seed uint64
	// Data replaces the sinusoid in every figure but F2 and F8.
	Data *gp.Data
	// Alpha and Beta replace each figure's own precisions, except in F8. With Data, F2
	// keeps its own too, and those left at 0 are re-estimated for nine Gaussian bumps.
	Alpha, Beta float64
}

// Lecture holds what the figures share.
type Lecture struct {
	// Warnings are those of re-estimating α and β.
	Warnings []gp.Warning

	given       Settings
	rows        series
	lo, hi      float64 // the range of the inputs
	alpha, beta float64 // for the nine bumps
}

// New prepares the figures.
func New(ctx context.Context, s Settings) (*Lecture, error) {
	l := &Lecture{given: s, rows: sinusoid(s.Seed), hi: 1, alpha: cmp.Or(s.Alpha, usualAlpha), beta: cmp.Or(s.Beta, usualBeta)}
	if s.Data == nil {
		return l, nil
	}
	var err error
	l.rows, err = newSeries(*s.Data)
	if err != nil {
		return nil, err
	}
	if len(slices.Compact(slices.Sorted(slices.Values(l.rows.x)))) < 4 {
		return nil, fmt.Errorf("%w: the figures need at least 4 different values of x", fault.ErrData)
	}
	l.lo, l.hi = slices.Min(l.rows.x), slices.Max(l.rows.x)
	r := l.regression(l.bumps())
	if s.Beta > 0 {
		r.Noise = gp.FixedNoise(1 / s.Beta)
	}
	e, err := r.Reestimate(ctx, l.rows.data(), &equivalence.Settings{FixAlpha: s.Alpha > 0})
	if err != nil {
		return nil, err
	}
	l.alpha, l.beta, l.Warnings = e.Alpha, e.Beta, e.Warnings
	return l, nil
}

// random gives each figure a stream of its own, so that none depends on which others are drawn.
func (l *Lecture) random(figure uint64) *rand.Rand {
	return rand.New(rand.NewPCG(l.given.Seed, figure))
}

func (l *Lecture) regression(b basis.Basis) equivalence.Regression {
	return isotropic(b, l.alpha, l.beta)
}

func isotropic(b basis.Basis, alpha, beta float64) equivalence.Regression {
	return equivalence.Regression{Basis: b, Prior: equivalence.Prior{Alpha: alpha}, Noise: gp.NoiseVariance(1 / beta)}
}

func precisions(alpha, beta float64) string {
	return "α = " + digits.Text(alpha, 3) + ", β = " + digits.Text(beta, 3)
}

func (l *Lecture) width() float64     { return (l.hi - l.lo) / 10 }
func (l *Lecture) bumps() basis.Basis { return basis.Gaussian(9, l.lo, l.hi, l.width()) }

// powers is a polynomial basis in x, mapped so that the data run from the given start to 1.
func (l *Lecture) powers(degree int, start float64) basis.Basis {
	return basis.Func(degree+1, func(dst, x []float64) {
		basis.Polynomial(degree).Eval(dst, []float64{start + (1-start)*(x[0]-l.lo)/(l.hi-l.lo)})
	})
}

// grid spans the data, and that fraction of their range beyond each end.
func (l *Lecture) grid(beyond float64) []float64 {
	margin := beyond * (l.hi - l.lo)
	return span(201, l.lo-margin, l.hi+margin)
}

// dataPanel returns a panel with the data's axes.
func (l *Lecture) dataPanel(title string) *chart.Panel { return l.rows.panel(title, l.rows.yName) }

// observations draws rows, and the function behind them where it is known.
func (l *Lecture) observations(p *chart.Panel, rows series) {
	if l.given.Data == nil {
		p.Line("sin 2πx", l.grid(0), apply(l.grid(0), sine), chart.Dashed(chart.Black, chart.Thin))
	}
	p.Dots("data", rows.x, rows.y, chart.Black)
}

func span(n int, from, to float64) []float64 { return floats.Span(make([]float64, n), from, to) }

func column(v []float64) *mat.Dense { return mat.NewDense(len(v), 1, v) }

func apply(x []float64, f func(float64) float64) []float64 {
	y := make([]float64, len(x))
	for i, v := range x {
		y[i] = f(v)
	}
	return y
}

// curves returns the values of each basis function at x.
func curves(b basis.Basis, x []float64) [][]float64 {
	phi := mat.NewDense(len(x), b.Len(1), nil)
	for i := range x {
		b.Eval(phi.RawRowView(i), x[i:i+1])
	}
	return columnsOf(phi)
}

func columnsOf(a *mat.Dense) [][]float64 {
	all := make([][]float64, a.RawMatrix().Cols)
	for j := range all {
		all[j] = mat.Col(nil, j, a)
	}
	return all
}
