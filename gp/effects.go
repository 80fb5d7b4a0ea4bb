package gp

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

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
	// Inputs are ranked by their total share, the largest first.
	Inputs []Effect
	// Parts has an entry for each of several outputs or classes, and is otherwise
	// nil. The Inputs beside it then have the average shares, and no curves.
	Parts []*Explanation
	// Warnings say when the shares may mislead.
	Warnings []string
}

// Effect is what one input does.
type Effect struct {
	Input  Column
	Column int // counted from 0
	// Main is the share of the variance that the input explains alone. Total adds
	// what it explains together with other inputs. These are Sobol's indices.
	Main, Total float64
	// Dependence is the share of the input's own variance that the other inputs
	// determine in the data. The shares assume that it is 0.
	Dependence float64

	// The curve is the response where the input is At, with its band. Only the first
	// 24 inputs have one. For a category, At holds codes, and Levels their names.
	At, Middle, Lower, Upper []float64
	Levels                   []string
}

// Effects explains the posterior mean of f: of ln y on a log scale, and of the link
// under a [Likelihood]. It lets each input vary over its values in the data,
// independently of the others; one that looks uniform is taken to be so. A curve is
// the average of f over the other inputs, taken back to the units of y; for labels it is the
// average probability. Its band is that of the average of f, with probability level, such as 0.95.
//
// It takes the mean at about 4096·(inputs + 2) points, which leaves an error of about
// 0.01 in a share, and a [Total] for each point of a curve. Of a large mixture it uses 12 members.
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
	whole.Warnings = append(e.warnings, dependenceWarning(whole.Inputs)...)
	return whole, nil
}

// explain returns the explanation of each latent function for one output, and its variance.
func (e *explainer) explain(ctx context.Context, output float64) (parts []*Explanation, variances []float64, err error) {
	inputs := e.holding(output)
	rows := min(4096, max(512, 60_000/(len(inputs)+2)))
	split, err := sensitivity.Split(func(x points.Set) ([][]float64, error) { return e.means(ctx, x) }, inputs, rows)
	if err != nil {
		return nil, nil, err
	}
	for k, v := range split {
		part := e.named(output, k)
		for _, effect := range e.blank() {
			if v.Whole > 0 {
				effect.Main, effect.Total = v.Main[effect.Column]/v.Whole, v.Total[effect.Column]/v.Whole
			}
			part.Inputs = append(part.Inputs, effect)
		}
		rankEffects(part.Inputs)
		parts, variances = append(parts, part), append(variances, v.Whole)
	}
	if err := e.checkSignal(ctx, inputs, parts[0].Explained, slices.Max(variances)); err != nil {
		return nil, nil, err
	}
	return parts, variances, e.addCurves(ctx, parts, inputs)
}

func rankEffects(effects []Effect) {
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Compare(b.Total, a.Total) })
}

// pool averages the shares of the parts. Classes count by their variances. Outputs
// have unlike units, so they count equally.
func (e *explainer) pool(parts []*Explanation, variances []float64) *Explanation {
	whole := &Explanation{Explained: "the classes' scores, taken together", Level: e.level, Inputs: e.blank(), Parts: parts}
	if e.output >= 0 {
		whole.Explained, variances = "each output, on average", slices.Repeat([]float64{1}, len(parts))
	}
	sum := max(floats.Sum(variances), math.SmallestNonzeroFloat64)
	for k, part := range parts {
		for _, effect := range part.Inputs {
			pooled := &whole.Inputs[slices.IndexFunc(whole.Inputs, func(other Effect) bool { return other.Column == effect.Column })]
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
	rows := indicesUpTo(min(first.Len(), mostRows))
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
	if err == nil && variance <= max(0, stat.Mean(f.Variance, nil)-level) {
		e.warnings = append(e.warnings, fmt.Sprintf("the fit of %s varies by less than its own uncertainty, so its shares may be those of noise", explained))
	}
	return err
}

// dependenceWarning names the inputs that the others largely determine, unless none of them matters.
func dependenceWarning(effects []Effect) []string {
	const largely, matters, mostNames = 0.5, 0.01, 8
	var names []string
	var share float64
	for _, effect := range effects {
		if effect.Dependence > largely {
			names = append(names, fmt.Sprintf("%s (%.0f%%)", effect.Input.Name, 100*effect.Dependence))
			share += effect.Total
		}
	}
	if share < matters {
		return nil
	}
	if len(names) > mostNames {
		names = append(names[:mostNames], fmt.Sprintf("and %d more", len(names)-mostNames))
	}
	return []string{"the inputs are so correlated that the shares may mislead: the others determine much of " + strings.Join(names, ", ") +
		". Credit is split among such inputs arbitrarily, and their curves average over combinations that never occur; " +
		"read them as a group, or fit again with fewer of them"}
}
