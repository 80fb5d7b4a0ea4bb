package tabular

import (
	"cmp"
	"context"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/numeric/points"
)

// Total returns what gpdemo predict --total writes: the sum of new observations at all the
// points, as a row with mean, lower and upper. Each class and each of several outputs has its own row.
func (p *Predictions) Total(ctx context.Context, q *Questions) (*frame.Frame, error) {
	q = cmp.Or(q, &Questions{})
	if err := cmp.Or(q.Check(), p.Model.checkTails(q)); err != nil {
		return nil, err
	}
	m, at := p.Model, *p.at
	if err := at.addGapNoise(ctx, m.Predictor, anyGap); err != nil {
		return nil, err
	}
	header, names := "class", m.classNames()
	groups := slices.Repeat([][]int{points.UpTo(len(at.origin))}, max(1, len(names)))
	if m.outputs() != nil && m.only == nil {
		header, names, groups = m.Inputs[len(m.Inputs)-1].Name, m.outputs(), byOutput(at.Data, len(m.outputs()))
	}
	var results [][]*frame.Column
	for k, rows := range groups {
		part, err := at.withZeroTargets().Rows(rows)
		if err != nil {
			return nil, err
		}
		settings := &gp.QuestionSettings{Exposure: part.Exposure, NoiseVar: part.NoiseVar, Seed: q.Seed}
		if m.classNames() != nil {
			settings.Class = k
		}
		total, err := gp.Total(ctx, m.Predictor, part.X, settings)
		if err != nil {
			return nil, err
		}
		results = append(results, slices.Concat([]*frame.Column{frame.Numbers("mean", total.Mean)}, interval(total, q.level()), tails(total, q)))
	}
	var all []*frame.Column
	if names != nil {
		all = append(all, frame.Strings(header, names))
	}
	for j, c := range results[0] {
		all = append(all, numbers(c.Name(), len(results), func(k int) float64 { return results[k][j].Value(0) }))
	}
	return frame.New(all...)
}
