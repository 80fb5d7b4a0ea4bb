package tabular

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/optimize"
)

// Total returns what gpdemo predict --total writes: the sum of new observations at all the
// points, as a row with mean, lower and upper. Each class and each of several outputs has its own row.
func (p *Predictions) Total(ctx context.Context, q *Questions) (*frame.Frame, []gp.Warning, error) {
	q = cmp.Or(q, &Questions{})
	if err := cmp.Or(q.Check(), p.Model.checkTails(q)); err != nil {
		return nil, nil, err
	}
	m, at := p.Model, *p.at
	if err := at.addGapNoise(ctx, m.Predictor, anyGap); err != nil {
		return nil, nil, err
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
			return nil, nil, err
		}
		settings := &gp.QuestionSettings{Exposure: part.Exposure, NoiseVar: part.NoiseVar, Seed: q.Seed}
		if m.classNames() != nil {
			settings.Class = k
		}
		total, err := gp.Total(ctx, m.Predictor, part.X, settings)
		if err != nil {
			return nil, nil, err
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
	totals, err := frame.New(all...)
	return totals, m.warnOfSetAside(), err
}

// warnOfSetAside says so if the rows that count as outliers would change a total. Nothing
// in the data tells a typo from a rare large claim, and only a total makes much of the difference.
func (m *Model) warnOfSetAside() []gp.Warning {
	const notable = 0.05 // as a share of the others' sum
	var kept, aside []float64
	for i, weight := range m.Predictor.Members()[0].Posterior.RowWeights() {
		if weight < diagnosis.SlightWeight {
			aside = append(aside, m.data.Y[i])
		} else {
			kept = append(kept, m.data.Y[i])
		}
	}
	without, with := stat.Mean(kept, nil), stat.Mean(m.data.Y, nil)
	if aside == nil || m.outputs() != nil || math.Abs(with-without) <= notable*math.Hypot(without, stat.StdDev(kept, nil)) {
		return nil
	}
	return []gp.Warning{fault.Warn(optimize.SetAside, "the total allows for no values like the %d that the model set aside, which move the data's mean "+
		"from %s to %s; if those are real, fit with %v", len(aside), digits.Text(without, 4), digits.Text(with, 4), fault.Use("Likelihood", "gaussian"))}
}
