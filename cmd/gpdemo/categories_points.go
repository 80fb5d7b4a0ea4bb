package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/files/table"
	"example.com/covary/internal/fitting/levels"
)

// overLevels returns the grid or the steps ahead of the inputs that are numbers,
// for each level of each category: all of them, or those of --grid NAME=A,B.
func (f *pointFlags) overLevels(cmd *cobra.Command, m *savedModel) (*points, error) {
	rest, codes := *f, map[int][]float64{}
	rest.grid = nil
	for _, text := range f.grid {
		name, list, _ := strings.Cut(text, "=")
		j := slices.IndexFunc(m.inputs, func(c column) bool { return c.isCategory && table.SameName(c.name, name) })
		if j < 0 {
			rest.grid = append(rest.grid, text)
			continue
		}
		more, err := m.inputs[j].codesOf(list)
		if err != nil {
			return nil, err
		}
		codes[j] = append(codes[j], more...)
		if warning := m.unseenLevels(j, more); warning != "" {
			warn(cmd, warning)
		}
	}
	p, err := rest.overNumbers(m.numbersOnly())
	for j, input := range m.inputs {
		if err != nil || !input.isCategory {
			continue
		}
		if codes[j] == nil {
			codes[j] = input.allCodes()
		}
		err = p.repeatFor(j, codes[j])
	}
	return p, err
}

// overNumbers returns the grid or the steps ahead of a model without categories.
// If it has no inputs at all, there is one point, whose x is nil.
func (f *pointFlags) overNumbers(m *savedModel) (*points, error) {
	switch {
	case len(m.inputs) == 0 && (f.ahead > 0 || slices.ContainsFunc(f.grid, func(text string) bool { return strings.ContainsAny(text, ":=") })):
		return nil, usagef("the model's inputs are all categories: use --grid 1 for all their levels, --grid NAME=A,B or a file of points")
	case len(m.inputs) == 0:
		return &points{}, nil
	case f.ahead > 0:
		return f.fromSteps(m)
	}
	x, err := f.fromGrid(m)
	return &points{x: x}, err
}

// numbersOnly returns the model's inputs and data without the categories.
func (m *savedModel) numbersOnly() *savedModel {
	numbers := levels.Numbers(m.data.Labels, len(m.inputs))
	only := &savedModel{Predictor: m.Predictor}
	for _, j := range numbers {
		only.inputs = append(only.inputs, m.inputs[j])
	}
	if len(numbers) > 0 && m.Len() > 0 {
		x := mat.NewDense(m.Len(), len(numbers), nil)
		for at, j := range numbers {
			x.SetCol(at, m.seen(j))
		}
		only.data.X = x
	}
	return only
}

// codesOf returns the codes of a list of levels, and adds any new ones to c's.
func (c *column) codesOf(list string) (codes []float64, err error) {
	names := strings.Split(list, ",")
	if slices.ContainsFunc(c.levels, func(level string) bool { return table.SameName(level, list) }) { // it has a comma in it
		names = []string{list}
	}
	if strings.Count(list, ":") == 2 && !slices.Contains(c.levels, list) || slices.ContainsFunc(names, isBlank) {
		return nil, usagef("--grid: %s is a category, so name its levels, with commas between: %s", c.name, someOf(c.levels))
	}
	codes, c.levels = gp.Codes(names, c.levels...)
	return codes, nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func (c column) allCodes() []float64 {
	codes := make([]float64, len(c.levels))
	for code := range codes {
		codes[code] = float64(code)
	}
	return codes
}

// repeatFor repeats each point once for each code, which it inserts as input j.
func (p *points) repeatFor(j int, codes []float64) error {
	rows, columns := 1, 0
	if p.x != nil {
		rows, columns = p.x.Dims()
	}
	if size := rows * len(codes); size == 0 || size > axis.MaxPoints && p.file == nil {
		return fmt.Errorf("%w: with every level there would be %d points, and the limit is %d; name fewer with --grid NAME=A,B, or give a points file",
			gp.ErrTooLarge, size, axis.MaxPoints)
	}
	x := mat.NewDense(rows*len(codes), columns+1, nil)
	for i := range rows * len(codes) {
		row := x.RawRowView(i)
		if p.x != nil {
			old := p.x.RawRowView(i / len(codes))
			copy(row, old[:j])
			copy(row[j+1:], old[j:])
		}
		row[j] = codes[i%len(codes)]
	}
	n := len(codes)
	p.x, p.y, p.companions, p.offsets, p.rows = x, repeatEach(p.y, n), repeatEach(p.companions, n), repeatEach(p.offsets, n), repeatEach(p.rows, n)
	return nil
}

func repeatEach[T any](values []T, times int) (repeated []T) {
	for _, v := range values {
		for range times {
			repeated = append(repeated, v)
		}
	}
	return repeated
}
