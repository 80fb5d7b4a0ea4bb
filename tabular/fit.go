package tabular

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/optimize"
)

// Fit returns the model of a frame, with its report. A nil spec is gpdemo fit with no flag.
func Fit(ctx context.Context, data *frame.Frame, spec *Spec) (*Model, error) {
	spec = cmp.Or(spec, &Spec{})
	policy, err := spec.policy()
	if err != nil {
		return nil, err
	}
	e, rows, err := prepare(data, spec, policy.Model.Traits())
	if err != nil {
		return nil, err
	}
	var held *Predictions
	if spec.Holdout > 0 {
		if held, err = e.holdOut(ctx, rows, spec.Holdout, policy); err != nil {
			return nil, err
		}
	}
	d, choice, err := e.fit(ctx, rows, policy)
	if err != nil {
		return nil, err
	}
	m := newModel(choice.Predictor)
	m.fitted, m.held = d, held
	if err := m.assess(ctx, spec, choice); err != nil {
		return nil, err
	}
	return m, nil
}

// prepare reads a frame for a new model, and returns the rows from which it can learn.
func prepare(data *frame.Frame, spec *Spec, observed gp.ModelTraits) (*encoded, []int, error) {
	r, err := chooseRoles(data, spec, observed)
	if err != nil {
		return nil, nil, err
	}
	e, err := r.encode()
	if err != nil {
		return nil, nil, err
	}
	var place []int
	for _, kind := range []gp.ColumnKind{gp.LongitudeColumn, gp.LatitudeColumn} {
		place = append(place, slices.IndexFunc(e.Inputs, func(c gp.Column) bool { return c.Kind == kind }))
	}
	if err := e.checkPlace(place); err != nil {
		return nil, nil, err
	}
	rows, err := e.usable()
	if err != nil {
		return nil, nil, err
	}
	for j, column := range e.x {
		if !slices.ContainsFunc(rows, func(row int) bool { return !math.IsNaN(column[row]) }) {
			return nil, nil, fault.Errorf(gp.ErrData, "%s: column %s has no value in any row that has the target: leave it out with %v",
				data.Source(), safetext.Quote(e.Inputs[j].Name), fault.Use("Exclude", e.Inputs[j].Name))
		}
	}
	if len(e.y) > 1 {
		stacked, err := gp.Stack(gp.Data{Labels: e.Labels}, frame.Names(e.Y), make([][]float64, len(e.y))...)
		if err != nil {
			return nil, nil, err
		}
		e.Labels = stacked.Labels
	}
	return e, rows, e.keepSettings(spec)
}

// training returns the given rows for a model to learn from.
func (e *encoded) training(rows []int) (*dataset, error) {
	d := e.gather(rows, points.UpTo(len(e.y)), false, e.newFiller(func(j int) []float64 { return points.Pick(e.x[j], rows) }))
	for k, own := range byOutput(d.Data, len(e.outputs())) {
		if len(own) < 2 {
			return nil, fault.Errorf(gp.ErrData, "the output %s has %s to fit, and needs at least 2: leave it out of %v, or hold out less",
				safetext.Quote(e.outputs()[k]), safetext.Count(len(own), "value"), fault.Use("Y", ""))
		}
	}
	return d, nil
}

// fit chooses a model of the given rows. If it shows that their gaps matter, it chooses again, with the noise that they add.
func (e *encoded) fit(ctx context.Context, rows []int, policy *optimize.Spec) (*dataset, *optimize.Choice, error) {
	d, err := e.training(rows)
	if err != nil {
		return nil, nil, err
	}
	choice, err := auto(ctx, d.Data, policy)
	if err != nil {
		return nil, nil, d.locate(err, 0)
	}
	again, err := d.allowingForGaps(ctx, choice.Predictor, rows, policy)
	if again == nil || err != nil {
		return d, choice, err
	}
	choice, err = auto(ctx, again.Data, policy)
	return again, choice, again.locate(err, 0)
}

// allowingForGaps returns the rows with the noise and the marks that p shows their gaps to need, or nil if they need none.
func (d *dataset) allowingForGaps(ctx context.Context, p gp.Predictor, rows []int, policy *optimize.Spec) (*dataset, error) {
	isWritten, observed := policy.Kernel != "" || policy.NoOptimize, traitsOf(p)
	var noise []float64
	// Counts that were merely chosen give way to a model that can take the noise.
	if !observed.Discrete || (observed.Counts && policy.Model.Likelihood == nil) {
		matter, err := d.gapsMatter(ctx, p)
		if matter {
			noise, err = d.gapVariances(ctx, p, anyGap)
		}
		if err != nil {
			return nil, err
		}
	}
	var telling []int
	var err error
	if !isWritten { // an expression counts on the inputs that its writer saw
		telling, err = d.telling(ctx, p)
	}
	if err != nil || (noise == nil && telling == nil) {
		return nil, err
	}
	again, err := d.withMarks(telling).training(rows)
	if err == nil {
		again.addNoise(noise)
	}
	return again, err
}
