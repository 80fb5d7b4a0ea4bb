package gp

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"example.com/covary/internal/calendar/dates"
)

// Labels are the schema of some data: what each column is. They are saved with a
// model. They change none of its results, but optimize.Complete goes by them when
// it builds one, and package tabular when it matches new rows to it.
type Labels struct {
	// Inputs is empty, or has an entry for each column of X.
	Inputs []Column `json:"inputs,omitempty"`
	Output Column   `json:"output"`
	// Levels is empty, or has an entry for each input: the names of a category's
	// codes, or nil. Classes are those of y's. [Codes] gives both.
	Levels  [][]string `json:"levels,omitempty"`
	Classes []string   `json:"classes,omitempty"`
	// NoiseSD and Exposure name the columns that Data.NoiseVar and Data.Exposure came from.
	NoiseSD  string `json:"noise_sd_column,omitempty"`
	Exposure string `json:"exposure_column,omitempty"`
	// Missing are the cells, besides the usual ones, that marked a missing value.
	Missing []string `json:"missing,omitempty"`
	// Unnamed is the number of columns in the data's file if it had no header, and otherwise 0.
	Unnamed int `json:"unnamed_columns,omitempty"`
	// Settings are those of package tabular under which the model was chosen, so that it can be chosen again.
	Settings json.RawMessage `json:"settings,omitempty"`
	// Notes is the caller's own, for anything else to keep with a saved model.
	Notes map[string]string `json:"notes,omitempty"`
}

// Column is the name and kind of a column.
type Column struct {
	Name string     `json:"name"`
	Kind ColumnKind `json:"kind,omitempty"`
	// Clock is the one on which a [DateColumn] counts its days: "" for UTC, the name of
	// a time zone, or the offsets that the data showed. [Column.Days] applies it.
	Clock string `json:"clock,omitempty"`
	// Weeks says how a DateColumn of ISO weeks was written, and is otherwise "".
	Weeks string `json:"weeks,omitempty"`
	// Marker, unless it is 0, is a number such as −999 that stands for a missing value in this column.
	Marker float64 `json:"marker,omitempty"`
	// GapsOf, unless it is "", says that this input is a category, which is 1 where the input of that name
	// was missing and has been filled in, and otherwise 0.
	GapsOf string `json:"gaps_of,omitempty"`
	// Calendar, unless "", is the rule by which an input follows from the time, which is the first input.
	Calendar string `json:"calendar,omitempty"`
}

// ColumnKind says how to read the values of a column.
type ColumnKind string

// The kinds of column.
const (
	NumberColumn   ColumnKind = ""         // plain numbers
	DateColumn     ColumnKind = "date"     // days since 1970-01-01 on the column's clock: see [Column.Days]
	CategoryColumn ColumnKind = "category" // the codes of levels, from 0
	OutputColumn   ColumnKind = "output"   // which of several outputs a row holds: see [Stack]

	LongitudeColumn ColumnKind = "longitude" // degrees east, on the globe
	LatitudeColumn  ColumnKind = "latitude"  // degrees north
	AngleColumn     ColumnKind = "angle"     // degrees on a circle
)

// Days returns the value that a [DateColumn] has at the moment t. It follows the
// column's clock, so that a daily cycle keeps its hour across a change to summer time.
func (c Column) Days(t time.Time) (float64, error) {
	clock, err := dates.ParseClock(c.Clock)
	if err != nil {
		return 0, fmt.Errorf("%w: column %q: %w", ErrData, c.Name, err)
	}
	return clock.Local(dates.StampOf(t)), nil
}

// is reports whether two labels are of one column, whose clock may have learned a new offset.
func (c Column) is(other Column) bool { return c.Name == other.Name && c.Kind == other.Kind }

func (l Labels) clone() Labels {
	l.Inputs = slices.Clone(l.Inputs)
	l.Classes = slices.Clone(l.Classes)
	l.Missing = slices.Clone(l.Missing)
	l.Settings = slices.Clone(l.Settings)
	l.Notes = maps.Clone(l.Notes)
	l.Levels = slices.Clone(l.Levels)
	for j, levels := range l.Levels {
		l.Levels[j] = slices.Clone(levels)
	}
	return l
}

// extended returns l with the clocks, markers and notes that the labels of later rows add.
func (l Labels) extended(more Labels) Labels {
	l = l.clone()
	for j, c := range more.Inputs {
		if c.Clock != "" && j < len(l.Inputs) {
			l.Inputs[j].Clock = c.Clock
		}
	}
	for _, marker := range more.Missing {
		if !slices.Contains(l.Missing, marker) {
			l.Missing = append(l.Missing, marker)
		}
	}
	if l.Notes == nil && len(more.Notes) > 0 {
		l.Notes = map[string]string{}
	}
	maps.Copy(l.Notes, more.Notes)
	return l
}

// String returns the name, and the kind unless it is plain numbers.
func (c Column) String() string {
	if c.Kind == NumberColumn {
		return strconv.Quote(c.Name)
	}
	return fmt.Sprintf("%q (%s)", c.Name, c.Kind)
}
