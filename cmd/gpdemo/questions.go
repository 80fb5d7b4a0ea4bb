package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// questionFlags ask predict for more than its usual columns, or for their total.
type questionFlags struct {
	quantiles quantileList
	above     optionalNumber
	slope     string
	total     bool
}

func (f *questionFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.quantiles.register(cmd)
	flags.Var(&f.above, "above", "add p_above, the chance that a new observation exceeds this value")
	flags.StringVar(&f.slope, "slope", "", "add the slope of the mean by the input `NAME`, and its sd; a date counts in days")
	flags.BoolVar(&f.total, "total", false, "write one row instead: the sum of new observations at the points, with its interval")
}

// answerColumn is a column that a flag adds, with its value at each point.
type answerColumn struct {
	name string
	at   func(point int) float64
}

// columns returns those that the flags add to the predictions at some points.
func (f *questionFlags) columns(ctx context.Context, m *savedModel, at gp.Data, predicted *gp.Marginals) ([]answerColumn, error) {
	columns, classes := f.tailColumns(predicted), m.classNames()
	if len(columns) > 0 && classes != nil {
		return nil, usagef("--quantiles and --above need a target that is an amount, and classes have no order: read the column p_ of each")
	}
	if f.slope == "" {
		return columns, nil
	}
	input, err := m.slopeInput(f.slope)
	if err != nil {
		return nil, err
	}
	for class := range max(len(classes), 1) {
		slopes, err := gp.Slope(ctx, m.Predictor, at.X, input, &gp.QuestionSettings{Exposure: at.Exposure, Class: class})
		if err != nil {
			return nil, fmt.Errorf("--slope %s: %w", m.inputs[input].name, err)
		}
		suffix := ""
		if classes != nil {
			suffix = "_" + classes[class]
		}
		columns = append(columns,
			answerColumn{"slope" + suffix, func(i int) float64 { return slopes.Mean[i] }},
			answerColumn{"slope_sd" + suffix, func(i int) float64 { return math.Sqrt(slopes.Var[i]) }})
	}
	return columns, nil
}

// tailColumns returns those of --quantiles and --above.
func (f *questionFlags) tailColumns(m *gp.Marginals) []answerColumn {
	var columns []answerColumn
	for k, name := range f.quantiles.names() {
		columns = append(columns, answerColumn{name, func(i int) float64 { return m.Quantile(i, f.quantiles[k]) }})
	}
	if f.above.given {
		columns = append(columns, answerColumn{"p_above", func(i int) float64 { return m.Above(i, f.above.value) }})
	}
	return columns
}

// slopeInput returns the index of the input that --slope names.
func (m *savedModel) slopeInput(name string) (int, error) {
	j := slices.IndexFunc(m.inputs, func(c column) bool { return c.name == name })
	if j < 0 {
		j = slices.IndexFunc(m.inputs, func(c column) bool { return table.SameName(c.name, name) })
	}
	switch {
	case j < 0:
		return 0, usagef("--slope %s: name one of the model's inputs: %s", safetext.Quote(name), m.inputNames())
	case m.inputs[j].isCategory:
		return 0, usagef("--slope %s: a category has no slope; 'gpdemo effects' compares its levels", m.inputs[j].name)
	}
	return j, nil
}

// classNames returns those of a model with a function for each class, and otherwise nil.
func (m *savedModel) classNames() (names []string) {
	traits := m.Members()[0].Posterior.Model().Traits()
	for code := 0; traits.PerClass && code < traits.Classes; code++ {
		names = append(names, m.target.level(float64(code)))
	}
	return names
}

// optionalNumber is a flag that takes any finite number, and has no default.
type optionalNumber struct {
	value float64
	given bool
}

func (n *optionalNumber) Type() string { return "VALUE" }

func (n *optionalNumber) String() string {
	if !n.given {
		return ""
	}
	return short(n.value)
}

func (n *optionalNumber) Set(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return errors.New("write a finite number, in the units of the target")
	}
	*n = optionalNumber{value, true}
	return nil
}
