package tabular

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/gaps"
	"example.com/covary/internal/numeric/points"
)

// That an input is missing may itself say something of the target. A further input then marks those rows.

const (
	// fewestMarked is the number of gaps from which a model can learn anything of them.
	fewestMarked = 5
	// clearDifference is how many standard errors a sign of that must have.
	clearDifference = 3.5
)

// telling returns the inputs whose gaps say something of the target.
func (d *dataset) telling(ctx context.Context, p gp.Predictor) (inputs []int, err error) {
	heaviest := p.Members()[0].Posterior
	var heldOut *gp.Marginals
	for j := range d.x {
		all := d.rowsWith(func(gap gaps.Gap) bool { return gap.Column == j })
		if len(all) < fewestMarked || len(d.origin)-len(all) < fewestMarked {
			continue
		}
		if heldOut == nil {
			if heldOut, err = heaviest.LeaveOneOut(ctx); err != nil {
				return nil, ctx.Err() // the report will say why there is none
			}
		}
		for _, rows := range d.splitByOutput(all) {
			rows = points.Pick(rows, datastats.Spread(len(rows), judgedRows))
			mixed, err := d.overPlausibleValues(ctx, heaviest, rows)
			if err != nil {
				return nil, err
			}
			if d.differ(rows, mixed, heldOut) {
				inputs = append(inputs, j)
				break
			}
		}
	}
	return inputs, nil
}

// splitByOutput returns the rows of each output that has enough of them.
func (d *dataset) splitByOutput(rows []gaps.Row) [][]gaps.Row {
	if d.outputs() == nil {
		return [][]gaps.Row{rows}
	}
	split := make([][]gaps.Row, len(d.outputs()))
	for _, row := range rows {
		k := int(d.X.At(row.Index, len(d.Inputs)-1))
		split[k] = append(split[k], row)
	}
	return slices.DeleteFunc(split, func(own []gaps.Row) bool { return len(own) < fewestMarked })
}

// overPlausibleValues predicts the rows as new ones with those gaps would be, if the gaps had no mark.
func (d *dataset) overPlausibleValues(ctx context.Context, p gp.Predictor, rows []gaps.Row) (*gp.Marginals, error) {
	var sources []int
	for _, row := range rows {
		sources = append(sources, slices.Repeat([]int{row.Index}, gaps.Draws)...)
	}
	all, err := observe(ctx, p, gp.Data{X: d.completions(rows, anyGap), NoiseVar: points.Pick(d.NoiseVar, sources), Exposure: points.Pick(d.Exposure, sources)})
	if err != nil {
		return nil, err
	}
	return all.Pool(slices.Collect(slices.Chunk(points.UpTo(len(sources)), gaps.Draws)))
}

// differ reports whether the mixed predictions of some rows are biased or too narrow, or worse than those that leave
// each row out. The model has then learned, at the value that was filled in, what its predictions would not use.
func (d *dataset) differ(rows []gaps.Row, mixed, heldOut *gp.Marginals) bool {
	const most = 5 // so that no one row decides
	capped := func(v float64) float64 { return min(max(v, -most), most) }
	var gains, excess []float64
	residuals := map[int][]float64{} // of each label, or else of y
	for i, row := range rows {
		y := d.Y[row.Index]
		gains = append(gains, capped(heldOut.LogDensity(row.Index, y)-mixed.LogDensity(i, y)))
		chances := mixed.Probabilities(i)
		if chances == nil {
			z := capped(mixed.Z(i, y))
			residuals[0], excess = append(residuals[0], z), append(excess, math.Abs(z)-math.Sqrt(2/math.Pi))
			continue
		}
		chances[int(y)]--
		for label, surplus := range chances {
			residuals[label] = append(residuals[label], surplus)
		}
	}
	for _, own := range residuals {
		// A label that these rows lack has residuals that are all small, and all of one sign.
		if math.Abs(standardErrors(own)) > clearDifference && math.Abs(stat.Mean(own, nil))*float64(len(own)) > fewestMarked/2 {
			return true
		}
	}
	return standardErrors(gains) > clearDifference || standardErrors(excess) > clearDifference
}

// standardErrors returns how many of them the mean of some values lies above 0.
func standardErrors(values []float64) float64 {
	mean, sd := stat.MeanStdDev(values, nil)
	return mean / stat.StdErr(sd, float64(len(values)))
}

// withMarks returns e with a category that marks the gaps of each of some inputs. The input of the outputs stays last.
func (e *encoded) withMarks(inputs []int) *encoded {
	marked, at := *e, len(e.x)
	for i, j := range inputs {
		name := e.Inputs[j].Name
		marked.Inputs = slices.Insert(slices.Clone(marked.Inputs), at+i, gp.Column{Name: name + " is missing", Kind: gp.CategoryColumn, GapsOf: name})
		marked.Levels = slices.Insert(slices.Clone(marked.Levels), at+i, []string{"no", "yes"})
	}
	return &marked
}
