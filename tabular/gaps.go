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

// A row with an empty input is kept, with that input filled in. If an input has enough
// gaps, a further input marks them, so that the model learns what such rows are like. Not
// knowing the input then adds noise to the row: the variance of the mean over its
// plausible values. At a gap that has no mark, the prediction is a mixture over those values.

const (
	// fewestMarked is the number of gaps from which a model can learn anything of them.
	fewestMarked = 5
	// slightNoise is the share of the residual variance under which the gaps' noise is not worth a second fit.
	slightNoise = 0.05
)

// addMarks gives the schema an input for each that has enough gaps in the given rows.
func (e *encoded) addMarks(rows []int) {
	for j, column := range e.x {
		empty := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !math.IsNaN(column[row]) })
		if len(empty) >= fewestMarked && len(rows)-len(empty) >= fewestMarked {
			name := e.Inputs[j].Name
			e.Inputs = append(e.Inputs, gp.Column{Name: name + " is missing", GapsOf: name})
			e.Levels = append(e.Levels, nil)
		}
	}
}

// ownFiller returns one that has learned from the given rows.
func (e *encoded) ownFiller(rows []int) *gaps.Filler {
	numbers := make([][]float64, len(e.x))
	if !e.hasGaps() {
		return gaps.New(numbers)
	}
	for j, column := range e.x {
		if !isCategory(e.Inputs[j]) {
			numbers[j] = points.Pick(column, rows)
		}
	}
	return gaps.New(numbers)
}

func (e *encoded) hasGaps() bool {
	return slices.ContainsFunc(e.x, func(column []float64) bool { return slices.ContainsFunc(column, math.IsNaN) })
}

// filler returns one for the gaps of e that has learned from the model's rows.
func (m *Model) filler(e *encoded) *gaps.Filler {
	numbers := make([][]float64, len(e.x))
	if !e.hasGaps() {
		return gaps.New(numbers)
	}
	// Values that were filled in vary too little to learn from. Where no mark tells them, the noise that they add does.
	noisy := m.data.NoiseVar
	if m.NoiseSD != "" || 2*floats.Count(func(v float64) bool { return v > 0 }, noisy) > len(noisy) {
		noisy = nil
	}
	for j := range numbers {
		if isCategory(e.Inputs[j]) {
			continue
		}
		numbers[j] = m.seen(j)
		mark := e.markOf(j)
		for row := range numbers[j] {
			if (mark >= 0 && m.data.X.At(row, mark) != 0) || (mark < 0 && noisy != nil && noisy[row] > 0) {
				numbers[j][row] = math.NaN()
			}
		}
	}
	return gaps.New(numbers)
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

// gapNoise returns the variance that the chosen gaps add to each row, by p's heaviest member. It is nil if there
// are none, and for counts and labels, whose own scatter stands for it.
func (d *dataset) gapNoise(ctx context.Context, p gp.Predictor, chosen func(gaps.Gap) bool) ([]float64, error) {
	rows := d.rowsWith(chosen)
	if len(rows) == 0 || traitsOf(p).Discrete {
		return nil, nil
	}
	means, err := p.Members()[0].Posterior.Mean(ctx, d.completions(rows, chosen))
	if err != nil {
		return nil, err
	}
	noise := make([]float64, len(d.origin))
	for i, row := range rows {
		noise[row.Index] = min(stat.Variance(means[i*gaps.Draws:][:gaps.Draws], nil), math.MaxFloat64)
	}
	return noise, nil
}

// gapsMatter reports whether the gaps add more than slight noise to what p predicts, going by a few rows.
func (d *dataset) gapsMatter(ctx context.Context, p gp.Predictor) (bool, error) {
	const enough = 40
	few := *d
	few.gaps = points.Pick(d.gaps, datastats.Spread(len(d.gaps), enough))
	noise, err := few.gapNoise(ctx, p, anyGap)
	if noise == nil {
		return false, err
	}
	some, err := d.Rows(datastats.Spread(len(noise), enough))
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

// predict returns p's predictions at the rows, with their error bars or exposure, and allowing for their gaps.
func (d *dataset) predict(ctx context.Context, p gp.Predictor) (*gp.Marginals, error) {
	unmarked := func(gap gaps.Gap) bool { return d.markOf(gap.Column) < 0 }
	known := *d
	noise, err := d.gapNoise(ctx, p, func(gap gaps.Gap) bool { return !unmarked(gap) })
	if err != nil {
		return nil, err
	}
	known.addNoise(noise)
	mixed := d.rowsWith(unmarked)
	if len(mixed) == 0 {
		return observe(ctx, p, known.Data)
	}
	// The completions follow the rows themselves, and each stands in for its row.
	sources, groups := points.UpTo(len(d.origin)), make([][]int, len(d.origin))
	for i := range groups {
		groups[i] = []int{i}
	}
	for _, row := range mixed {
		groups[row.Index] = nil
		for range gaps.Draws {
			groups[row.Index] = append(groups[row.Index], len(sources))
			sources = append(sources, row.Index)
		}
	}
	var x mat.Dense
	x.Stack(d.X, d.completions(mixed, unmarked))
	all, err := observe(ctx, p, gp.Data{X: &x, NoiseVar: points.Pick(known.NoiseVar, sources), Exposure: points.Pick(d.Exposure, sources)})
	if err != nil {
		return nil, err
	}
	return all.Pool(groups)
}

// observe predicts observations at the rows of d, with any error bars or exposure that it has.
func observe(ctx context.Context, p gp.Predictor, d gp.Data) (*gp.Marginals, error) {
	m, err := p.Predict(ctx, d.X)
	switch {
	case err != nil:
		return nil, err
	case d.Exposure != nil:
		return m.WithExposure(d.Exposure)
	case d.NoiseVar != nil:
		return m.WithNoise(d.NoiseVar)
	}
	return m, nil
}
