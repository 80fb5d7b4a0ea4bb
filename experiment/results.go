package experiment

import (
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// failures are the cells of a result that say that there is none, as people write them and as programs print them.
var failures = strings.Fields(`failed fail failure error err crash crashed timeout aborted killed oom diverged
	nan -nan inf +inf -inf infinity -infinity`)

func saysFailed(cell string) bool {
	return slices.Contains(failures, strings.ToLower(strings.TrimSpace(cell)))
}

// readResults makes a run of each row, as yet without its inputs.
func (s *study) readResults() error {
	for row := range s.table.Len() {
		s.runs = append(s.runs, &run{row: row, state: Finished, allowed: true})
	}
	for _, o := range s.outcomes {
		values, err := s.results(o.column)
		if err != nil {
			return fault.Errorf(gp.ErrData, "%w; a result is a number, or empty while the run is under way, or the word failed", err)
		}
		s.dropCodes(o.column, values)
		for row, r := range s.runs {
			r.results = append(r.results, values[row])
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(values, math.IsNaN))))
		o.binary = slices.Equal(distinct, []float64{0, 1})
	}
	for _, r := range s.runs {
		if r.state == Finished && slices.ContainsFunc(r.results, math.IsNaN) {
			r.state = UnderWay
		}
	}
	return nil
}

// results returns the number in each row of a column, or NaN. It marks the runs that say that they failed.
func (s *study) results(c *frame.Column) ([]float64, error) {
	const largest = 1e150 // its square must be finite
	var measured []int
	var spellings []string
	for row, r := range s.runs {
		if !saysFailed(c.Text(row)) {
			measured = append(measured, row)
			continue
		}
		if r.state = GaveNone; !slices.Contains(spellings, c.Text(row)) {
			spellings = append(spellings, c.Text(row))
		}
	}
	plain, sides := c.Like(gp.Column{}, spellings).Censored()
	alone, _ := frame.New(plain) // one column cannot differ in length
	found, err := numbers(s.table.Rows(measured), alone.Rows(measured).Columns()[0])
	if err != nil {
		return nil, s.withoutGapAdvice(c, err)
	}
	values, bounds := slices.Repeat([]float64{math.NaN()}, c.Len()), []int(nil)
	for i, row := range measured {
		if values[row] = min(max(found[i], -largest), largest); sides != nil && sides[row] != 0 {
			bounds = append(bounds, row)
		}
	}
	if len(bounds) > 0 {
		s.warn("%s, %s: %s is only a bound, such as %s, and is taken to be at that bound",
			s.table.Source(), columns.Places(s.table, bounds), safetext.Quote(c.Name()), safetext.Quote(c.Text(bounds[0])))
	}
	return values, nil
}

// withoutGapAdvice rewords the error for a cell that is no number. As a gap, it would leave its run under way for ever.
func (s *study) withoutGapAdvice(c *frame.Column, err error) error {
	for _, remedy := range fault.Remedies(err) {
		for row := range c.Len() {
			if remedy.Setting == "Missing" && c.Text(row) == remedy.Value {
				return noNumber(s.table, c, row)
			}
		}
	}
	return err
}

// dropCodes takes results such as −999, far from all the others, to say that their runs failed.
func (s *study) dropCodes(c *frame.Column, values []float64) {
	measured := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	// A young study has too few results to show Marker a range, so they are given again.
	code := columns.Marker(frame.Numbers("", slices.Repeat(measured, 4)), nil)
	if code > -99 && code < 999 { // 99.9 may well be a yield
		return
	}
	var rows []int
	for row, v := range values {
		if v == code {
			values[row], s.runs[row].state, rows = math.NaN(), GaveNone, append(rows, row)
		}
	}
	s.warn("%s, %s: %s is %v, which is taken to say that the run failed: if that was measured, change its last digit",
		s.table.Source(), columns.Places(s.table, rows), safetext.Quote(c.Name()), code)
}
