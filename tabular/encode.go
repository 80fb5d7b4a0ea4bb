package tabular

import (
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/globe"
)

// encoded is every row of a frame as numbers, column by column, with NaN where a cell is empty.
type encoded struct {
	*roles
	schema
	x, y       [][]float64
	sides      [][]int   // of each target's censored values; nil if it has none
	companions []float64 // nil without that column
}

// encode reads the columns under the labels, to which it adds any new levels.
func (r *roles) encode() (*encoded, error) {
	e := &encoded{roles: r, schema: schema{r.labels}}
	e.Levels = make([][]string, len(e.Inputs))
	copy(e.Levels, r.labels.Levels)
	var numeric []*frame.Column
	for j, c := range r.X {
		if isCategory(e.Inputs[j]) {
			e.x = append(e.x, e.codes(j, c))
			continue
		}
		values, err := e.numbers(c, e.Inputs[j])
		if err != nil && r.mayBeCodes(c) {
			return nil, fault.Errorf(gp.ErrData, "%w; if the column holds codes, add %v", err, fault.Use("Categorical", c.Name()))
		}
		if err != nil {
			return nil, err
		}
		e.x = append(e.x, values)
		if e.Inputs[j].Marker == 0 {
			numeric = append(numeric, c)
		}
	}
	others := []*frame.Column{r.companion}
	for _, c := range r.Y {
		if err := e.addTarget(c); err != nil {
			return nil, err
		}
		if e.Classes == nil && e.Output.Marker == 0 {
			others = append(others, c)
		}
	}
	r.Warnings = append(r.Warnings, columns.Doubts(r.frame, numeric, others...)...)
	return e, e.addCompanion()
}

// codes returns those of input j, in which missing is a level.
func (e *encoded) codes(j int, c *frame.Column) (codes []float64) {
	words := c.Words()
	for row, word := range words {
		if word == "" {
			words[row] = missingLevel
		}
	}
	codes, e.Levels[j] = gp.Codes(words, e.Levels[j]...)
	return codes
}

// numbers returns the values of a column that the model takes as the label says.
func (e *encoded) numbers(c *frame.Column, label gp.Column) ([]float64, error) {
	want := frame.Number
	if label.Kind == gp.DateColumn {
		want = frame.Time
	}
	if c.Kind() == frame.Empty {
		return c.Values(), nil
	}
	if err := c.Check(); err != nil {
		return nil, err
	}
	if c.Kind() != want {
		return nil, fault.Errorf(gp.ErrData, "%s: column %s holds %ss, but the model was fitted to %ss: write it as in the data (dates as 2024-01-31)",
			e.frame.Source(), safetext.Quote(c.Name()), c.Kind(), want)
	}
	values, marked := c.Values(), 0
	for row, v := range values {
		if label.Marker != 0 && v == label.Marker {
			values[row] = math.NaN()
			marked++
		}
	}
	if marked > 0 {
		e.roles.Notes = append(e.roles.Notes, fault.Warn(fault.Reading, "column %s: took %v for a missing value, as it stands far from all others (%d in all)",
			safetext.Quote(c.Name()), label.Marker, marked))
	}
	return values, nil
}

// addTarget reads one target. It is all NaN if c is nil.
func (e *encoded) addTarget(c *frame.Column) (err error) {
	values, sides := slices.Repeat([]float64{math.NaN()}, e.frame.Len()), []int(nil)
	switch {
	case c == nil:
	case e.Classes != nil:
		values, e.Classes = gp.Codes(c.Words(), e.Classes...)
	default:
		c, sides = c.Censored()
		values, err = e.numbers(c, e.Output)
	}
	e.y, e.sides = append(e.y, values), append(e.sides, sides)
	return err
}

func (e *encoded) addCompanion() (err error) {
	if e.roles.companion == nil {
		return nil
	}
	e.companions, err = e.numbers(e.roles.companion, gp.Column{})
	if row := slices.IndexFunc(e.companions, func(v float64) bool { return v < 0 }); row >= 0 {
		return fault.Errorf(gp.ErrData, "%s: %s, column %s: a standard deviation or an exposure cannot be %v: correct it, or empty the cell",
			e.frame.Source(), e.frame.Place(row), safetext.Quote(e.roles.companion.Name()), e.companions[row])
	}
	return err
}

// checkPlace refuses rows that are not on the globe, if these two inputs are degrees.
func (e *encoded) checkPlace(place []int) error {
	if len(place) != 2 || slices.Min(place) < 0 || slices.Max(place) >= len(e.x) {
		return nil
	}
	degrees := [2][]float64{slices.Clone(e.x[place[0]]), slices.Clone(e.x[place[1]])}
	for _, column := range degrees {
		for row, v := range column {
			if math.IsNaN(v) {
				column[row] = 0
			}
		}
	}
	if err := globe.Check(degrees[0], degrees[1]); err != nil {
		return fault.Errorf(gp.ErrData, "%s: %w", e.frame.Source(), fault.Rename(err, func(about *gp.RowError) string { return e.frame.Place(about.Rows[0]) }))
	}
	return nil
}

// usable returns the rows from which a model can learn: they have a target, its error
// bar or exposure, and some input. It warns of the others.
func (e *encoded) usable() ([]int, error) {
	var rows, skipped []int
	for row := range e.frame.Len() {
		has := func(values []float64) bool { return !math.IsNaN(values[row]) }
		if slices.ContainsFunc(e.y, has) && slices.ContainsFunc(e.x, has) && (e.companions == nil || has(e.companions)) {
			rows = append(rows, row)
		} else {
			skipped = append(skipped, row)
		}
	}
	needs := "a value of " + safetext.Some(e.targets()) + " and an input"
	if name, _ := e.schema.companion(); name != "" {
		needs = "a value of " + e.Output.Name + ", one of " + name + " and an input"
	}
	if len(rows) == 0 {
		return nil, fault.Errorf(gp.ErrData, "%s: no row has %s: add some", e.frame.Source(), needs)
	}
	if len(skipped) > 0 {
		e.Warnings = append(e.Warnings, fault.Warn(fault.Reading, "%s: skipped %d of %d rows, as a row needs %s (%s)",
			e.frame.Source(), len(skipped), e.frame.Len(), needs, columns.Places(e.frame, skipped)))
	}
	return rows, nil
}
