package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"

	"example.com/covary/internal/fitting/seasons"
	"example.com/covary/internal/numeric/points"
)

// Anomaly is a row, or a run of rows, that the model does not explain.
type Anomaly struct {
	// From and To are the times of its first and last rows.
	From, To float64
	// Z is its strength: the root of the sum of squares of its rows' departures,
	// in standard deviations. It is negative if the values are mostly too low.
	Z float64
}

// span is the rows from one up to another, with the score of a test on them.
type span struct {
	from, to int
	z        float64
}

// adjusted lets go of ordinary rows at the ends, and takes in odd ones beyond them.
func (s span) adjusted(departures []float64) span {
	const ordinary, mildlyOdd = 1.5, 2
	for s.to-s.from > 1 && math.Abs(departures[s.from]) < ordinary {
		s.from++
	}
	for s.to-s.from > 1 && math.Abs(departures[s.to-1]) < ordinary {
		s.to--
	}
	for s.from > 0 && math.Abs(departures[s.from-1]) > mildlyOdd {
		s.from--
	}
	for s.to < len(departures) && math.Abs(departures[s.to]) > mildlyOdd {
		s.to++
	}
	return s
}

// anomalies returns the odd spans among all the observed rows, the strongest first.
func (p *pilot) anomalies(ctx context.Context, all Series) ([]Anomaly, error) {
	const most = 100
	departures, odd, err := p.departures(ctx, all)
	if err != nil {
		return nil, err
	}
	fitted := all.placesOf(p.rows)
	// A model that follows a run closely shows only its edges in Py, and the remainder shows the rest.
	pulse := math.Sqrt(median(p.residuals.precision))
	byEdges := oddSpans(p.residuals.sums, func(int) float64 { return pulse })
	sums := make([]float64, 1+len(fitted))
	floats.CumSum(sums[1:], points.Pick(departures, fitted))
	byRemainder := oddSpans(sums, func(width int) float64 { return math.Sqrt(float64(width)) })
	for _, s := range strongest(slices.Concat(byEdges, byRemainder), len(fitted)) {
		odd = append(odd, span{from: fitted[s.from], to: fitted[s.to-1] + 1})
	}
	for i, s := range odd {
		odd[i] = s.adjusted(departures)
	}
	var anomalies []Anomaly
	for _, s := range joined(odd) {
		rows := departures[s.from:s.to]
		anomalies = append(anomalies, Anomaly{all.Times[s.from], all.Times[s.to-1], math.Copysign(floats.Norm(rows, 2), floats.Sum(rows))})
	}
	slices.SortStableFunc(anomalies, func(a, b Anomaly) int { return cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)) })
	return anomalies[:min(most, len(anomalies))], nil
}

// departures returns the remainder of each of all the rows, in units of its usual
// size, and a span for each outlier.
func (p *pilot) departures(ctx context.Context, all Series) (departures []float64, outliers []span, err error) {
	best := p.best()
	parts, err := p.decomposed(ctx)
	if err != nil {
		return nil, nil, err
	}
	remainder := parts.remainder(p.rows.Values, best.model.Transform)
	floats.Add(remainder, parts.walk)
	floats.Sub(remainder, slowMedian(remainder))
	remainder = p.againstOtherCycles(remainder, parts)
	spread := max(robustSpread(remainder), math.Sqrt(1/median(p.residuals.precision)))
	departures = make([]float64, len(all.Times))
	for k, i := range all.placesOf(p.rows) {
		departures[i] = remainder[k] / spread
	}
	left := all.placesWithout(p.rows)
	if len(left) == 0 {
		return departures, nil, nil
	}
	rows := all.rows(left)
	for k, y := range rows.Values {
		switch low, high := best.model.Transform.Range(); { // it may be beyond that scale
		case y <= low:
			rows.Values[k] = low + (floats.Min(p.rows.Values)-low)/100
		case y >= high:
			rows.Values[k] = high - (high-floats.Max(p.rows.Values))/100
		}
	}
	expected, err := best.posterior.Predict(ctx, design(rows, p.inputs))
	if err != nil {
		return nil, nil, err
	}
	remainder = floats.SubTo(make([]float64, len(left)), onScale(rows.Values, best.model.Transform), expected.LinkMean)
	for k, i := range left {
		departures[i], outliers = remainder[k]/spread, append(outliers, span{from: i, to: i + 1})
	}
	return departures, outliers, nil
}

