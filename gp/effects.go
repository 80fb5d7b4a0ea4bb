package gp

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/sensitivity"
	"example.com/covary/internal/solver"
)

// Explanation says which inputs matter to a model, and how.
type Explanation struct {
	// Name is that of the output or the class, in one of the Parts.
	Name string
	// Explained says in words whose variance is shared out, such as "ln price", and
	// Response what the curves show, such as "median price".
	Explained, Response string
	// Level is the probability of the curves' bands.
	Level float64
	// Inputs are ranked by their Share, the largest first.
	Inputs []Effect
	// Parts has an entry for each of several outputs or classes, and is otherwise
	// nil. The Inputs beside it then have the average shares, and no curves.
	Parts []*Explanation
	// Warnings say when the shares may mislead.
	Warnings []Warning
}

// WeakSignal is the kind of warning that a fit varies by less than its own uncertainty.
const WeakSignal WarningKind = "weak signal"

// Effect is what one input does.
type Effect struct {
	Input  Column
	Column int // counted from 0
	// Share is the input's part of the variance, with interactions and correlations
	// divided fairly: its Shapley effect. The shares add up to 1.
	Share float64
	// Main is the share that the input explains if it alone is known. Total is what would be lost
	// if it alone were not. These are Sobol's indices; among correlated inputs Main can be the larger.
	Main, Total float64
	// Dependence is the share of the input's own variance that the other inputs determine in the data.
	Dependence float64

	// The curve is the response where the input is At, with its band. Only the first
	// 24 inputs have one. For a category, At holds codes, and Levels their names.
	At, Middle, Lower, Upper []float64
	Levels                   []string
}

// Effects explains the posterior mean of f: of y on the model's scale, and of the link
// under a [Likelihood]. The inputs vary as they do in the data, together where they depend
// on each other; one that looks uniform is taken to be so. A curve is the average of f over
// the other inputs, or its accumulated local effects if the input depends on them. It is taken
// back to the units of y; for labels it is the average probability. Its band has probability
// level, such as 0.95.
//
// It takes the mean at some 60,000 points, which leaves an error of about 0.01 in a share,
// and a [Total] for each point of a curve. Of a large mixture it uses at most 12 members.
func Effects(ctx context.Context, p Predictor, level float64) (*Explanation, error) {
	if err := checkPredictor(p); err != nil {
		return nil, err
	}
	if !(level > 0 && level < 1) {
		return nil, fmt.Errorf("%w: the level is %v; give a probability between 0 and 1", ErrModel, level)
	}
	if p.Len() == 0 {
		return nil, fmt.Errorf("%w: effects go by the inputs' values in the data, and this model has no rows", ErrData)
	}
	e := newExplainer(p.Members(), level)
	if scales := e.members[0].Posterior.inner.Outputs; scales != nil && scales.Column != e.output {
		return nil, fmt.Errorf("%w: the scale goes by column %d, so each of its codes has its own effects; label it as an OutputColumn", ErrUnsupported, scales.Column)
	}
	var parts []*Explanation
	var weights []float64
	for _, output := range e.outputs() {
		explained, variances, err := e.explain(ctx, output)
		if err != nil {
			return nil, err
		}
		parts, weights = append(parts, explained...), append(weights, variances...)
	}
	whole := parts[0]
	if len(parts) > 1 {
		whole = e.pool(parts, weights)
	}
	whole.Warnings = e.warnings
	return whole, nil
}

// explain returns the explanation of each latent function for one output, and its variance.
func (e *explainer) explain(ctx context.Context, output float64) (parts []*Explanation, variances []float64, err error) {
	e.turnTo(output)
	inputs := e.holding(output)
	design, err := sensitivity.NewDesign(ctx, e.places, inputs)
	if err != nil {
		return nil, nil, err
	}
	split, err := design.Split(func(x points.Set) ([][]float64, error) { return e.means(ctx, x) })
	if err != nil {
		return nil, nil, err
	}
	for k, s := range split {
		part := e.named(output, k)
		for _, effect := range e.blank() {
			d := effect.Column
			effect.Share, effect.Main, effect.Total, effect.Dependence = s.Fair[d], s.Main[d], s.Total[d], design.Dependence[d]
			part.Inputs = append(part.Inputs, effect)
		}
		rankEffects(part.Inputs)
		parts, variances = append(parts, part), append(variances, s.Variance)
	}
	if err := e.checkSignal(ctx, inputs, parts[0].Explained, slices.Max(variances)); err != nil {
		return nil, nil, err
	}
	return parts, variances, e.addCurves(ctx, parts, design)
}

func rankEffects(effects []Effect) {
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Compare(b.Share, a.Share) })
}

// pool averages the shares of the parts. Classes count by their variances. Outputs
// have unlike units, so they count equally.
func (e *explainer) pool(parts []*Explanation, variances []float64) *Explanation {
	whole := &Explanation{Explained: "the classes' scores, taken together", Level: e.level, Inputs: e.blank(), Parts: parts}
	if e.observed.Direction() {
		whole.Explained = "the cosine and the sine, taken together"
	}
	if e.output >= 0 {
		whole.Explained, variances = "each output, on average", slices.Repeat([]float64{1}, len(parts))
	}
	sum := max(floats.Sum(variances), math.SmallestNonzeroFloat64)
	for k, part := range parts {
		for _, effect := range part.Inputs {
			pooled := &whole.Inputs[slices.IndexFunc(whole.Inputs, func(other Effect) bool { return other.Column == effect.Column })]
			pooled.Dependence = effect.Dependence
			pooled.Share += effect.Share * (variances[k] / sum)
			pooled.Main += effect.Main * (variances[k] / sum)
			pooled.Total += effect.Total * (variances[k] / sum)
		}
	}
	rankEffects(whole.Inputs)
	return whole
}

// checkSignal warns of a function that varies by less than it is uncertain at the rows.
func (e *explainer) checkSignal(ctx context.Context, inputs []sensitivity.Input, explained string, variance float64) error {
	const mostRows = 200
	first := e.members[0].Posterior
	rows := points.UpTo(min(first.Len(), mostRows))
	for i := range rows {
		rows[i] = i * first.Len() / len(rows)
	}
	x := first.data.x.Pick(rows)
	if e.output >= 0 {
		vecmath.Fill(x.Column(e.output), inputs[e.output].Quantile(0))
	}
	f, err := first.inner.Functions[0].At(ctx, solver.Query{X: x, Detail: solver.Variances, Summand: solver.Whole})
	if err != nil {
		return err
	}
	// A level that is uncertain, as those of the classes' scores are, is no doubt about the shape.
	_, level, err := first.inner.Functions[0].Total(ctx, x, slices.Repeat([]float64{1 / float64(x.Len)}, x.Len))
	own := stat.Mean(f.Variance, nil)
	e.toCommonScale(e.members[0], f)
	if err == nil && variance*own <= max(0, own-level)*stat.Mean(f.Variance, nil) {
		e.warnings = append(e.warnings, fault.Warn(WeakSignal, "the fit of %s varies by less than its own uncertainty, so its shares may be those of noise", explained))
	}
	return err
}
