package gp

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation"
	"example.com/covary/internal/observation/scale"
	"example.com/covary/internal/sensitivity"
	"example.com/covary/internal/solver"
)

// explainer holds what the effects of a predictor's outputs and classes share.
type explainer struct {
	members  []Member
	code     float64           // of the output that is being explained
	observed observation.Model // has the scale on which that is explained
	level    float64
	labels   Labels     // with an entry for each input
	places   points.Set // the rows, with each place once where several outputs share it
	inputs   []sensitivity.Input
	piles    bool // that output is cut off at a bound, so its curves show its mean
	output   int  // the column that says which output a row holds, or −1
	warnings []Warning
}

func newExplainer(members []Member, level float64) *explainer {
	first := members[0].Posterior
	x := first.data.x.Set
	e := &explainer{level: level, labels: first.data.labels.clone()}
	e.chooseMembers(members)
	for d := len(e.labels.Inputs); d < x.Dim; d++ {
		e.labels.Inputs = append(e.labels.Inputs, Column{Name: "x" + strconv.Itoa(d+1)})
	}
	e.output = slices.IndexFunc(e.labels.Inputs, func(c Column) bool { return c.Kind == OutputColumn })
	e.places = withoutStacking(x, e.output)
	var codes []int
	for _, member := range members {
		codes = append(codes, tree.New(member.Posterior.model.Kernel, x.Dim).CodeColumns()...)
	}
	for d, column := range e.labels.Inputs {
		e.inputs = append(e.inputs, sensitivity.NewInput(e.places.Column(d), column.Kind == CategoryColumn || slices.Contains(codes, d)))
	}
	e.keepToDomain()
	return e
}

// withoutStacking drops each row that differs from the one before it only in its output. Such
// copies would make every input seem to follow from the others.
func withoutStacking(x points.Set, output int) points.Set {
	if output < 0 {
		return x
	}
	return x.Pick(slices.DeleteFunc(points.UpTo(x.Len), func(i int) bool {
		return i > 0 && !slices.ContainsFunc(points.UpTo(x.Dim), func(d int) bool { return (x.At(i, d) == x.At(i-1, d)) == (d == output) })
	}))
}

// keepToDomain takes the margins off the inputs if they reach where a kernel is
// not defined, as past a pole.
func (e *explainer) keepToDomain() {
	corners := points.New(2, len(e.inputs))
	for d, input := range e.inputs {
		copy(corners.Column(d), []float64{input.Quantile(0), input.Quantile(1)})
	}
	if _, err := sharedInputs(e.members, corners); err != nil {
		for d := range e.inputs {
			e.inputs[d].Margin = 0
		}
	}
}

// chooseMembers keeps a few members, by weight.
func (e *explainer) chooseMembers(members []Member) {
	// The time goes with the members times the rows times the inputs; this is about two seconds' worth.
	const mostMembers, mostWork = 12, 100_000
	x := members[0].Posterior.data.x
	count := min(max(mostWork/(x.Len*x.Dim), 3), mostMembers)
	if len(members) > count {
		members = slices.Clone(members)
		for at, share := range apportion(members, count) {
			members[at].Weight = float64(share)
		}
		members = normalised(members, float64(count))
	}
	e.members = members
}

// turnTo takes up one output. If the members' scales for it differ, it is explained on the plain one.
func (e *explainer) turnTo(output float64) {
	e.code, e.observed = output, e.members[0].Posterior.inner.ForOutput(output)
	e.piles = e.observed.Piles()
	if slices.ContainsFunc(e.members, func(m Member) bool { return m.Posterior.inner.ForOutput(output).Scale != e.observed.Scale }) {
		e.observed.Scale, e.piles = scale.Plain, false
	}
}

