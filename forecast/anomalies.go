package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Anomaly is a row, or a run of rows, that the model does not explain.
type Anomaly struct {
	// From and To are the times of its first and last rows.
	From, To float64
	// Z is its size in standard deviations, negative if the values are too low.
	Z float64
}

// anomalies returns the odd spans among the pilot's rows and the outliers that
// it left out, the strongest first.
func (p *pilot) anomalies(ctx context.Context, outliers Series) ([]Anomaly, error) {
	found := p.oddSpans()
	if len(outliers.Times) > 0 {
		expected, err := p.best().posterior.Predict(ctx, design(outliers, p.inputs))
		if err != nil {
			return nil, err
		}
		for i, t := range outliers.Times {
			z := expected.Z(i, outliers.Values[i])
			if !isFinite(z) { // a value that the log scale cannot hold
				z = (outliers.Values[i] - expected.Mean[i]) / math.Sqrt(expected.ObservedVar[i])
			}
			found = append(found, Anomaly{t, t, z})
		}
	}
	return distinct(found, p.step), nil
}

// oddSpans tests boxes of many widths at every row, and returns the best of each neighbourhood.
func (p *pilot) oddSpans() (spans []Anomaly) {
	const widest = 400
	r, times := p.residuals, p.rows.Times
	n := len(times)
	byChance := math.Sqrt(2*math.Log(float64(n))) + 1
	for width := 1; width <= min(widest, n/8); width += 1 + width/4 {
		scores := make([]float64, n-width+1)
		for i := range scores {
			scores[i] = r.sums[i+width] - r.sums[i]
		}
		// A spread from few independent boxes is uncertain, and the model's own is its floor.
		spread := max(robustSpread(scores)*(1+2*float64(width)/float64(n)), math.Sqrt(median(r.precision)))
		for _, i := range peaks(scores) {
			z := scores[i] / spread
			if math.Abs(z) < byChance {
				break
			}
			spans = append(spans, Anomaly{times[i], times[i+width-1], z})
		}
	}
	return spans
}

// distinct orders spans by strength, and drops each that touches a stronger one.
func distinct(spans []Anomaly, step float64) (kept []Anomaly) {
	const most = 100
	slices.SortStableFunc(spans, func(a, b Anomaly) int { return cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)) })
	for _, s := range spans {
		touches := func(k Anomaly) bool { return s.From < k.To+1.5*step && k.From < s.To+1.5*step }
		if len(kept) < most && !slices.ContainsFunc(kept, touches) {
			kept = append(kept, s)
		}
	}
	return kept
}
