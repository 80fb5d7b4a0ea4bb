package gp

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/observation/scale"
)

// Marginals are the predictive distributions at some points, each on its own,
// in the units of y. The methods take the index of a point. They are exact for
// mixtures, on a log scale and under a [Likelihood] too, where mean ± z·sd is not.
type Marginals struct {
	// Mean is that of the function and of an observation: for a label, the
	// probability of a 1. On a log scale, where the variance is large or itself
	// uncertain, the mean and variances come from the far tail and may be +Inf;
	// Quantile(i, 0.5) is then the typical value.
	Mean []float64
	// LatentVar is the variance of the function, and ObservedVar that of a new
	// observation of it, noise included. Neither is ever negative. Under [Classes],
	// both are the chance that two labels there differ.
	LatentVar, ObservedVar []float64
	// Informed is the share of the kernel's prior variance that the data have
	// removed. Near 0, a point is so far from the data that the prediction has
	// fallen back to the mean and trend. Only Predict fills it in.
	Informed []float64
	// LinkMean and LinkVar are the moments of f itself, with the mean and trend: of
	// the probit of a probability, or the logarithm of a rate. They are nil under [Classes].
	LinkMean, LinkVar []float64
	// Discrete says that an observation is a count or a label.
	Discrete bool
	// Circular says that y is in degrees on a circle, at every point; see [Marginals.Nearest].
	Circular bool

	members []weighted  // nil for one Gaussian, which the fields describe
	pooled  [][]portion // nil unless the points were pooled
}

// Quantile returns the least value that a new observation at point i does not
// exceed with the given probability. It is NaN for a probability outside [0, 1].
func (m *Marginals) Quantile(i int, probability float64) float64 {
	return m.Quantiles(i, []float64{probability})[0]
}

// Quantiles is [Marginals.Quantile] for several probabilities. For counts it is far quicker than one at a time.
func (m *Marginals) Quantiles(i int, probabilities []float64) []float64 {
	d, values := predictive.Remembering(m.observed(i)), make([]float64, len(probabilities))
	for j, probability := range probabilities {
		values[j] = math.NaN()
		if probability >= 0 && probability <= 1 {
			values[j] = d.Value(distuv.UnitNormal.Quantile(probability))
		}
	}
	return values
}

// Interval returns the central interval that holds a new observation at point
// i with probability level, such as 0.95. A count's has whole numbers for its
// ends, and with them holds at least that.
func (m *Marginals) Interval(i int, level float64) (lower, upper float64) {
	return interval(m.observed(i), level)
}

// LatentInterval is [Marginals.Interval] for the function, without the noise: for
// the probability of a label, or the expected count.
func (m *Marginals) LatentInterval(i int, level float64) (lower, upper float64) {
	return interval(m.mixture(i, predictive.Predictions.Latent), level)
}

func interval(d predictive.Distribution, level float64) (lower, upper float64) {
	if !(level >= 0 && level <= 1) {
		return math.NaN(), math.NaN()
	}
	z := distuv.UnitNormal.Quantile((1 - level) / 2)
	return d.Value(z), d.Value(-z)
}

// Nearest returns y or, on a circle, the same direction within half a turn of the mean at point i.
func (m *Marginals) Nearest(i int, y float64) float64 {
	if !m.circularAt(i) {
		return y
	}
	return scale.Angle{Center: m.Mean[i]}.Apply(y)
}

// Above returns the probability that a new observation at point i exceeds limit.
// It keeps its digits far into the tail.
func (m *Marginals) Above(i int, limit float64) float64 {
	_, above := m.observed(i).Tails(limit)
	return above
}

// LogDensity returns ln p(y) for an observation y at point i. For a count or a
// label, p is a probability.
func (m *Marginals) LogDensity(i int, y float64) float64 { return m.observed(i).LogDensity(y) }

// Z returns how surprising an observation y at point i is, as the standard
// normal value with the same tail probability. For a Gaussian prediction that
// is (y − mean)/sd. A count has half of its own probability in each tail.
func (m *Marginals) Z(i int, y float64) float64 { return m.observed(i).Z(y) }

// Probabilities returns that of each label at point i, under [Bernoulli] or
// [Classes], and otherwise nil. They add up to 1.
func (m *Marginals) Probabilities(i int) []float64 {
	count := likelihood.LabelCount(m.parts()[0].Predictions)
	if count == 0 {
		return nil
	}
	return likelihood.Chances(m.observed(i), count)
}

// WithNoise returns the marginals of observations that also have known error
// bars: a variance for each point, in squared units of y.
func (m *Marginals) WithNoise(variances []float64) (*Marginals, error) {
	return m.with("noise variance", variances, predictive.Predictions.WithNoise)
}

// WithExposure returns the marginals of counts with the given exposure at each point.
func (m *Marginals) WithExposure(exposure []float64) (*Marginals, error) {
	return m.with("exposure", exposure, predictive.Predictions.WithExposure)
}

func (m *Marginals) with(name string, values []float64,
	change func(predictive.Predictions, []float64) (predictive.Predictions, error),
) (*Marginals, error) {
	if len(values) != len(m.Mean) {
		return nil, fmt.Errorf("%w: %d %ss for %d points", ErrData, len(values), name, len(m.Mean))
	}
	if err := checkOptional(name, values, len(values)); err != nil {
		return nil, err
	}
	values, err := m.unpool(name, values)
	if err != nil {
		return nil, err
	}
	members := slices.Clone(m.parts())
	for at, member := range members {
		changed, err := change(member.Predictions, values)
		if err != nil {
			return nil, err
		}
		members[at].Predictions = changed
	}
	return pooledMarginals(members, m.pooled, slices.Clone(m.Informed)), nil
}
