package tabular

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/gaps"
	"example.com/covary/internal/numeric/points"
)

// A row with an empty input is kept, with that input filled in. Not knowing the input adds noise
// to the row: the variance of the mean over its plausible values. A prediction at a gap is the
// mixture over those values. Only if the rows with gaps differ from the others does a further
// input mark them; a prediction at such a gap goes by that mark, and has the added noise.

const (
	// slightNoise is the share of the residual variance under which the gaps' noise is not worth a second fit.
	slightNoise = 0.05
	// judgedRows is how many rows decide that, and whether gaps are marked. Each costs gaps.Draws predictions.
	judgedRows = 60
)

// newFiller returns one for the gaps of e that learns from the given values of each input.
func (e *encoded) newFiller(values func(j int) []float64) *gaps.Filler {
	if !e.hasGaps() {
		return gaps.New(nil)
	}
	var inputs []gaps.Input
	for j := range e.x {
		inputs = append(inputs, gaps.Input{Values: values(j), Category: isCategory(e.Inputs[j])})
	}
	return gaps.New(inputs)
}

func (e *encoded) hasGaps() bool {
	return slices.ContainsFunc(e.x, func(column []float64) bool { return slices.ContainsFunc(column, math.IsNaN) })
}

// filler returns one for the gaps of e that has learned from the model's rows.
func (m *Model) filler(e *encoded) *gaps.Filler {
	// Values that were filled in vary too little to learn from. The noise that they add tells them.
	noisy := m.data.NoiseVar
	if m.NoiseSD != "" || 2*floats.Count(func(v float64) bool { return v > 0 }, noisy) > len(noisy) {
		noisy = nil
	}
	return e.newFiller(func(j int) []float64 {
		values := m.seen(j)
		for row, variance := range noisy {
			if variance > 0 {
				values[row] = math.NaN()
			}
		}
		return values
	})
}

// completions returns gaps.Draws points for each of the rows, in which the chosen gaps have their plausible values.
func (d *dataset) completions(rows []gaps.Row, chosen func(gaps.Gap) bool) *mat.Dense {
	x := mat.NewDense(len(rows)*gaps.Draws, len(d.Inputs), nil)
	for i, row := range rows {
		for draw := range gaps.Draws {
			point := mat.Row(x.RawRowView(i*gaps.Draws+draw), row.Index, d.X)
			for _, gap := range row.Gaps {
				if !chosen(gap) {
					continue
				}
				point[gap.Column] = gap.Draws[draw]
				if mark := d.markOf(gap.Column); mark >= 0 {
					point[mark] = 0
				}
			}
		}
	}
	return x
}

// gapVariances returns, for each row, the variance of the mean of p's heaviest member as the chosen gaps
// take their plausible values. It returns nil if there are none.
func (d *dataset) gapVariances(ctx context.Context, p gp.Predictor, chosen func(gaps.Gap) bool) ([]float64, error) {
	rows := d.rowsWith(chosen)
	if len(rows) == 0 {
		return nil, nil
	}
	means, err := p.Members()[0].Posterior.Mean(ctx, d.completions(rows, chosen))
	if err != nil {
		return nil, err
	}
	all := make([]float64, len(d.origin))
	for i, row := range rows {
		all[row.Index] = min(stat.Variance(means[i*gaps.Draws:][:gaps.Draws], nil), math.MaxFloat64)
	}
	return all, nil
}

// addGapNoise adds that variance to the rows' known noise. Counts and labels take none: their own scatter stands for it.
func (d *dataset) addGapNoise(ctx context.Context, p gp.Predictor, chosen func(gaps.Gap) bool) error {
	if traitsOf(p).Discrete {
		return nil
	}
	variances, err := d.gapVariances(ctx, p, chosen)
	d.addNoise(variances)
	return err
}

// gapsMatter reports whether the gaps add more than slight noise to what p predicts, going by a few rows.
func (d *dataset) gapsMatter(ctx context.Context, p gp.Predictor) (bool, error) {
	few := *d
	few.gaps = points.Pick(d.gaps, datastats.Spread(len(d.gaps), judgedRows))
	noise, err := few.gapVariances(ctx, p, anyGap)
	if noise == nil {
		return false, err
	}
	some, err := d.Rows(datastats.Spread(len(noise), judgedRows))
	if err != nil {
		return false, err
	}
	predicted, err := observe(ctx, p, some)
	if err != nil {
		return false, err
	}
	added := stat.Mean(noise, nil) * float64(len(d.gaps)) / float64(len(few.gaps))
	return added >= slightNoise*stat.Mean(predicted.ObservedVar, nil), nil
}

func (d *dataset) rowsWith(chosen func(gaps.Gap) bool) []gaps.Row {
	return slices.DeleteFunc(slices.Clone(d.gaps), func(row gaps.Row) bool { return !slices.ContainsFunc(row.Gaps, chosen) })
}

func anyGap(gaps.Gap) bool { return true }

// addNoise adds a variance, unless that is nil, to the known noise of each row.
func (d *dataset) addNoise(variances []float64) {
	if variances == nil {
		return
	}
	if d.NoiseVar != nil {
		floats.Add(variances, d.NoiseVar)
	}
	d.NoiseVar = variances
}
