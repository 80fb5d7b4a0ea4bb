// Package figures draws the ten figures of a lecture that leads from basis
// functions to kernels. Every curve is computed by packages equivalence and gp.
//
// A figure is a method of Lecture that returns a chart.Sheet.
package figures

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/covary/internal/pictures/chart"
)

// Figure is one of the lecture's figures.
type Figure struct {
	Number int
	Name   string
	build  func(*Lecture, context.Context) chart.Sheet
}

// all returns the figures in the lecture's order.
func all() []Figure {
	return []Figure{
		{1, "bases", (*Lecture).bases},
		{2, "sequential", (*Lecture).sequential},
		{3, "predictive", (*Lecture).predictive},
		{4, "plug-in", (*Lecture).plugIn},
		{5, "equivalent-kernel", (*Lecture).equivalentKernel},
		{6, "sum-to-one", (*Lecture).sumToOne},
		{7, "evidence", (*Lecture).evidence},
		{8, "occam", (*Lecture).occam},
		{9, "two-spaces", (*Lecture).twoSpaces},
		{10, "limits", (*Lecture).limits},
	}
}

// Select returns the figures called, for instance, F7, 7 or evidence; or all of
// them if none is named.
func Select(names []string) ([]Figure, error) {
	chosen, known := make([]bool, len(all())), []string{}
	for _, f := range all() {
		known = append(known, fmt.Sprintf("F%d (%s)", f.Number, f.Name))
	}
	for _, name := range names {
		plain := strings.ToLower(strings.TrimSpace(name))
		number, _ := strconv.Atoi(strings.TrimPrefix(plain, "f"))
		i := slices.IndexFunc(all(), func(f Figure) bool { return f.Number == number || f.Name == plain })
		if i < 0 {
			return nil, fmt.Errorf("there is no figure %q; choose from %s", name, strings.Join(known, ", "))
		}
		chosen[i] = true
	}
	return slices.DeleteFunc(all(), func(f Figure) bool { return len(names) > 0 && !chosen[f.Number-1] }), nil
}

// FileName returns a name such as f07-evidence.png, which sorts in the lecture's order.
func (f Figure) FileName(format string) string {
	return fmt.Sprintf("f%02d-%s.%s", f.Number, f.Name, format)
}

// Draw writes f as png, svg or pdf.
func (l *Lecture) Draw(ctx context.Context, w io.Writer, f Figure, format string) error {
	return render(w, format, func() chart.Sheet { return f.build(l, ctx) })
}

// failure carries an error from need to render. A figure is a long run of
// computations, none of which can go on after another has failed.
type failure struct{ error }

func need[T any](value T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return value
}

func render(w io.Writer, format string, build func() chart.Sheet) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case failure:
			err = value.error
		default:
			panic(value)
		}
	}()
	return build().Write(w, format)
}
