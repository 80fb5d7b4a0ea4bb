package equivalence

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// roundoff is the relative error assumed in each entry of either side's matrices.
	roundoff = 32 * epsilon
	// coarsest is the largest tolerance at which agreement still means something.
	coarsest = 1e-3
)

// newReport fills in all that weight space can say alone. The tolerances are
// first-order bounds on the effect of roundoff, so no measured gap enters them.
func (q query) newReport(ctx context.Context, a answers) (*Report, error) {
	c, err := q.conditioning(ctx)
	if err != nil {
		return nil, err
	}
	var leverage float64 // the longest row of the equivalent kernel
	rows, _ := a.weights.Dims()
	for i := range rows {
		leverage = max(leverage, floats.Norm(a.weights.RawRowView(i), 2))
	}
	scale, misfit := a.scales(), q.misfit()
	// An error δA in A = K + C moves the mean by e·δA·a, the covariance by δk − 2e·δk + e·δA·eᵀ, the
	// log evidence by ½(aᵀδA·a − tr A⁻¹δA) and the equivalent kernel e by (δk − e·δA)A⁻¹,
	// where a = A⁻¹y. Measured against the noise, δA is roundoff·κ and a is the misfit.
	weights := c.kappa*leverage + math.Sqrt(c.kappa*c.precision*(c.priorVariance+scale.cov))
	tolerance := func(growth float64) Gap { return Gap{Measured: math.NaN(), Tolerance: roundoff * (1 + growth)} }
	r := &Report{
		Condition:        c.kappa,
		Mean:             tolerance((c.kappa*(misfit+q.trendShift()) + c.signal) * scale.sd / scale.mean),
		Covariance:       tolerance(4 * c.kappa),
		LogEvidence:      tolerance((c.kappa*(1+square(misfit)) + c.signal*(misfit+roundoff*c.signal) + c.logs) / scale.logEvidence),
		EquivalentKernel: tolerance(weights / scale.weights),
		Sums:             tolerance(weights * math.Sqrt(float64(q.rows))),
		WeightSums:       a.sums,
	}
	for _, gap := range r.gaps() {
		r.IllConditioned = r.IllConditioned || !(gap.Tolerance <= coarsest)
	}
	return r, q.closedForm(ctx, r, leverage*math.Sqrt(float64(q.rows)), scale.sd)
}

// trendShift bounds, in units of the noise, how far the trend lies from its
// least-squares fit: by the signal of the proper weights. Function space solves for
// the targets and for the trend apart, so there a is a difference of terms this large.
func (p *Posterior) trendShift() float64 {
	if len(p.prior.flat) == 0 {
		return 0
	}
	m := len(p.mean)
	learnt := make([]float64, m)
	for _, j := range p.prior.proper(m) {
		learnt[j] = p.mean[j] - p.prior.meanOf(j)
	}
	leading(p.summary, m).times(learnt)
	return floats.Norm(learnt, 2)
}

// conditioning holds the sizes that decide how far rounding errors grow.
type conditioning struct {
	kappa         float64 // see Report.Condition
	signal        float64 // the terms that cancel in y − Φm_N, in units of the noise
	logs          float64 // the terms that cancel in the log determinants
	precision     float64 // the largest (C⁻¹)ₙₙ
	priorVariance float64 // the largest k(x, x) among the query points
}

func (q query) conditioning(ctx context.Context) (conditioning, error) {
	m := len(q.mean)
	length, posterior := columnLengths(q.joined), q.WeightCov()
	c := conditioning{signal: length[m]}
	variance := make([]float64, m) // zero where flat
	for j := range m {
		width := posterior.At(j, j)
		if !q.prior.isFlat(j) {
			width = q.prior.variance(j)
			variance[j] = width
		}
		c.kappa += square(length[j]) * width
		c.signal += length[j] * (math.Abs(q.mean[j]) + math.Abs(q.prior.meanOf(j)))
		c.logs += math.Abs(math.Log(length[j]))
	}
	atQuery, err := q.uncorrelatedVariance(ctx, variance)
	if err != nil {
		return c, err
	}
	c.priorVariance = slices.Max(atQuery)
	if q.rows == 0 {
		return c, nil
	}
	b := q.latest
	atData, err := query{q.Posterior, b.x}.uncorrelatedVariance(ctx, variance)
	if err != nil {
		return c, err
	}
	var trace float64
	for n, precision := range b.precisions() {
		trace += precision * (square(b.sd[n]) + atData[n])
		c.precision = max(c.precision, precision)
		c.logs += math.Abs(math.Log(b.sd[n]))
	}
	trend, err := query{q.Posterior, b.x}.trendVariance(ctx)
	c.kappa = max(c.kappa, trace, c.precision*trend)
	return c, err
}

// trendVariance adds up the posterior variance of the flat weights' part over the
// points. Against the least noise, that bounds the condition number of the system
// that function space solves for a trend of several functions.
func (q query) trendVariance(ctx context.Context) (float64, error) {
	if len(q.prior.flat) < 2 {
		return 0, nil
	}
	variances, proper := make([]float64, q.x.Len), q.prior.proper(len(q.mean))
	err := q.each(ctx, func(i int, phi []float64) {
		for _, j := range proper {
			phi[j] = 0
		}
		q.root.solveT(phi)
		variances[i] = sumSquares(phi)
	})
	return floats.Sum(variances), err
}

// uncorrelatedVariance returns Σⱼ φⱼ²·varianceⱼ at each point: k(x, x) without the
// cancellation that a correlated prior may bring.
func (q query) uncorrelatedVariance(ctx context.Context, variance []float64) ([]float64, error) {
	sums := make([]float64, q.x.Len)
	return sums, q.each(ctx, func(i int, phi []float64) {
		floats.Mul(phi, phi)
		sums[i] = floats.Dot(phi, variance)
	})
}
