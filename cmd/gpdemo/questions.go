package main

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
)

// questionFlags ask predict for more than its usual columns.
type questionFlags struct {
	quantiles quantileList
	above     optionalNumber
}

func (f *questionFlags) register(cmd *cobra.Command) {
	f.quantiles.register(cmd)
	cmd.Flags().Var(&f.above, "above", "add p_above, the chance that a new observation exceeds this value")
}

// answerColumn is a column that a flag adds, with its value at each point.
type answerColumn struct {
	name string
	at   func(point int) float64
}

// columns returns those that the flags add to the marginals m.
func (f *questionFlags) columns(m *gp.Marginals) []answerColumn {
	var columns []answerColumn
	for k, name := range f.quantiles.names() {
		columns = append(columns, answerColumn{name, func(i int) float64 { return m.Quantile(i, f.quantiles[k]) }})
	}
	if f.above.given {
		columns = append(columns, answerColumn{"p_above", func(i int) float64 { return m.Above(i, f.above.value) }})
	}
	return columns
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
