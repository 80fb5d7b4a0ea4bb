package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// likelihoodList is the flag --likelihood, which compare takes more than once.
// Gaussian noise is a nil entry.
type likelihoodList []gp.Likelihood

func (l *likelihoodList) register(cmd *cobra.Command) {
	cmd.Flags().Var(l, "likelihood", "what y is: gaussian, student (with outliers), bernoulli or classes (labels), poisson or negbin (counts)")
	completeWith(cmd, "likelihood", "gaussian", "student", "bernoulli", "classes", "poisson", "negbin")
}

func (*likelihoodList) String() string { return "" }
func (*likelihoodList) Type() string   { return "NAME" }

func (l *likelihoodList) Set(text string) error {
	likelihood, err := gp.ParseLikelihood(text)
	*l = append(*l, likelihood)
	return err
}

// last returns the one that was given last, or nil.
func (l likelihoodList) last() gp.Likelihood {
	if len(l) == 0 {
		return nil
	}
	return l[len(l)-1]
}

// likelihoodName returns that of m, without its parameters.
func likelihoodName(m gp.Model) string {
	return m.Traits().Likelihood
}

// labelKind says whether --likelihood is one of labels.
type labelKind int

const (
	noLabels labelKind = iota
	twoLabels
	manyLabels
)

// configureTarget tells the data flags what target the likelihood needs.
func (f *modelFlags) configureTarget(data *dataFlags) error {
	likelihood := f.likelihoods.last()
	observed := gp.Model{Likelihood: likelihood}.Traits()
	if observed.PerClass {
		data.labels = manyLabels
	} else if likelihood == gp.Bernoulli() {
		data.labels = twoLabels
	}
	data.takesClasses = data.labels != noLabels || len(f.likelihoods) == 0
	counts := observed.Discrete && data.labels == noLabels
	switch {
	case data.exposure != "" && !counts:
		return usagef("--exposure-column multiplies the rate of a count: add --likelihood poisson or negbin")
	case observed.Discrete && data.roles.Companion != "":
		return usagef("--noise-sd-column does not go with counts or labels, which have their own randomness")
	}
	return nil
}

// encodeLabels finds the target of a likelihood of labels, which is the last
// column unless it is named, and gives codes to numbers that need them.
func (f *dataFlags) encodeLabels(t *table.Table) error {
	if f.labels == noLabels {
		return nil
	}
	if last := t.Columns[len(t.Columns)-1]; f.roles.Y == "" && last.Kind == table.Text {
		f.roles.Y = last.Name
	}
	target := f.findTarget(t)
	if target == nil || target.Kind != table.Number || target.Check() != nil { // choosing deals with those
		return nil
	}
	_, levels := gp.Codes(target.Words())
	isBit := func(level string) bool {
		v, err := strconv.ParseFloat(level, 64)
		return err == nil && (v == 0 || v == 1)
	}
	if f.labels == twoLabels && (len(levels) != 2 || isBit(levels[0]) && isBit(levels[1])) {
		return nil
	}
	f.roles.Y = target.Name
	return encodeNew(t, target)
}

// findTarget returns the one column that will be the target, or nil if that is not clear.
func (f *dataFlags) findTarget(t *table.Table) *table.Column {
	if f.roles.Y != "" {
		named, _ := t.Find(f.roles.Y)
		return named
	}
	chosen, err := t.Choose(f.roles)
	if err != nil {
		return nil
	}
	return chosen.Y
}

// forTarget returns m with the likelihood that a target of classes needs.
func forTarget(m gp.Model, d *dataset, seen gp.Data) (gp.Model, error) {
	if !d.target.isCategory {
		return m, nil
	}
	name, classes := safetext.Quote(d.target.name), len(d.target.levels)
	for code, level := range d.target.levels {
		if !slices.Contains(seen.Y, float64(code)) {
			return m, fmt.Errorf("no row to fit has %s for %s, so nothing would be known of it: "+
				"remove its rows, or shuffle the file so that --holdout leaves some", safetext.Quote(level), name)
		}
	}
	switch {
	case classes < 2:
		return m, fmt.Errorf("%s has the same label in every row, so there is nothing to tell apart", name)
	case classes > 2 && m.Likelihood == gp.Bernoulli():
		return m, fmt.Errorf("%s has %d different labels (%s), and bernoulli takes two: use --likelihood classes", name, classes, d.target.someLevels())
	case classes == 2 && (m.Likelihood == nil || m.Likelihood == gp.Bernoulli()):
		m.Likelihood = gp.Bernoulli()
	default:
		m.Likelihood = gp.Classes(classes)
	}
	return m, nil
}

func (c column) someLevels() string {
	var names []string
	for _, level := range c.levels {
		names = append(names, safetext.Shorten(level, 30))
	}
	return someOf(names)
}

// unknownLabels names the labels in a file's target that the model does not have, or returns "".
func (m *savedModel) unknownLabels(target *table.Column) string {
	if target == nil || len(target.Levels) <= len(m.target.levels) {
		return ""
	}
	unknown := column{levels: target.Levels[len(m.target.levels):]}
	return fmt.Sprintf("the model has never seen the %s %s", m.target.name, unknown.someLevels())
}

// describeObservation adds the lines on how m sees the target.
func (d *dataset) describeObservation(r *report, m gp.Model) {
	if m.Transform != gp.NoTransform {
		r.field("Scale", "%s", m.Transform)
	}
	name := likelihoodName(m)
	switch {
	case m.Likelihood == gp.Bernoulli():
		r.field("Likelihood", "%s: predictions are the probability that %s is %s", name, d.target.name, safetext.Shorten(d.target.level(1), 30))
	case d.target.isCategory:
		r.field("Likelihood", "%s: %s", name, d.target.someLevels())
	case m.Likelihood != nil:
		r.field("Likelihood", "%s", name)
	}
}

// noiseVariance returns that of m in the first row, or 0 if m has no noise.
func (d *dataset) noiseVariance(m gp.Model) float64 {
	if m.Noise == nil {
		return 0
	}
	return m.Noise.At(d.x.RawRowView(0))
}
