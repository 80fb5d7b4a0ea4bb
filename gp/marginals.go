package gp

import (
	"fmt"
	"math"
	"slices"
)

// Marginals are the predictive distributions at some points, each on its own,
// in the units of y. The methods take the index of a point. They are exact for
// mixtures and on a log scale too, where mean ± z·sd is not.
type Marginals struct {
	// Mean is that of the function and of an observation. On a log scale, where
	// the variance is large or itself uncertain, the mean and variances come from
	// the far tail and may be +Inf; Quantile(i, 0.5) is then the typical value.
	Mean []float64
	// LatentVar is the variance of the function, and ObservedVar that of a new
	// observation of it, noise included. Neither is ever negative.
	LatentVar, ObservedVar []float64
	// Informed is the share of the kernel's prior variance that the data have
	// removed. Near 0, a point is so far from the data that the prediction has
	// fallen back to the mean and trend. Only Predict fills it in.
	Informed []float64

	members []normals
}

// normals is one posterior's distribution at each point, on its own scale.
type normals struct {
	log                    bool
	mean, latent, observed []float64
	weights                []float64 // in a mixture, at each point; nil is 1
}

func (n normals) weight(i int) float64 {
	if n.weights == nil {
		return 1
	}
	return n.weights[i]
}

// moments returns the mean and the two variances at point i, in the units of y.
func (n normals) moments(i int) (mean, latent, observed float64) {
	if !n.log {
		return n.mean[i], n.latent[i], n.observed[i]
	}
	mean = math.Exp(n.mean[i] + n.observed[i]/2)
	return mean, mean * mean * math.Expm1(n.latent[i]), mean * mean * math.Expm1(n.observed[i])
}

func newMarginals(members []normals, informed []float64) *Marginals {
	first := members[0]
	if len(members) == 1 && !first.log {
		return &Marginals{Mean: first.mean, LatentVar: first.latent, ObservedVar: first.observed, Informed: informed}
	}
	n := len(first.mean)
	m := &Marginals{make([]float64, n), make([]float64, n), make([]float64, n), informed, members}
	for i := range n {
		// Measuring from the first member's mean keeps the digits of a large level.
		origin, _, _ := first.moments(i)
		var offset float64
		for _, member := range members[1:] {
			mean, _, _ := member.moments(i)
			offset += member.weight(i) * (mean - origin)
		}
		m.Mean[i] = origin + offset
		for _, member := range members {
			mean, latent, observed := member.moments(i)
			spread := (mean - origin - offset) * (mean - origin - offset)
			m.LatentVar[i] += member.weight(i) * (latent + spread)
			m.ObservedVar[i] += member.weight(i) * (observed + spread)
		}
		if math.IsNaN(m.Mean[i]) || math.IsInf(m.Mean[i], 0) {
			m.Mean[i] = math.Inf(1)
		}
		if !isVariance(m.ObservedVar[i]) { // exp overflowed
			m.LatentVar[i], m.ObservedVar[i] = math.Inf(1), math.Inf(1)
		}
	}
	return m
}

func (m *Marginals) normals() []normals {
	if m.members != nil {
		return m.members
	}
	return []normals{{mean: m.Mean, latent: m.LatentVar, observed: m.ObservedVar}}
}

// at returns the distribution of an observation, or of the function, at point i.
func (m *Marginals) at(i int, observed bool) (d distribution) {
	for _, n := range m.normals() {
		g := gaussian{weight: n.weight(i), log: n.log, mean: n.mean[i], sd: math.Sqrt(n.observed[i])}
		if !observed {
			g.sd = math.Sqrt(n.latent[i])
			if n.log {
				g.mean += (n.observed[i] - n.latent[i]) / 2
			}
		}
		d = append(d, g)
	}
	return d
}

// Quantile returns the value below which a new observation at point i falls
// with the given probability. It is NaN for a probability outside [0, 1].
func (m *Marginals) Quantile(i int, probability float64) float64 {
	return m.at(i, true).quantile(probability)
}

// Interval returns the central interval that holds a new observation at point
// i with probability level, such as 0.95.
func (m *Marginals) Interval(i int, level float64) (lower, upper float64) {
	return m.at(i, true).interval(level)
}

// LatentInterval is [Marginals.Interval] for the function, without the noise.
func (m *Marginals) LatentInterval(i int, level float64) (lower, upper float64) {
	return m.at(i, false).interval(level)
}

// LogDensity returns ln p(y) for an observation y at point i.
func (m *Marginals) LogDensity(i int, y float64) float64 { return m.at(i, true).logDensity(y) }

// Z returns how surprising an observation y at point i is, as the standard
// normal value with the same tail probability. For a Gaussian prediction that
// is (y − mean)/sd.
func (m *Marginals) Z(i int, y float64) float64 { return m.at(i, true).z(y) }

// WithNoise returns the marginals of observations that also have known error
// bars: a variance for each point, in squared units of y.
func (m *Marginals) WithNoise(variances []float64) (*Marginals, error) {
	if len(variances) != len(m.Mean) {
		return nil, fmt.Errorf("%w: %d noise variances for %d points", ErrData, len(variances), len(m.Mean))
	}
	if err := checkVariances(variances); err != nil {
		return nil, err
	}
	members := slices.Clone(m.normals())
	for at, n := range members {
		n.mean, n.latent, n.observed = slices.Clone(n.mean), slices.Clone(n.latent), slices.Clone(n.observed)
		for i, v := range variances {
			if n.log { // keep the mean, and add v to the variance in the units of y
				mean, _, _ := n.moments(i)
				v = math.Log1p(v / (mean * mean * math.Exp(n.observed[i])))
				n.mean[i] -= v / 2
			}
			n.observed[i] += v
		}
		members[at] = n
	}
	return newMarginals(members, slices.Clone(m.Informed)), nil
}
