package observation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/kernels"
)

// Proxy returns Gaussian targets that resemble the latent function, for start
// values and diagnostics. Their noise is what no parameter could take away.
func (m Model) Proxy(rows Rows) (latent.Targets, error) {
	m.Noise = nil
	t, err := m.Targets(rows)
	if err != nil || len(t.Y) == 0 {
		return t, err
	}
	t.Y = slices.Clone(t.Y)
	for _, group := range m.heavyRows(rows.X) {
		low, high := likelihood.Fences(points.Pick(t.Y, group))
		for _, i := range group {
			t.Y[i] = min(max(t.Y[i], low), high)
		}
	}
	if m.Discrete() && m.functions() > 1 { // the commonest class against the rest
		sizes := make([]float64, m.functions())
		for _, y := range rows.Y {
			sizes[int(y)]++
		}
		commonest := float64(floats.MaxIdx(sizes))
		for i, y := range rows.Y {
			t.Y[i] = -1.8
			if y == commonest {
				t.Y[i] = 1.8
			}
		}
	}
	return t, nil
}

// LargestVariance returns the most prior variance of f that a fit should try.
func (m Model) LargestVariance() float64 {
	if m.Discrete() {
		return largestLinkVariance
	}
	return math.Inf(1)
}

// AtBound says what it means that one of m's parameters, other than a noise
// variance, has ended on a bound of its own. The reading is empty if that is
// nothing to act on. For a bound that the user gave, own is false.
func AtBound(p kernels.Param, low bool) (reading string, own bool) {
	for _, usual := range []struct {
		kernels.Param
		atLow, atHigh string
	}{
		{likelihood.NegativeBinomial(1).Params()[0], "a few counts dwarf all the others", "the counts vary no more than Poisson's do; use the poisson likelihood"},
		{likelihood.StudentT(4).Params()[0], "", "there are no outliers, and Gaussian noise would do as well"},
		{noise.Varying(kernels.Param{}).Params()[1], "", "the noise differs a millionfold between rows; some may be free of it"},
		{noise.Varying(kernels.Param{}).Params()[2], "", ""},
	} {
		switch {
		case p.Name != usual.Name:
		case low:
			return usual.atLow, p.Min == usual.Min
		default:
			return usual.atHigh, p.Max == usual.Max
		}
	}
	return "", false
}
