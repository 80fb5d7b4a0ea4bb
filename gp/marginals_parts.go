package gp

import (
	"math"
	"slices"

	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/observation/scale"
)

// weighted is one posterior's predictions.
type weighted struct {
	predictive.Predictions
	weights []float64 // in a mixture, at each point; nil is 1
}

func (w weighted) weight(i int) float64 {
	if w.weights == nil {
		return 1
	}
	return w.weights[i]
}

func newMarginals(members []weighted, informed []float64) *Marginals {
	if mean, latentVar, observedVar, ok := predictive.AsNormals(members[0].Predictions); ok && len(members) == 1 {
		return &Marginals{Mean: mean, LatentVar: latentVar, ObservedVar: observedVar, Informed: informed, LinkMean: slices.Clone(mean), LinkVar: slices.Clone(latentVar)}
	}

	return pooledMarginals(members, nil, informed)
}

// pooledMarginals has a point for each entry of pooled or, if that is nil, for each of the members' own.
func pooledMarginals(members []weighted, pooled [][]portion, informed []float64) *Marginals {
	n, classes := members[0].Len(), members[0].Classes()
	if pooled != nil {
		n = len(pooled)
	}
	m := &Marginals{Informed: informed, Discrete: members[0].Discrete(), Circular: members[0].Circular(), members: members, pooled: pooled}
	m.Mean, m.LatentVar, m.ObservedVar = make([]float64, n), make([]float64, n), make([]float64, n)
	link, _ := members[0].Link()
	var ofY, ofLink []moments
	for i := range n {
		if classes > 0 {
			m.Mean[i], m.LatentVar[i], m.ObservedVar[i] = likelihood.ClassMoments(m.observed(i), classes)
			continue
		}
		ofY, ofLink = ofY[:0], ofLink[:0]
		m.eachPart(i, func(p predictive.Predictions, point int, weight float64) {
			mean, latentVar, observedVar := p.Moments(point)
			if len(ofY) > 0 && m.circularAt(i) {
				mean = scale.Angle{Center: ofY[0].mean}.Apply(mean)
			}
			ofY = append(ofY, moments{weight, mean, latentVar, observedVar})
			if means, variances := p.Link(); link != nil {
				ofLink = append(ofLink, moments{weight: weight, mean: means[point], latentVar: variances[point]})
			}
		})
		whole := mixMoments(ofY)
		m.Mean[i], m.LatentVar[i], m.ObservedVar[i] = whole.mean, whole.latentVar, whole.observedVar
		if link != nil {
			whole = mixMoments(ofLink)
			m.LinkMean, m.LinkVar = append(m.LinkMean, whole.mean), append(m.LinkVar, whole.latentVar)
		}
	}
	return m
}

// circularAt reports whether y is an angle at point i, as one of several outputs may be.
func (m *Marginals) circularAt(i int) bool {
	return m.Circular || m.members != nil && predictive.CircularAt(m.members[0].Predictions, m.portionsOf(i)[0].point)
}

// eachPart visits the distributions that are mixed at point i.
func (m *Marginals) eachPart(i int, visit func(p predictive.Predictions, point int, weight float64)) {
	for _, s := range m.portionsOf(i) {
		for _, member := range m.parts() {
			visit(member.Predictions, s.point, s.share*member.weight(s.point))
		}
	}
}

func (m *Marginals) parts() []weighted {
	if m.members != nil {
		return m.members
	}
	return []weighted{{Predictions: predictive.Normals(m.Mean, m.LatentVar, m.ObservedVar)}}
}

// observed returns the distribution of an observation at point i.
func (m *Marginals) observed(i int) predictive.Distribution {
	if m.members == nil {
		return predictive.Normal{Mean: m.Mean[i], SD: math.Sqrt(m.ObservedVar[i]), Scale: scale.Plain}
	}
	return m.mixture(i, predictive.Predictions.Observed)
}

func (m *Marginals) mixture(i int, of func(predictive.Predictions, int) predictive.Distribution) predictive.Distribution {
	var mixture predictive.Mixture
	m.eachPart(i, func(p predictive.Predictions, point int, weight float64) {
		mixture.Parts, mixture.Weights = append(mixture.Parts, of(p, point)), append(mixture.Weights, weight)
	})
	if len(mixture.Parts) == 1 {
		return mixture.Parts[0]
	}
	if m.circularAt(i) {
		mixture.Align()
	}
	return mixture
}

// moments are those of one distribution, with its weight in a mixture.
type moments struct{ weight, mean, latentVar, observedVar float64 }

// mixMoments returns those of a mixture: each variance gains the spread of the means.
func mixMoments(parts []moments) (whole moments) {
	// Measuring from the first mean keeps the digits of a large level.
	origin := parts[0].mean
	var offset float64
	for _, part := range parts[1:] {
		offset += part.weight * (part.mean - origin)
	}
	whole.mean = origin + offset
	for _, part := range parts {
		spread := (part.mean - origin - offset) * (part.mean - origin - offset)
		whole.latentVar += part.weight * (part.latentVar + spread)
		whole.observedVar += part.weight * (part.observedVar + spread)
	}
	// Whatever is not finite came from an exp that overflowed, or from heavy tails.
	if math.IsNaN(whole.mean) {
		whole.mean = math.Inf(1)
	}
	if !noise.IsVariance(whole.latentVar) {
		whole.latentVar = math.Inf(1)
	}
	if !noise.IsVariance(whole.observedVar) {
		whole.observedVar = math.Inf(1)
	}
	return whole
}
