package likelihood

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/observation/predictive"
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
	parameterless
	count int
}

// Classes returns the likelihood of the labels 0 to count − 1.
func Classes(count int) Likelihood { return classes{count: count} }

// ClassCount returns the count that l was made with, and whether it came from Classes.
func ClassCount(l Likelihood) (int, bool) {
	c, ok := l.(classes)
	return c.count, ok
}

func (classes) Name() string                                            { return "classes" }
func (c classes) With([]kernels.Param) Likelihood                       { return c }
func (c classes) Functions() int                                        { return c.count }
func (classes) Guess(Outcome) predictive.Gaussian                       { return predictive.Gaussian{Mean: 0, Variance: 4} }
func (classes) Predictions(b predictive.Beliefs) predictive.Predictions { return classPredictions{b} }

func (c classes) Check() error {
	if c.count < 2 || c.count > MaxClasses {
		return fmt.Errorf("%w: there are %d classes, and there must be from 2 to %d", fault.ErrModel, c.count, MaxClasses)
	}
	return nil
}

func (c classes) CheckRow(o Outcome, row fault.Row) error {
	if !predictive.IsCount(o.Y) || o.Y >= float64(c.count) {
		return fault.InRows(fault.ErrData, "the classes are numbered from 0 to %d, but y is %v in %v", c.count-1, o.Y, row)
	}
	return nil
}

func (c classes) CheckLevel(y []float64) error {
	for class := range c.count {
		if !slices.Contains(y, float64(class)) {
			return fmt.Errorf("%w: no row has class %d (counted from 0), so nothing is known of it; give a row of every class", fault.ErrData, class)
		}
	}
	return nil
}

func (classes) Match(o Outcome, r *Row) float64 {
	cavities := r.Cavities
	c := newClassIntegral(int(o.Y), cavities)
	c.rough = r.Rough
	slopes, bends := make([]float64, len(cavities)), make([]float64, len(cavities))
	logMass := c.integrate(func(weight float64) {
		for k := range cavities {
			slopes[k] += weight * c.slopes[k]
			bends[k] += weight * (c.bends[k] - c.slopes[k]*c.slopes[k])
		}
	})
	for k, cavity := range cavities {
		slope := slopes[k] / c.mass
		r.Sites[k] = siteFromDerivatives(cavity, slope, bends[k]/c.mass+slope*slope)
	}
	return logMass
}

// classPredictions are the predictions of the classes likelihood.
type classPredictions struct{ predictive.Beliefs }

func (p classPredictions) Observed(i int) predictive.Distribution {
	values := make([]predictive.Gaussian, len(p.Mean))
	for k := range values {
		values[k] = predictive.Gaussian{Mean: p.Mean[k][i], Variance: p.Variance[k][i]}
	}
	logs := make([]float64, len(values))
	for k := range logs {
		logs[k] = newClassIntegral(k, values).integrate(nil)
	}
	floats.AddConst(-floats.LogSumExp(logs), logs) // the error of the quadrature
	return predictive.Categorical(logs...)
}

func (p classPredictions) Latent(i int) predictive.Distribution { return p.Observed(i) }

func (p classPredictions) Moments(i int) (mean, latentVar, observedVar float64) {
	return ClassMoments(p.Observed(i), len(p.Mean))
}

func (classPredictions) Function(_ int, f []float64) float64 { return float64(floats.MaxIdx(f)) }

// Covariance has no meaning for the codes of classes.
func (classPredictions) Covariance(int, int, float64) float64 { return math.NaN() }

// ClassMoments returns what stands for the moments of a label: the most probable
// class, and for both variances the chance that two labels differ.
func ClassMoments(d predictive.Distribution, count int) (likeliest, latentVar, observedVar float64) {
	chances := Chances(d, count)
	differ := max(0, 1-floats.Dot(chances, chances))
	return float64(floats.MaxIdx(chances)), differ, differ
}

// Chances returns the probability of each of the labels 0 to count − 1.
func Chances(d predictive.Distribution, count int) []float64 {
	chances := make([]float64, count)
	for k := range chances {
		chances[k] = math.Exp(d.LogDensity(float64(k)))
	}
	return chances
}

// LabelCount returns how many labels p is of, or 0 if it is not of labels.
func LabelCount(p predictive.Predictions) int {
	if _, binary := p.(labels); binary {
		return 2
	}
	return p.Classes()
}
