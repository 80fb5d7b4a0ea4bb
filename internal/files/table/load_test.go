package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/covary/internal/fault"
)

// loaded is a file, with some of its columns checked and copied out. The last of them is the target.
type loaded struct {
	*Table
	used            []string
	x, y            []float64 // of the rows without a gap, row by row
	lines           []int
	notes, warnings string
}

// load reads the named columns, or else all that hold values.
func load(t *testing.T, text string, o Options, names ...string) (l loaded, err error) {
	if l.Table, err = Read(t.Context(), strings.NewReader(text), "f.csv", o); err != nil {
		return l, err
	}
	var used []*Column
	notes, warnings := l.Notes, l.Warnings()
	for j, c := range l.Columns {
		isLast := j == len(l.Columns)-1
		if slices.Contains(names, c.Name) || (names == nil && c.Aside() == "" && c.Kind.isValue()) {
			used, l.used = append(used, c), append(l.used, c.Name)
			notes, err = append(notes, c.Notes...), cmp.Or(err, c.Check())
		}
		warnings = append(warnings, c.Warnings(!isLast)...)
	}
	l.notes, l.warnings = joined(notes), joined(warnings)
	for row := 0; row < l.Rows && len(used) > 0; row++ {
		var values []float64
		for _, c := range used {
			values = append(values, c.Value(row))
		}
		if last := len(used) - 1; !slices.ContainsFunc(values, math.IsNaN) {
			l.x, l.y, l.lines = append(l.x, values[:last]...), append(l.y, values[last]), append(l.lines, l.Line(row))
		}
	}
	return l, err
}

func mustLoad(t *testing.T, text string, o Options, names ...string) loaded {
	t.Helper()
	l, err := load(t, text, o, names...)
	require.NoError(t, err)
	return l
}

func joined(warnings []fault.Warning) (text string) {
	for _, w := range warnings {
		text += w.Message + "\n"
	}
	return text
}
