package tabular

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/gaps"
	"example.com/covary/internal/numeric/points"
)

// predict returns p's predictions at the rows, with their error bars or exposure, and allowing for their gaps.
func (d *dataset) predict(ctx context.Context, p gp.Predictor) (*gp.Marginals, error) {
	known := *d
	if err := known.addGapNoise(ctx, p, func(gap gaps.Gap) bool { return !d.isUnmarked(gap) }); err != nil {
		return nil, err
	}
	if len(d.rowsWith(d.isUnmarked)) == 0 {
		return observe(ctx, p, known.Data)
	}
	x, sources, groups := d.withCompletions()
	all, err := observe(ctx, p, gp.Data{X: x, NoiseVar: points.Pick(known.NoiseVar, sources), Exposure: points.Pick(d.Exposure, sources)})
	if err != nil {
		return nil, err
	}
	return all.Pool(groups)
}

func (d *dataset) isUnmarked(gap gaps.Gap) bool { return d.markOf(gap.Column) < 0 }

// withCompletions returns the rows, followed by the completions of those with a gap that has no mark.
// It also returns the row from which each of these points comes, and the points that stand for each row.
func (d *dataset) withCompletions() (x mat.Matrix, sources []int, groups [][]int) {
	sources = points.UpTo(len(d.origin))
	for row := range sources {
		groups = append(groups, []int{row})
	}
	mixed := d.rowsWith(d.isUnmarked)
	if len(mixed) == 0 {
		return d.X, sources, groups
	}
	for _, row := range mixed {
		groups[row.Index] = nil
		for range gaps.Draws {
			groups[row.Index] = append(groups[row.Index], len(sources))
			sources = append(sources, row.Index)
		}
	}
	var all mat.Dense
	all.Stack(d.X, d.completions(mixed, d.isUnmarked))
	return &all, sources, groups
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
