package equivalence_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/kernels/basis"
)

// problem is a drawn regression with its data and points to predict at.
type problem struct {
	equivalence.Regression
	data    gp.Data
	query   *mat.Dense
	m       int
	beta    float64 // if all rows share it
	random  *rand.Rand
	columns int
}

// limits narrows what drawProblem draws to the conditions of a result.
type limits struct {
	proper, zeroMean, isotropic, sharedNoise, independentNoise bool
	minRows                                                    int
	decades                                                    float64 // of α and β beyond the ordinary
}

func drawProblem(t *rapid.T, l limits) problem {
	p := problem{random: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), columns: rapid.IntRange(1, 3).Draw(t, "columns")}
	p.drawBasis(t)
	p.drawPrior(t, l)
	distinct := max(l.minRows, 3*len(p.Prior.Flat))
	n := max(distinct, rapid.IntRange(0, 30).Draw(t, "rows"))
	p.query = p.uniform(rapid.IntRange(1, 5).Draw(t, "queries"), p.columns, 1.3)
	if n > 0 {
		x := p.uniform(n, p.columns, 1)
		for i := max(distinct, 1); i < n; i++ {
			if rapid.IntRange(0, 4).Draw(t, "repeat") == 0 {
				x.SetRow(i, x.RawRowView(p.random.IntN(i)))
			}
		}
		p.data = gp.Data{X: x, Y: p.uniform(1, n, 2).RawRowView(0)}
	}
	p.drawNoise(t, l)
	return p
}

func (p *problem) drawBasis(t *rapid.T) {
	size, width := rapid.IntRange(1, 8).Draw(t, "size"), rapid.Float64Range(0.3, 1).Draw(t, "width")
	own := basis.Func(2, func(dst, x []float64) { dst[0], dst[1] = math.Tanh(2*x[0]), math.Abs(floats.Sum(x)) })
	choices := []basis.Basis{
		basis.Polynomial(size % 4), basis.Radial(p.uniform(size, p.columns, 1), 2*width),
		own, basis.Concat(basis.Polynomial(1), own), basis.WithoutBias(basis.Polynomial(2)),
	}
	if p.columns == 1 {
		choices = append(choices, basis.Polynomial(size), basis.Gaussian(size, -1, 1, width),
			basis.Sigmoid(size, -1, 1, width), basis.Fourier(size, 2+width), basis.WithoutBias(basis.Gaussian(size, -1, 1, width)))
	}
	p.Basis = choices[rapid.IntRange(0, len(choices)-1).Draw(t, "basis")]
	p.m = p.Basis.Len(p.columns)
}

func (p *problem) drawPrior(t *rapid.T, l limits) {
	alpha := math.Pow(10, rapid.Float64Range(-1-l.decades, 1+l.decades).Draw(t, "log alpha"))
	if l.isotropic || rapid.Bool().Draw(t, "isotropic") {
		p.Prior.Alpha = alpha
	} else {
		p.Prior.Cov = p.covariance(p.m, 1/alpha)
	}
	if !l.zeroMean && rapid.Bool().Draw(t, "prior mean") {
		p.Prior.Mean = p.uniform(1, p.m, 2).RawRowView(0)
	}
	if !l.proper {
		p.Prior.Flat = rapid.SampledFrom([][]int{nil, nil, {0}, {p.m - 1, 0}}).Draw(t, "flat")
	}
}

func (p *problem) drawNoise(t *rapid.T, l limits) {
	beta, n := math.Pow(10, rapid.Float64Range(-l.decades, 2+l.decades).Draw(t, "log beta")), len(p.data.Y)
	p.beta, p.Noise = beta, gp.NoiseVariance(1/beta)
	if l.sharedNoise {
		return
	}
	switch kind := rapid.SampledFrom([]string{"shared", "function", "per row", "correlated"}).Draw(t, "noise"); {
	case kind == "function":
		p.Noise = gp.NoiseFunc(func(x []float64) float64 { return (0.2 + x[0]*x[0]) / beta })
	case kind == "per row":
		for range n {
			p.data.NoiseVar = append(p.data.NoiseVar, 3*p.random.Float64()/beta)
		}
	case kind == "correlated" && n > 0 && !l.independentNoise:
		p.Noise, p.data.NoiseCov = nil, p.covariance(n, 1/beta)
	}
}

// uniform returns entries between −reach and reach.
func (p *problem) uniform(rows, cols int, reach float64) *mat.Dense {
	a := mat.NewDense(rows, cols, nil)
	a.Apply(func(int, int, float64) float64 { return reach * (2*p.random.Float64() - 1) }, a)
	return a
}

func (p *problem) covariance(size int, scale float64) *mat.SymDense {
	var s mat.SymDense
	s.SymOuterK(scale/float64(size), p.uniform(size, size, 1.7))
	for i := range size {
		s.SetSym(i, i, s.At(i, i)+0.05*scale)
	}
	return &s
}

func (p *problem) condition(t *rapid.T) *equivalence.Posterior {
	return must(p.Condition(t.Context(), p.data))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func design(b basis.Basis, x mat.Matrix) *mat.Dense {
	rows, cols := x.Dims()
	phi := mat.NewDense(rows, b.Len(cols), nil)
	for i := range rows {
		b.Eval(phi.RawRowView(i), mat.Row(nil, i, x))
	}
	return phi
}

func column(v ...float64) *mat.Dense { return mat.NewDense(len(v), 1, v) }

func grid(n int, from, to float64) *mat.Dense {
	return column(floats.Span(make([]float64, n), from, to)...)
}

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

func entries(a mat.Matrix) []float64 { return mat.DenseCopyOf(a).RawMatrix().Data }

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }

// requireNear allows an error of tolerance × the largest magnitude, or × 1 if that is more.
func requireNear(t require.TestingT, want, got []float64, tolerance float64, what ...any) {
	require.Len(t, got, len(want), what...)
	require.InDeltaSlice(t, want, got, tolerance*max(1, floats.Norm(want, math.Inf(1))), what...)
}

// sinusoid returns sin(2πx) plus noise at n evenly spaced points of [0, 1].
func sinusoid(n int, sd float64) gp.Data {
	random, x, y := rand.New(rand.NewPCG(1, 2)), grid(n, 0, 1), make([]float64, n)
	for i := range y {
		y[i] = math.Sin(2*math.Pi*x.At(i, 0)) + sd*random.NormFloat64()
	}
	return gp.Data{X: x, Y: y}
}

func nineGaussians() equivalence.Regression {
	return equivalence.Regression{Basis: basis.Gaussian(9, 0, 1, 0.1), Prior: equivalence.Prior{Alpha: 2}, Noise: gp.NoiseVariance(0.04)}
}