// toCommonScale takes a member's f to the scale that is explained. A variance goes by the change over one sd.
func (e *explainer) toCommonScale(member Member, f latent.Gaussian) {
	own := member.Posterior.inner.ForOutput(e.code).Scale
	for i := 0; own != e.observed.Scale && i < len(f.Mean); i++ {
		if f.Variance != nil {
			sd := math.Sqrt(f.Variance[i])
			sd = (own.Invert(f.Mean[i]+sd) - own.Invert(f.Mean[i]-sd)) / 2
			f.Variance[i] = sd * sd
		}
		f.Mean[i] = own.Invert(f.Mean[i])
	}
}

// outputs returns the code of each output. A model of one has the code 0.
func (e *explainer) outputs() []float64 {
	if e.output < 0 {
		return []float64{0}
	}
	return slices.Compact(slices.Sorted(slices.Values(e.members[0].Posterior.data.x.Column(e.output))))
}

// holding returns the inputs, with the column of outputs held at one of them.
func (e *explainer) holding(output float64) []sensitivity.Input {
	inputs := slices.Clone(e.inputs)
	if e.output >= 0 {
		inputs[e.output] = sensitivity.NewInput([]float64{output}, true)
	}
	return inputs
}

// blank returns an effect for each input, with no shares yet.
func (e *explainer) blank() (effects []Effect) {
	for d, column := range e.labels.Inputs {
		if d != e.output {
			effects = append(effects, Effect{Input: column, Column: d})
		}
	}
	return effects
}

// levelName returns the name of a code in column d.
func (e *explainer) levelName(d int, code float64) string {
	if d < len(e.labels.Levels) {
		return nameOfCode(e.labels.Levels[d], code)
	}
	return nameOfCode(nil, code)
}

func nameOfCode(names []string, code float64) string {
	if code >= 0 && code < float64(len(names)) && code == math.Trunc(code) {
		return names[int(code)]
	}
	return strconv.FormatFloat(code, 'f', -1, 64)
}

// named returns an explanation of latent function k for one output, with only its words.
func (e *explainer) named(output float64, k int) *Explanation {
	part, model := &Explanation{Level: e.level}, e.observed
	target := cmp.Or(e.labels.Output.Name, "y")
	if e.output >= 0 {
		target = e.levelName(e.output, output)
		part.Name = target
	}
	switch {
	case model.Direction():
		part.Name = []string{"cosine", "sine"}[k]
		part.Response = part.Name + " of " + target
		part.Explained = "the " + part.Response
	case len(e.members[0].Posterior.inner.Functions) > 1:
		part.Name = nameOfCode(e.labels.Classes, float64(k))
		part.Explained, part.Response = "the score of "+part.Name+", less the classes' average", "chance of "+part.Name
	case e.piles:
		part.Explained, part.Response = model.LatentName(target), "expected "+target
	case scale.Linear(model.LinkScale()):
		part.Explained, part.Response = target, target
	case !model.Discrete():
		part.Explained, part.Response = model.LatentName(target), "median "+target
	case model.LinkScale() == scale.Log:
		part.Explained, part.Response = "the log rate of "+target, "rate of "+target
	default:
		part.Response = "chance that " + target + " is " + nameOfCode(e.labels.Classes, 1)
		part.Explained = "the probit of the " + part.Response
	}
	return part
}

// means returns the posterior mean of each latent function at x. Only the
// differences between classes matter, so their average is taken off.
func (e *explainer) means(ctx context.Context, x points.Set) ([][]float64, error) {
	means, average := make([][]float64, len(e.members[0].Posterior.inner.Functions)), make([]float64, x.Len)
	for k := range means {
		means[k] = make([]float64, x.Len)
		for _, member := range e.members {
			f, err := member.Posterior.inner.Functions[k].At(ctx, solver.Query{X: x, Detail: solver.Means, Summand: solver.Whole})
			if err != nil {
				return nil, err
			}
			e.toCommonScale(member, f)
			vecmath.Axpy(means[k], f.Mean, member.Weight)
		}
		vecmath.Axpy(average, means[k], 1/float64(len(means)))
	}
	for k := 0; k < len(means) && len(means) > 1 && e.observed.Discrete(); k++ {
		floats.Sub(means[k], average)
	}
	return means, nil
}
