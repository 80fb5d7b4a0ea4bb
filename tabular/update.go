package tabular

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/optimize"
)

// UpdateSpec are the options of [Model.Update]. The zero value, like a nil pointer, only adds the rows.
type UpdateSpec struct {
	// KeepLast, unless it is 0, then forgets all but that many rows.
	KeepLast int
	// Solver replaces the model's. ChooseSolver chooses again, as for a model that has outgrown its own.
	Solver       gp.Solver
	ChooseSolver bool
}

// Update returns the model with further rows, and the same parameters. Its report says
// what was read and, as Holdout, how well the rows had been predicted.
//
// If a new value is impossible under a likelihood, a scale or bounds that [Fit] chose unasked, the model is
// chosen and fitted again on all the rows, under the settings that Fit was given. The report then has Choices.
func (m *Model) Update(ctx context.Context, rows *frame.Frame, spec *UpdateSpec) (*Model, error) {
	spec = cmp.Or(spec, &UpdateSpec{})
	d, err := m.newRows(rows)
	switch {
	case err != nil:
		return nil, err
	case spec.KeepLast < 0:
		return nil, fault.Wrong("KeepLast", "it needs at least 1 row")
	case spec.KeepLast > 0 && (descends(m.data) || descends(d.Data)):
		return nil, fault.Errorf(gp.ErrData, "the rows of the model or of %s run from latest to earliest, so %v would forget the latest: "+
			"sort them with the earliest first", rows.Source(), fault.Use("KeepLast", ""))
	}
	before, err := d.predict(ctx, m.Predictor)
	if err != nil {
		return nil, d.locate(err, 0)
	}
	if err := d.addGapNoise(ctx, m.Predictor, anyGap); err != nil {
		return nil, err
	}
	choice := &optimize.Choice{}
	policy := m.overturnedBy(d.Data)
	if policy != nil {
		choice, err = m.refit(ctx, d, policy, spec)
	} else {
		choice.Predictor, err = m.extend(ctx, d, spec)
	}
	if err == nil && spec.KeepLast > 0 {
		choice.Predictor, err = gp.KeepLast(ctx, choice.Predictor, spec.KeepLast)
	}
	if err != nil {
		return nil, err
	}
	doubts, err := optimize.Diagnose(ctx, choice.Predictor.Members()[0].Posterior)
	if err != nil {
		return nil, err
	}
	updated := newModel(choice.Predictor)
	r := updated.Report
	r.Summary, r.Choices, r.Warnings = d.summary(), choice.Reasons, append(r.Warnings, d.Warnings...)
	if n := repeatedRows(m.data, d.Data); n > 0 {
		r.Warnings = append(r.Warnings, fault.Warn(RowOrder, "the model already has %d of the %s; each now counts twice", n, safetext.Count(len(d.origin), "new row")))
	}
	r.Warnings = append(r.Warnings, slices.DeleteFunc(doubts, func(w gp.Warning) bool { return w.Kind != optimize.TooFewPoints })...)
	r.addScores(before, d.Data, heldOut)
	// Of 95% intervals, three misses that are a quarter of the rows have a chance of at most 2%.
	if s := r.Holdout; policy == nil && s != nil && s.Coverage <= 0.75 && float64(s.Rows)*(1-s.Coverage) > 2.5 {
		r.warn(optimize.Misfit, "only %.0f%% of the new rows lay inside their intervals, and the parameters have not learned from that: fit the model again with all the rows", 100*s.Coverage)
	}
	return updated, nil
}

func (m *Model) newRows(f *frame.Frame) (*dataset, error) {
	e, err := m.match(f)
	if err != nil {
		return nil, err
	}
	name, noun := m.companion()
	switch unknown := m.unknownClasses(e); {
	case !slices.ContainsFunc(e.Y, func(c *frame.Column) bool { return c != nil }):
		return nil, fault.Errorf(gp.ErrData, "%s has no values of the target, %s: add that column", f.Source(), m.schema.Output.Name)
	case name != "" && e.companions == nil:
		return nil, fault.Errorf(gp.ErrData, "%s has no %s, which the model takes from %s: add that column", f.Source(), noun, name)
	case unknown != "":
		return nil, fault.Errorf(gp.ErrData, "%s; correct it, or fit the model again with all the rows", unknown)
	}
	rows, err := e.usable()
	if err != nil {
		return nil, err
	}
	d := e.gather(rows, points.UpTo(len(e.y)), false, m.filler(e))
	m.eachOnBound(d.Data, func(row int, side gp.Censoring) {
		if d.Censored == nil {
			d.Censored = make([]gp.Censoring, len(d.Y))
		}
		d.Censored[row] = side
	})
	if len(m.data.Labels.Inputs) == 0 { // a program saved the model without labels
		d.Labels.Inputs = nil
	}
	return d, nil
}

