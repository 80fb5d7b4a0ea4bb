package observation

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fault"
	"example.com/covary/kernels"
)

// MaxClasses is the most classes that a model may have. Each costs as much as a
// whole Bernoulli model.
const MaxClasses = 100

// classes is the multinomial probit: each class has a latent function, and the
// label is the class whose function is highest once standard normal noise is
// added (Girolami and Rogers, 2006). The functions share one kernel, and each row
// has a separate site for each.
type classes struct {
	plain
	count int
}

// Classes returns the likelihood of the labels 0 to count − 1.
func Classes(count int) Likelihood { return classes{count: count} }

// ClassCount returns the count that l was made with, and whether it came from Classes.
func ClassCount(l Likelihood) (int, bool) {
	c, ok := l.(classes)
	return c.count, ok
}

func (classes) Name() string                      { return "classes" }
func (c classes) with([]kernels.Param) Likelihood { return c }
func (c classes) functions() int                  { return c.count }
func (classes) guess(outcome) normal              { return normal{0, 4} }
func (classes) predictions(b beliefs) Predictions { return classPredictions{b} }

func (c classes) check() error {
	if c.count < 2 || c.count > MaxClasses {
		return fmt.Errorf("%w: there are %d classes, and there must be from 2 to %d", fault.ErrModel, c.count, MaxClasses)
	}
	return nil
}

func (c classes) checkRow(o outcome, row fault.Row) error {
	if !isCount(o.y) || o.y >= float64(c.count) {
		return fault.InRows(fault.ErrData, "the classes are numbered from 0 to %d, but y is %v in %v", c.count-1, o.y, row)
	}
	return nil
}

func (c classes) checkLevel(y []float64) error {
	for class := range c.count {
		if !slices.Contains(y, float64(class)) {
			return fmt.Errorf("%w: no row has class %d (counted from 0), so nothing is known of it; give a row of every class", fault.ErrData, class)
		}
	}
	return nil
}

func (classes) match(o outcome, r *row) float64 {
	cavities := r.cavities
	c := newContest(int(o.y), cavities)
	slopes, bends := make([]float64, len(cavities)), make([]float64, len(cavities))
	logMass := c.integrate(func(weight float64) {
		for k := range cavities {
			slopes[k] += weight * c.slopes[k]
			bends[k] += weight * (c.bends[k] - c.slopes[k]*c.slopes[k])
		}
	})
	for k, cavity := range cavities {
		slope := slopes[k] / c.mass
		r.sites[k] = siteFromDerivatives(cavity, slope, bends[k]/c.mass+slope*slope)
	}
	return logMass
}

// contest is the chance that one class wins. Given its noisy value u, that is the
// product over the others of Φ((u − meanₖ)/√(1 + varianceₖ)), so one integral over u remains.
type contest struct {
	winner int
	values []normal
	scales []float64 // the reciprocal of each noisy value's standard deviation
	// At the last u: the log integrand's slope, and its curvature negated, by each mean.
	slopes, bends []float64
	mass          float64 // the sum of the weights
}

func newContest(winner int, values []normal) *contest {
	n := len(values)
	room := make([]float64, 3*n)
	c := &contest{winner: winner, values: values, scales: room[:n], slopes: room[n : 2*n], bends: room[2*n:]}
	for k, v := range values {
		c.scales[k] = 1 / math.Sqrt(1+v.variance)
	}
	return c
}

// at returns the log integrand at u, less a constant.
func (c *contest) at(u float64) (logValue float64) {
	for k, v := range c.values {
		scale := c.scales[k]
		z := (u - v.mean) * scale
		if k == c.winner {
			logValue -= z * z / 2
			c.slopes[k], c.bends[k] = z*scale, scale*scale
			continue
		}
		logCDF, hazard := quickLogNormalCDF(z)
		logValue += logCDF
		c.slopes[k], c.bends[k] = -hazard*scale, hazard*(z+hazard)*scale*scale
	}
	return logValue
}

// integrate returns the logarithm of the chance, by the trapezoid rule outward
// from the mode. It calls visit, unless that is nil, at each node.
func (c *contest) integrate(visit func(weight float64)) float64 {
	mode := c.values[c.winner].mean
	for range 50 { // Newton's method: raising u is lowering all the means
		c.at(mode)
		move := -floats.Sum(c.slopes) / floats.Sum(c.bends)
		mode += move
		if math.Abs(move) < 0.1 {
			break
		}
	}
	peak := c.at(mode)
	step := min(0.7/math.Sqrt(floats.Sum(c.bends)), 0.6/slices.Max(c.scales))
	outward(func(node int) bool {
		weight := math.Exp(c.at(mode+float64(node)*step) - peak)
		c.mass += weight
		if visit != nil {
			visit(weight)
		}
		return weight > negligible
	})
	return peak + math.Log(c.mass*step*c.scales[c.winner]/math.Sqrt(2*math.Pi))
}

// classPredictions are the predictions of the classes likelihood.
type classPredictions struct{ beliefs }

func (p classPredictions) Observed(i int) Distribution {
	values := make([]normal, len(p.mean))
	for k := range values {
		values[k] = normal{p.mean[k][i], p.variance[k][i]}
	}
	logs := make(categorical, len(values))
	for k := range logs {
		logs[k] = newContest(k, values).integrate(nil)
	}
	floats.AddConst(-floats.LogSumExp(logs), logs) // the error of the quadrature
	return logs
}

func (p classPredictions) Latent(i int) Distribution { return p.Observed(i) }

func (p classPredictions) Moments(i int) (mean, latentVar, observedVar float64) {
	return ClassMoments(p.Observed(i), len(p.mean))
}

func (classPredictions) Function(_ int, f []float64) float64 { return float64(floats.MaxIdx(f)) }

// Covariance has no meaning for the codes of classes.
func (classPredictions) Covariance(int, int, float64) float64 { return math.NaN() }

// ClassMoments returns what stands for the moments of a label: the most probable
// class, and for both variances the chance that two labels differ.
func ClassMoments(d Distribution, count int) (likeliest, latentVar, observedVar float64) {
	chances := Chances(d, count)
	differ := max(0, 1-floats.Dot(chances, chances))
	return float64(floats.MaxIdx(chances)), differ, differ
}

// Chances returns the probability of each of the labels 0 to count − 1.
func Chances(d Distribution, count int) []float64 {
	chances := make([]float64, count)
	for k := range chances {
		chances[k] = math.Exp(d.LogDensity(float64(k)))
	}
	return chances
}

// LabelCount returns how many labels p is of, or 0 if it is not of labels.
func LabelCount(p Predictions) int {
	if _, binary := p.(labels); binary {
		return 2
	}
	return p.Classes()
}