// againstOtherCycles compares each row with the median of its place in the nearest
// cycles. A season that may drift bends towards an odd day, and hides it from the remainder.
func (p *pilot) againstOtherCycles(remainder []float64, parts *decomposition) []float64 {
	const others, fewestRows = 6, 24 // in a cycle; fewer rows cannot tell an episode from drift
	var period float64
	seasonal := slices.Clone(remainder)
	for _, s := range p.seasons {
		if others*s.Period <= p.span() {
			period = s.Period
			floats.Add(seasonal, parts.seasons[period])
		}
	}
	if period < fewestRows*p.step {
		return remainder
	}
	times, compared := p.rows.Times, slices.Clone(remainder)
	for i, t := range times {
		var usual []float64
		for k := 1; k <= 2*others && len(usual) < others; k++ {
			cycles := float64((k + 1) / 2 * (1 - k%2*2)) // −1, 1, −2, 2, …
			if j := seasons.Nearest(times, t+cycles*period); math.Abs(times[j]-t-cycles*period) <= p.step/2 {
				usual = append(usual, seasonal[j])
			}
		}
		if len(usual) >= others/2 {
			compared[i] = seasonal[i] - median(usual)
		}
	}
	return compared
}

// slowMedian returns medians over a third of the values, or about a thousand, joined by straight lines.
func slowMedian(values []float64) []float64 {
	n := len(values)
	reach := min(500, max(2, n/6))
	var knots, medians []float64
	for _, i := range append(spreadOver(0, n-1, 4*n/reach), n-1) {
		knots, medians = append(knots, float64(i)), append(medians, median(values[max(0, i-reach):min(n, i+reach+1)]))
	}
	var curve interp.PiecewiseLinear
	_ = curve.Fit(knots, medians) // it returns no error
	slow := make([]float64, n)
	for i := range slow {
		slow[i] = curve.Predict(float64(i))
	}
	return slow
}

// oddSpans tests boxes of many widths at every row, given the running sums of a
// residual. Each width is judged by its own spread, which is at least floor(width).
func oddSpans(sums []float64, floor func(width int) float64) (spans []span) {
	const widest = 400
	n := len(sums) - 1
	byChance := math.Sqrt(2*math.Log(float64(n))) + 0.8 // the largest of n normal values is seldom above this
	for width := 1; width <= min(widest, n/6); width += 1 + width/4 {
		scores := floats.SubTo(make([]float64, n-width+1), sums[width:], sums[:n-width+1])
		// A spread from few separate boxes is itself uncertain.
		spread := max(medianSpread(scores)*(1+2*float64(width)/float64(n)), floor(width))
		for _, i := range peaks(scores) {
			if math.Abs(scores[i]) < byChance*spread {
				break
			}
			spans = append(spans, span{i, i + width, math.Abs(scores[i]) / spread})
		}
	}
	return spans
}

// strongest drops each span of the rows that overlaps a stronger one.
func strongest(spans []span, rows int) (kept []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(b.z, a.z) })
	taken := make([]bool, rows)
	for _, s := range spans {
		if slices.Contains(taken[s.from:s.to], true) {
			continue
		}
		kept = append(kept, s)
		for i := s.from; i < s.to; i++ {
			taken[i] = true
		}
	}
	return kept
}

// joined makes one of spans that lie closer together than the longer is long, by half.
func joined(spans []span) (runs []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	reach := -1 // of the spans so far
	for _, s := range spans {
		margin := (s.to - s.from) / 2
		if last := len(runs) - 1; last >= 0 && (s.from <= reach || s.from-margin <= runs[last].to) {
			runs[last].to = max(runs[last].to, s.to)
		} else {
			runs = append(runs, s)
		}
		reach = max(reach, s.to+margin)
	}
	return runs
}

// medianSpread estimates the standard deviation of values around 0 from the median of their sizes.
func medianSpread(values []float64) float64 {
	const quartile = 0.6745 // of the normal distribution
	sizes := make([]float64, len(values))
	for i, v := range values {
		sizes[i] = math.Abs(v)
	}
	return median(sizes) / quartile
}
