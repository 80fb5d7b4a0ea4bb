package frame

import (
	"encoding/json"
	"math"

	"example.com/covary/gp"
)

// Summary says what a job took from a frame, and what it did not. Each job's report starts with one.
type Summary struct {
	Source  string    `json:"-"`
	Rows    int       `json:"rows"`
	Inputs  []string  `json:"inputs"`
	Target  string    `json:"target"`
	LeftOut []LeftOut `json:"left_out"`
	// Notes say how the file was read.
	Notes      []gp.Warning `json:"notes"`
	Categories []Category   `json:"categories,omitempty"`
	// Dates are the inputs that are times, which a model counts in days.
	Dates []string `json:"-"`
}

// LeftOut is a column that is not used, and why.
type LeftOut struct {
	Name   string     `json:"name"`
	Reason gp.Warning `json:"reason"`
}

// Category is an input with levels.
type Category struct {
	Name   string   `json:"name"`
	Levels []string `json:"levels"`
}

// Float is a number in a report. In JSON it is null where it is not finite.
type Float float64

// MarshalJSON writes the number, or null.
func (f Float) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}
