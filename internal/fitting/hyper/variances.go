package hyper

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// Amplitudes returns the free variances that set the overall size of the
// covariance of y. If complete, multiplying them all by one factor multiplies
// that covariance by it, and the best factor has a closed form.
func (s *Space) Amplitudes() (indices []int, complete bool) {
	indices, complete = amplitudes(s.Tree, s.IsFree)
	noises, observation := s.FreeNoises(), s.Params[s.Tree.To:]
	noiseScales := len(noises) == len(observation) && (len(noises) > 0 || s.Model.Noise == nil)
	return append(indices, noises...), complete && noiseScales && !s.Stats.HasKnownNoise() && !s.Stats.Observation.Iterative
}

// HasFreeAmplitude reports whether a fit can change the size of any summand of the kernel.
func (s *Space) HasFreeAmplitude() bool {
	indices, _ := amplitudes(s.Tree, s.IsFree)
	return len(indices) > 0
}

// amplitudes returns one open variance for each summand under n, and whether
// every summand has one or is zero.
func amplitudes(n *tree.Node, open func(i int) bool) (indices []int, complete bool) {
	if n.Operator == traits.Sum {
		complete = true
		for _, part := range n.Parts {
			more, found := amplitudes(part, open)
			indices = append(indices, more...)
			complete = complete && found
		}
		return indices, complete
	}
	for _, factor := range n.Parts { // to scale one factor is to scale the product
		if indices, ok := amplitudes(factor, open); ok {
			return indices, true
		}
	}
	for i, p := range n.Own {
		if p.Kind == kernels.Variance && open(n.From+i) {
			return []int{n.From + i}, true
		}
	}
	return nil, n.Constant && n.Own[0].Value == 0
}

// normalize sets the open variances among values so that the kernel has the
// target variance on the data, whatever the units of its factors. Each term of a
// sum gets share() of the sum's target.
func (s *Space) normalize(values []float64, open func(i int) bool, target float64, share func() float64) {
	normalizer{values, open, s.Stats.Probe, share}.normalize(s.Tree, target)
}

type normalizer struct {
	values []float64
	open   func(i int) bool
	probe  points.Set
	share  func() float64
}

// normalize aims the mean prior variance of n at target, and returns what it came to.
func (z normalizer) normalize(n *tree.Node, target float64) (variance float64) {
	switch {
	case n.Operator == traits.Sum:
		for _, part := range n.Parts {
			variance += z.normalize(part, target*z.share())
		}
		return variance
	case len(n.Parts) > 0:
		return z.normalizeProduct(n.Parts, target)
	}
	variance = z.meanVariance(n)
	indices, _ := amplitudes(n, z.open)
	if len(indices) == 0 {
		return variance
	}
	value := z.values[indices[0]] / variance * target
	if !(value > 1e-300 && value < 1e300) {
		return variance
	}
	z.values[indices[0]] = value
	return target
}

// normalizeProduct gives the whole size to the first factor that can take it,
// and aims the others at 1.
func (z normalizer) normalizeProduct(factors []*tree.Node, target float64) float64 {
	first := max(0, slices.IndexFunc(factors, func(factor *tree.Node) bool {
		indices, _ := amplitudes(factor, z.open)
		return len(indices) > 0
	}))
	others := 1.0
	for i, factor := range factors {
		if i != first {
			others *= z.normalize(factor, 1)
		}
	}
	return others * z.normalize(factors[first], target/others)
}

// meanVariance returns the mean of k(x, x) of a leaf over the probe, or NaN if it has none.
func (z normalizer) meanVariance(leaf *tree.Node) float64 {
	k, err := kernels.WithParams(leaf.Kernel, z.values[leaf.From:leaf.To])
	if err != nil {
		return math.NaN()
	}
	point, variances := make([]float64, len(leaf.Columns)), make([]float64, z.probe.Len)
	for i := range variances {
		for d, c := range leaf.Columns {
			point[d] = z.probe.At(i, c)
		}
		variances[i] = k.Eval(point, point)
	}
	return stat.Mean(variances, nil)
}
