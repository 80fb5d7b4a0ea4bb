package tabular

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// Questions add columns to a table of predictions. The zero value, like a nil pointer, adds none.
type Questions struct {
	// Level is the probability between lower and upper. The default is 0.95.
	Level float64
	// Quantiles of a new observation each get a column, such as q0.1.
	Quantiles []float64
	// Above adds p_above, the chance that a new observation exceeds it.
	Above *float64
	// Slope names an input, and adds the slope of the mean by it, with its sd. A date counts in days.
	Slope string
	// Samples is how many joint draws of the function to add, and Seed chooses them.
	Samples int
	Seed    uint64
}

// mostSamples is the number of columns that a file may have.
const mostSamples = 10_000

// Check reports numbers out of range.
func (q *Questions) Check() error {
	isProbability := func(p float64) bool { return p > 0 && p < 1 }
	switch {
	case q.Level != 0 && !isProbability(q.Level):
		return fault.Wrong("Level", "it is a probability between 0 and 1, such as 0.95")
	case slices.ContainsFunc(q.Quantiles, func(p float64) bool { return !isProbability(p) }):
		return fault.Wrong("Quantiles", "each is a probability between 0 and 1")
	case q.Samples < 0 || q.Samples > mostSamples:
		return fault.Wrong("Samples", "it takes a count up to %d", mostSamples)
	}
	return nil
}

func (q *Questions) level() float64 { return cmp.Or(q.Level, 0.95) }

// tails returns the columns of the quantiles, and of the chance of exceeding a limit.
func tails(m *gp.Marginals, q *Questions) (all []*frame.Column) {
	for _, p := range q.Quantiles {
		all = append(all, numbers("q"+strconv.FormatFloat(p, 'f', -1, 64), len(m.Mean), func(i int) float64 { return m.Quantile(i, p) }))
	}
	if q.Above != nil {
		all = append(all, numbers("p_above", len(m.Mean), func(i int) float64 { return m.Above(i, *q.Above) }))
	}
	return all
}

func (m *Model) checkTails(q *Questions) error {
	if traitsOf(m.Predictor).PerClass && (len(q.Quantiles) > 0 || q.Above != nil) {
		return fault.Errorf(gp.ErrSetting, "%v and %v need a target that is an amount, and classes have no order: read the column p_ of each",
			fault.Use("Quantiles", ""), fault.Use("Above", ""))
	}
	return nil
}

// classNames returns those of a model with a function for each class, and otherwise nil.
func (m *Model) classNames() (names []string) {
	traits := traitsOf(m.Predictor)
	for code := 0; traits.PerClass && code < traits.Classes; code++ {
		names = append(names, levelName(m.Classes, float64(code)))
	}
	return names
}

func (p *Predictions) samples(ctx context.Context, q *Questions) (all []*frame.Column, err error) {
	if q.Samples == 0 {
		return nil, nil
	}
	x, _, groups := p.at.withCompletions()
	draws, err := p.Model.Predictor.Sample(ctx, x, q.Samples, q.Seed)
	if err != nil {
		return nil, err
	}
	for k := range q.Samples {
		name, draw := fmt.Sprintf("sample_%d", k+1), make([]float64, len(groups))
		for i, group := range groups { // a row with a gap takes its plausible values in turn, in steps that spread a few draws over them
			draw[i] = draws.At(group[(7*k+5*i)%len(group)], k)
		}
		for i, exposure := range p.at.Exposure {
			draw[i] *= exposure
		}
		if classes := p.Model.classNames(); classes != nil {
			all = append(all, words(name, classes, draw))
		} else {
			all = append(all, frame.Numbers(name, draw))
		}
	}
	return all, nil
}