// eachOnBound visits the rows of d that lie on a bound of their output, if the model's own rows of that output are censored.
func (m *Model) eachOnBound(d gp.Data, visit func(row int, side gp.Censoring)) {
	rowsOf := func(d gp.Data) [][]int {
		if m.outputs() == nil {
			return [][]int{points.UpTo(len(d.Y))}
		}
		return byOutput(d, len(m.outputs()))
	}
	if !m.data.HasCensored() {
		return
	}
	known := rowsOf(m.data)
	for code, rows := range rowsOf(d) {
		bounds := heaviest(m.Predictor).ForOutput(code).Bounds
		if bounds == (gp.Bounds{}) || !(gp.Data{Censored: points.Pick(m.data.Censored, known[code])}).HasCensored() {
			continue
		}
		for _, row := range rows {
			switch d.Y[row] {
			case bounds.Low:
				visit(row, gp.Below)
			case bounds.High:
				visit(row, gp.Above)
			}
		}
	}
}

// extend returns the predictor with the rows of d.
func (m *Model) extend(ctx context.Context, d *dataset, spec *UpdateSpec) (gp.Predictor, error) {
	p, err := m.withSolver(ctx, d.Data, spec)
	if err != nil {
		return nil, err
	}
	p, err = gp.Update(ctx, p, d.Data)
	switch {
	case errors.Is(err, gp.ErrTooLarge):
		return nil, fault.Errorf(gp.ErrTooLarge, "%w; to go on with another solver, add %v", err, fault.Use("ChooseSolver", ""))
	case errors.Is(err, gp.ErrData):
		return nil, fmt.Errorf("%w; if the rows are right, fit the model again with them", d.locate(err, len(m.data.Y)))
	case err != nil:
		return nil, d.locate(err, len(m.data.Y))
	}
	return p, nil
}

// withSolver returns the predictor under the solver that the spec asks for, if it asks for one.
func (m *Model) withSolver(ctx context.Context, more gp.Data, spec *UpdateSpec) (gp.Predictor, error) {
	if spec.Solver == nil && !spec.ChooseSolver {
		return m.Predictor, nil
	}
	all := more
	if len(m.data.Y) > 0 { // the choice goes by the number and the spread of the rows
		var x mat.Dense
		x.Stack(m.data.X, more.X)
		all = gp.Data{X: &x, Y: slices.Concat(m.data.Y, more.Y), Labels: more.Labels}
	}
	members := m.Predictor.Members()
	for i, member := range members {
		model, err := member.Posterior.Model(), error(nil)
		if model.Solver = spec.Solver; spec.Solver == nil {
			if model, _, err = optimize.ChooseSolver(model, all); err != nil {
				return nil, err
			}
		}
		if members[i].Posterior, err = model.Condition(ctx, m.data); err != nil {
			return nil, err
		}
	}
	if len(members) == 1 {
		return members[0].Posterior, nil
	}
	if mixture, ok := m.Predictor.(*gp.Mixture); ok && mixture.Stacked() {
		return gp.NewStack(members...)
	}
	return gp.NewMixture(members...)
}

// repeatedRows counts the rows of more that equal a row of old, as they do when a file is added twice.
func repeatedRows(old, more gp.Data) (n int) {
	type key struct{ first, y float64 }
	rows := make(map[key]int, len(more.Y))
	for i, y := range more.Y {
		rows[key{more.X.At(i, 0), y}] = i
	}
	for i, y := range old.Y {
		k := key{old.X.At(i, 0), y}
		if j, ok := rows[k]; ok && slices.Equal(mat.Row(nil, i, old.X), mat.Row(nil, j, more.X)) {
			delete(rows, k)
			n++
		}
	}
	return n
}
