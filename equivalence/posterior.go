package equivalence

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/kernels/basis"
)

// Posterior is a Regression conditioned on data: w ~ N(m_N, S_N). It is immutable
// and safe to share between goroutines.
//
// A posterior with no rows has not seen how many input columns there are. Where M
// depends on that, as for a polynomial, predictions adapt to their inputs, and
// the methods about weights assume the fewest columns that the prior allows.
type Posterior struct {
	basis basis.Basis
	prior prior
	noise gp.Noise

	latest        *batch
	rows, columns int
	knownNoise    bool
	logDetNoise   float64

	// Three sets of rows in one layout: the data's, the prior's, and the triangle of both.
	summary, priorRows, joined *mat.Dense
	logDetPrior                float64

	root       upper     // rootᵀ·root = S_N⁻¹
	mean       []float64 // m_N
	meanOfOnes []float64 // S_N·ΦᵀC⁻¹1
}

// WeightMean returns m_N, in the order of the basis functions.
func (p *Posterior) WeightMean() []float64 { return slices.Clone(p.mean) }

// WeightCov returns S_N, in O(M³) time. With WeightMean it makes a Prior for
// later rows, though Update does the same and keeps more digits.
func (p *Posterior) WeightCov() *mat.SymDense {
	m := len(p.mean)
	spread := mat.NewDense(m, m, nil)
	for j := range m {
		spread.Set(j, j, 1)
		p.root.solveT(spread.RawRowView(j))
	}
	return outer(spread)
}

// WeightSD returns the posterior standard deviation of each weight, in O(M³) time.
func (p *Posterior) WeightSD() []float64 {
	sd, unit := make([]float64, len(p.mean)), make([]float64, len(p.mean))
	for j := range sd {
		clear(unit)
		unit[j] = 1
		p.root.solveT(unit)
		sd[j] = floats.Norm(unit, 2)
	}
	return sd
}

func outer(rows *mat.Dense) *mat.SymDense {
	var product mat.SymDense
	product.SymOuterK(1, rows)
	return &product
}

// Evidence returns ln N(y; Φm₀, C + ΦS₀Φᵀ). With flat weights it is the restricted
// evidence, as for a gp.Model with a trend.
func (p *Posterior) Evidence() gp.Evidence {
	return gp.Evidence{
		Log:        p.logNoiseScale() + p.logShrinkage() - square(p.misfit())/2,
		ChiSquare:  square(p.misfit()),
		Freedom:    p.rows - len(p.prior.flat),
		Restricted: len(p.prior.flat) > 0,
	}
}

// Occam splits the log evidence into LogFit + LogFactor.
type Occam struct {
	// LogFit is ln p(y | m_N), the likelihood of the most probable weights.
	LogFit float64
	// LogFactor is ln p(m_N) + (M/2)·ln 2π + ½·ln det S_N, the price of having had to
	// learn the weights. It is never positive under a proper prior.
	LogFactor float64
	// LogShrinkage is the part ½·ln(det S_N / det S₀) of LogFactor: the sum of
	// ln(posterior width / prior width). A flat prior counts as having density 1.
	LogShrinkage float64
}

// Occam returns the two parts of the log evidence, in O(M²) time.
func (p *Posterior) Occam() Occam {
	return Occam{
		LogFit:       p.logNoiseScale() - p.squaredResidual(p.summary)/2,
		LogFactor:    p.logShrinkage() - p.squaredResidual(p.priorRows)/2,
		LogShrinkage: p.logShrinkage(),
	}
}

// EffectiveParameters returns γ = M − tr(S_N·S₀⁻¹), the number of weights that the
// data rather than the prior determine, in O(M³) time. Each flat weight counts 1.
func (p *Posterior) EffectiveParameters() float64 {
	m := len(p.mean)
	gamma, row := 0.0, make([]float64, m)
	for i := range m { // as tr(S_N·ΦᵀC⁻¹Φ), which does not cancel when γ is small
		copy(row, p.summary.RawRowView(i))
		p.root.solveT(row)
		gamma += sumSquares(row)
	}
	return gamma
}

// misfit is the length of the residual of m_N over the data's and the prior's rows.
func (p *Posterior) misfit() float64 { return p.joined.At(len(p.mean), len(p.mean)) }

func (p *Posterior) squaredResidual(rows *mat.Dense) float64 {
	m := len(p.mean)
	var sum float64
	for i := range m + 1 {
		row := rows.RawRowView(i)
		sum += square(row[m] - floats.Dot(row[:m], p.mean))
	}
	return sum
}

func (p *Posterior) logNoiseScale() float64 {
	return -(p.logDetNoise + float64(p.rows)*math.Log(2*math.Pi)) / 2
}

func (p *Posterior) logShrinkage() float64 {
	return p.logDetPrior - p.root.logDet() + float64(len(p.prior.flat))*math.Log(2*math.Pi)/2
}
