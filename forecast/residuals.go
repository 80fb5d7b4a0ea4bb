package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// residuals say how each row differs from what all the others predict.
//
// With P the precision matrix of the values y, the score test of a regressor u
// is uᵀPy/√(uᵀPu) (de Jong and Penzer, 1998). A pulse tests for an outlier, a step
// for a shift and a box for an odd span, and all are sums of the entries of Py.
type residuals struct {
	z         []float64 // the test of each row's pulse
	spread    float64   // of z, but for outliers
	precision []float64 // the diagonal of P
	sums      []float64 // sums[i] is that of Py over the rows before i
}

func residualsOf(ctx context.Context, c *candidate, values []float64) (residuals, error) {
	others, err := c.posterior.LeaveOneOut(ctx)
	if err != nil {
		return residuals{}, err
	}
	r := residuals{z: make([]float64, len(values)), precision: make([]float64, len(values)), sums: make([]float64, len(values)+1)}
	noise := c.model.Noise.At(nil)
	for i, y := range values {
		sd := max(math.Sqrt(others.LinkVar[i]+noise), math.Sqrt(leastNoise*c.variance))
		r.z[i], r.precision[i] = (c.model.Transform.Apply(y)-others.LinkMean[i])/sd, 1/sd/sd
		r.sums[i+1] = r.sums[i] + r.z[i]/sd
	}
	r.spread = max(robustSpread(r.z), 1e-9)
	return r, nil
}

// test returns the size of the score of a regressor that has little in common with the model's other
// parts. Each row counts for at most three standard deviations, so that an outlier proves nothing.
func (r residuals) test(u []float64) float64 {
	const farthest = 3
	var score, information float64
	for i, z := range r.z {
		score += u[i] * math.Sqrt(r.precision[i]) * min(max(z/r.spread, -farthest), farthest)
		information += u[i] * u[i] * r.precision[i]
	}
	return math.Abs(score) / math.Sqrt(max(information, math.SmallestNonzeroFloat64))
}

func mostOutliers(rows int) int { return 2 + rows/50 }

// outliers returns up to limit rows that are too far out to fit, the farthest first.
// A series with heavy tails keeps them: only rows far beyond its other extremes count.
func (r residuals) outliers(limit int) []int {
	const fewestRows, farOut, beyondOthers = 10, 5, 2
	extremes := peaks(r.z)
	most := mostOutliers(len(r.z))
	if len(r.z) < fewestRows || len(extremes) < 2 {
		return nil
	}
	threshold := max(farOut*r.spread, beyondOthers*math.Abs(r.z[extremes[min(most, len(extremes)-1)]]), 2)
	count := 0
	for count < min(limit, len(extremes)) && math.Abs(r.z[extremes[count]]) > threshold {
		count++
	}
	return extremes[:count]
}

// areGross reports whether those rows hold so much of the misfit that they have bent the parameters.
func (r residuals) areGross(rows []int) bool {
	var misfit float64
	for _, i := range rows {
		misfit += r.z[i] * r.z[i]
	}
	return misfit > 0.4*float64(len(r.z))
}

// peaks returns where the size of the values has a local maximum, the highest first.
func peaks(values []float64) (at []int) {
	size := func(i int) float64 { return math.Abs(values[i]) }
	for i := range values {
		if (i == 0 || size(i) > size(i-1)) && (i == len(values)-1 || size(i) >= size(i+1)) {
			at = append(at, i)
		}
	}
	slices.SortStableFunc(at, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	return at
}

// robustSpread estimates the standard deviation of values around 0 from the
// smallest nine tenths of them.
func robustSpread(values []float64) float64 {
	const keptShare, keptVariance = 0.9, 0.623 // of a normal distribution cut there
	squares := make([]float64, len(values))
	for i, v := range values {
		squares[i] = v * v
	}
	slices.Sort(squares)
	kept := squares[:max(1, int(keptShare*float64(len(squares))))]
	var sum float64
	for _, square := range kept {
		sum += square
	}
	return math.Sqrt(sum / float64(len(kept)) / keptVariance)
}
