package experiment

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
)

// Setting is the value of one column.
type Setting struct {
	Name string
	// Number is NaN for a word, and Text is either as it is written.
	Number float64
	Text   string
}

// cell returns a number in its plain spelling, unless that would change what it names, as with 007.
func cell(c *frame.Column, row int) Setting {
	text, v := c.Text(row), c.Value(row)
	if c.Kind() != frame.Number || math.IsNaN(v) {
		return Setting{c.Name(), math.NaN(), text}
	}
	if parseNumber(text) != v {
		text = numberText(v)
	}
	return Setting{c.Name(), v, text}
}

// Point is the values of some columns, in their order.
type Point []Setting

func (p Point) find(name string) Setting {
	if i := slices.IndexFunc(p, func(s Setting) bool { return s.Name == name }); i >= 0 {
		return p[i]
	}
	return Setting{Number: math.NaN()}
}

// Number returns the value of that name, or NaN if it is a word or there is none.
func (p Point) Number(name string) float64 { return p.find(name).Number }

// Text returns the value of that name as it is written, or "" if there is none.
func (p Point) Text(name string) string { return p.find(name).Text }

// String returns "rate 0.01, method plain".
func (p Point) String() string {
	parts := make([]string, len(p))
	for i, s := range p {
		parts[i] = s.Name + " " + s.Text
	}
	return strings.Join(parts, ", ")
}

// MarshalJSON writes an object, with the columns in their order.
func (p Point) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(p))
	for i, s := range p {
		var value any = s.Text
		if !math.IsNaN(s.Number) {
			value = frame.Float(s.Number)
		}
		object, err := json.Marshal(map[string]any{s.Name: value})
		if err != nil {
			return nil, err
		}
		members[i] = object[1 : len(object)-1]
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

// point returns the settings of the inputs at a point of the space.
func (s *study) point(x []float64) (p Point) {
	if s.spec.From != nil {
		return s.candidate(x)
	}
	for j := range s.inputs {
		p = append(p, s.inputs[j].setting(x[j]))
	}
	return p
}
