package beamforecast

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/fileio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"example.com/covary/forecast"
	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/dates"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/panel"
)

func init() {
	register.DoFn4x1[context.Context, fileio.ReadableFile, func(Rows), func(Problem), error](&readFn{})
}

// Columns names those to read. All but the regressors are needed: no worker sees enough to guess them.
type Columns struct {
	By          []string
	Time, Value string
	Regressors  []string
}

// Read returns the [Rows] of the CSV and Parquet files that match a pattern, and a [Problem] for each bad row.
// A file that cannot be read at all ends the job, as every series in it would be wrong. The options may be nil.
func Read(s beam.Scope, pattern string, c Columns, o *frame.Options) (rows, problems beam.PCollection) {
	s = s.Scope("covary.Read")
	if len(c.By) == 0 || c.Time == "" || c.Value == "" {
		panic(fault.Errorf(gp.ErrSetting, "name the columns of the key, the time and the value"))
	}
	read := &readFn{Columns: c, Options: *cmp.Or(o, &frame.Options{})}
	if zone := read.Options.TimeZone; zone != nil {
		read.Options.TimeZone, read.Zone = nil, zone.String()
	}
	matches := beam.Reshuffle(s, fileio.MatchFiles(s, pattern, fileio.MatchEmptyDisallow())) // so that files are read side by side
	return beam.ParDo2(s, read, fileio.ReadMatches(s, matches))
}

type readFn struct {
	Columns Columns
	Options frame.Options
	Zone    string
}

func (f *readFn) ProcessElement(ctx context.Context, file fileio.ReadableFile, emit func(Rows), reject func(Problem)) error {
	r, err := file.Open(ctx)
	if err != nil {
		return err
	}
	defer r.Close()
	o := f.Options
	if o.Source = file.Metadata.Path; f.Zone != "" {
		if o.TimeZone, err = dates.LoadZone(f.Zone); err != nil {
			return err
		}
	}
	return readBlocks(ctx, r, f.Columns.By[0], o, func(b block) error {
		found, bad, err := f.Columns.split(b, o.Source)
		for _, p := range bad {
			reject(p)
		}
		rowsRejected.Inc(ctx, int64(len(bad)))
		for _, rows := range found {
			rowsRead.Inc(ctx, int64(len(rows.Times)))
			emit(rows)
		}
		return err
	})
}

// split returns the rows of each series in a block, and those that are bad.
func (c Columns) split(b block, source string) (found []Rows, bad []Problem, err error) {
	if bad = b.ragged; b.Frame == nil {
		return nil, bad, nil
	}
	var all []*frame.Column
	for _, name := range slices.Concat(c.By, []string{c.Time, c.Value}, c.Regressors) {
		column, err := b.Lookup(name)
		if column == nil {
			return nil, nil, cmp.Or(err, b.NoColumn(name))
		}
		all = append(all, column)
	}
	by, measured := all[:len(c.By)], all[len(c.By):]
	reasons := map[int]string{}
	for j := range measured {
		if measured[j], err = withoutBadCells(measured[j], reasons); err != nil {
			return nil, nil, err
		}
	}
	time, value, regressors := measured[0], measured[1], measured[2:]
	var good []int
	for row := range b.Len() {
		if reason := cmp.Or(reasons[row], whatIsMissing(row, time, value, regressors)); reason != "" {
			bad = append(bad, Problem{Kind: BadRow, Series: keyAt(by, row).String(), Source: source, Line: b.line(row), Reason: reason})
		} else {
			good = append(good, row)
		}
	}
	label := time.Label()
	for _, g := range panel.Split(good, by) {
		r := Rows{
			Times: columns.At(time, g.Rows), Dates: time.Kind() == frame.Time, Values: columns.At(value, g.Rows), Percent: strings.Contains(value.Text(g.Rows[0]), "%"),
			TimeName: time.Name(), ValueName: value.Name(), Clock: label.Clock, Weeks: label.Weeks, Source: source, Line: b.line(g.Rows[0]),
		}
		for j, column := range by {
			r.Key = append(r.Key, forecast.KeyPart{Column: column.Name(), Value: g.Key[j]})
		}
		for _, column := range regressors {
			r.Regressors = append(r.Regressors, forecast.Regressor{Name: column.Name(), Values: columns.At(column, g.Rows)})
		}
		found = append(found, r)
	}
	return found, bad, nil
}

func keyAt(by []*frame.Column, row int) (key forecast.Key) {
	for _, column := range by {
		key = append(key, forecast.KeyPart{Column: column.Name(), Value: column.Text(row)})
	}
	return key
}

// withoutBadCells returns the column with those cells missing, and notes why for each of their rows.
// What is wrong with the column as a whole, such as dates that can be read in two ways, is an error.
func withoutBadCells(c *frame.Column, reasons map[int]string) (*frame.Column, error) {
	if c.Kind() == frame.Empty || c.Check() == nil {
		return c, nil
	}
	var spellings []string
	for row, word := range c.Words() {
		if word != "" && c.Kind() != frame.String && math.IsNaN(c.Value(row)) {
			reasons[row] = fmt.Sprintf("column %s has %s, which is no %v", safetext.Quote(c.Name()), safetext.Quote(word), c.Kind())
			spellings = append(spellings, word)
		}
	}
	slices.Sort(spellings)
	c = c.Like(gp.Column{}, slices.Compact(spellings))
	return c, c.Check()
}

// whatIsMissing returns "" for a row that is whole, or that lacks its value: that is a gap, or the future.
func whatIsMissing(row int, time, value *frame.Column, regressors []*frame.Column) string {
	needed := []*frame.Column{time}
	if !math.IsNaN(value.Value(row)) {
		needed = append(needed, regressors...)
	}
	for _, c := range needed {
		if math.IsNaN(c.Value(row)) {
			return "column " + safetext.Quote(c.Name()) + " is empty"
		}
	}
	return ""
}
