package fault

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Warning is a reason to doubt a result, or a remark on how it came about.
type Warning struct {
	Kind WarningKind
	// Message is a sentence that says what was seen and what to do.
	Message string
	// Remedies are the settings that the message names.
	Remedies []Remedy

	rows   []int
	around []string // the message's text before, between and after the rows that it names
}

// WarningKind tells warnings apart.
type WarningKind string

// Reading is the kind of a warning or a note on how data were read.
const Reading WarningKind = "reading"

// Warn returns a warning. It keeps the arguments that are a [Row] or a [Remedy],
// and the remedies of any error or warning among them.
func Warn(kind WarningKind, format string, args ...any) Warning {
	const marker = "\x00row\x00"
	w := Warning{Kind: kind, Remedies: remediesAmong(args)}
	args = slices.Clone(args)
	for i, arg := range args {
		if row, ok := arg.(Row); ok {
			w.rows = append(w.rows, int(row))
			args[i] = marker
		}
	}
	w.Message = fmt.Sprintf(format, args...)
	if w.rows == nil {
		return w
	}
	w.around = strings.SplitN(w.Message, marker, len(w.rows)+1)
	return About(w, w.rows)
}

// About returns w as a warning about the given rows, of which it names the first few as before.
func About(w Warning, rows []int) Warning {
	w.rows = rows
	if w.around != nil {
		w.Message = w.Naming(func(row int) string { return fmt.Sprintf("row %d", row) }) + " (rows are counted from 0)"
	}
	return w
}

// Named returns w with its rows called, for good, what name calls them.
func Named(w Warning, name func(row int) string) Warning {
	w.Message = w.Naming(name)
	w.around = nil
	return w
}

// String returns the message.
func (w Warning) String() string { return w.Message }

// MarshalJSON writes the message alone.
func (w Warning) MarshalJSON() ([]byte, error) { return json.Marshal(w.Message) }

// Naming returns the message with any rows in it called what name calls them,
// such as the lines of a file. Rows are counted from 0.
func (w Warning) Naming(name func(row int) string) string {
	if w.around == nil {
		return w.Message
	}
	text := w.around[0]
	for i, after := range w.around[1:] {
		text += name(w.rows[i]) + after
	}
	return text
}

// Rows returns the rows that w is about, counted from 0, or nil if it is about none in particular.
func (w Warning) Rows() []int { return slices.Clone(w.rows) }
