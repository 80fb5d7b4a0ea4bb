package tabular

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/levels"
)

// schema is a model's labels, with what this package asks of them. The inputs come in
// this order: those of the frame, the marks of their gaps or those that follow from the date, and which output a row holds.
type schema struct{ gp.Labels }

// missingLevel is the level of a row whose word is missing.
const missingLevel = "(missing)"

// schemaOf names whatever a program has left without a name in the labels of d.
func schemaOf(d gp.Data) schema {
	s := schema{d.Labels}
	if s.Output.Name == "" {
		s.Output.Name = "y"
	}
	if len(s.Inputs) == 0 {
		s.Inputs = unlabelled(d)
	}
	s.Levels = make([][]string, len(s.Inputs))
	copy(s.Levels, d.Labels.Levels)
	for j, c := range levels.Columns(d) {
		for code := len(s.Levels[j]); code < c.Levels; code++ {
			s.Levels[j] = append(s.Levels[j], strconv.Itoa(code))
		}
	}
	return s
}

func unlabelled(d gp.Data) []gp.Column {
	width := 1
	if len(d.Y) > 0 {
		_, width = d.X.Dims()
	}
	if width == 1 {
		return []gp.Column{{Name: "x"}}
	}
	inputs := make([]gp.Column, width)
	for j := range inputs {
		inputs[j].Name = "x" + strconv.Itoa(j+1)
	}
	return inputs
}

// given returns the inputs that a frame supplies.
func (s schema) given() []gp.Column {
	end := slices.IndexFunc(s.Inputs, func(c gp.Column) bool { return c.GapsOf != "" || c.Calendar != "" })
	if end < 0 {
		end = len(s.Inputs) - min(1, len(s.outputs()))
	}
	return s.Inputs[:end]
}

func (s schema) names() []string {
	var names []string
	for _, c := range s.given() {
		names = append(names, c.Name)
	}
	return names
}

// outputs returns the names of several outputs, or nil if there is one.
func (s schema) outputs() []string {
	if last := len(s.Inputs) - 1; last > 0 && s.Inputs[last].Kind == gp.OutputColumn {
		return s.Levels[last]
	}
	return nil
}

// targets returns the names of the columns that hold y.
func (s schema) targets() []string {
	if outputs := s.outputs(); outputs != nil {
		return outputs
	}
	return []string{s.Output.Name}
}

// companion returns the name of the column of error bars or exposure, or "", and which of them it holds.
func (s schema) companion() (name, noun string) {
	if s.Exposure != "" {
		return s.Exposure, "exposure"
	}
	return s.NoiseSD, "error bars"
}

// hasHeader reports whether the inputs' names came from a header.
func (s schema) hasHeader() bool {
	return slices.ContainsFunc(s.names(), func(name string) bool { return strings.TrimRight(name, "0123456789") != "column" })
}

// markOf returns the input that marks the gaps of input j, or −1.
func (s schema) markOf(j int) int {
	return slices.IndexFunc(s.Inputs, func(c gp.Column) bool { return c.GapsOf != "" && c.GapsOf == s.Inputs[j].Name })
}

func isCategory(c gp.Column) bool { return c.Kind == gp.CategoryColumn || c.Kind == gp.OutputColumn }

// levelName returns the name of a code. A program may have saved a model without the names.
func levelName(names []string, code float64) string {
	if code >= 0 && code < float64(len(names)) {
		return names[int(code)]
	}
	return fmt.Sprint(code)
}
