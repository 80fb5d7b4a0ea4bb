package explore

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/frame"
	"example.com/covary/gp"
)

const (
	// margin is how far a control reaches beyond the data, as a share of their range.
	margin = 0.15
	// mostLevelsDrawn is how many of a category's levels fit under its slice. The commonest are drawn.
	mostLevelsDrawn = 24
	// A slice through dates must not skip steps of the data, or a week's cycle would look like
	// a slow wave. Past mostSteps it shows only the stretch of windowSteps that holds the value.
	mostSteps, windowSteps = 800, 120
)

// input is one that the user sets. The value of a category is a level's code, and that of a date is days on its clock.
type input struct {
	Name   string   `json:"name"`
	IsDate bool     `json:"isDate"`
	Levels []string `json:"levels"` // nil unless it is a category
	// Low and High are the ends of its control, and Whole says that the data have no fractions.
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Whole bool    `json:"whole"`
	Start float64 `json:"start"`
	// Share is its part in the variance of the prediction, or 0 if that is not known.
	Share float64 `json:"share"`
	// Shared says that the other inputs mostly determine it, so that some of its Share may be their work.
	Shared bool `json:"shared"`
	// Seen has its value in each of the rows that are drawn.
	Seen []float64 `json:"seen"`

	label       gp.Column
	column      int       // in the model's data
	all         []float64 // its value in every row
	least, most float64
	spread      float64 // the standard deviation
	step        float64 // the median gap between dates, or 0
}

func newInput(label gp.Column, column int, levels []string, all []float64) *input {
	in := &input{Name: label.Name, IsDate: label.Kind == gp.DateColumn, Levels: levels, High: 1, label: label, column: column, all: all}
	if len(all) == 0 {
		return in
	}
	in.least, in.most, in.spread = floats.Min(all), floats.Max(all), stat.PopStdDev(all, nil)
	in.Whole = !slices.ContainsFunc(all, func(v float64) bool { return v != math.Floor(v) })
	if times := slices.Compact(slices.Sorted(slices.Values(all))); in.IsDate && len(times) > 1 {
		gaps := floats.SubTo(make([]float64, len(times)-1), times[1:], times[:len(times)-1])
		in.step = slices.Sorted(slices.Values(gaps))[len(gaps)/2]
	}
	beyond := cmp.Or(margin*(in.most-in.least), 1)
	if in.Whole {
		beyond = math.Round(beyond)
	}
	in.Low, in.High = in.least-beyond, in.most+beyond
	switch {
	case label.Kind == gp.LatitudeColumn:
		in.Low, in.High = max(in.Low, -90), min(in.High, 90)
	case label.Kind == gp.LongitudeColumn:
		in.Low, in.High = max(in.Low, -180), min(in.High, max(180, in.most))
	case in.least >= 0 && !in.IsDate: // it is likely an amount
		in.Low = max(in.Low, 0)
	}
	return in
}

// grid returns about that many values at which to slice the input, or else its levels.
func (in *input) grid(count int, value float64) []float64 {
	if in.Levels != nil {
		return in.commonestLevels()
	}
	low, high := in.Low, in.High
	if in.step > 0 {
		count = mostSteps
		if window := windowSteps * in.step; high-low > mostSteps*in.step {
			low = in.most + window*(math.Floor((value-in.most)/window+0.5)-0.5)
			high, count = low+window, windowSteps+1
		}
	}
	values := floats.Span(make([]float64, count), low, high)
	if in.Whole {
		for i, v := range values {
			values[i] = math.Round(v)
		}
	}
	return slices.Compact(values)
}

func (in *input) commonestLevels() []float64 {
	rows, codes := map[float64]int{}, make([]float64, len(in.Levels))
	for _, code := range in.all {
		rows[code]++
	}
	for code := range codes {
		codes[code] = float64(code)
	}
	slices.SortStableFunc(codes, func(a, b float64) int { return rows[b] - rows[a] })
	return slices.Sorted(slices.Values(codes[:min(len(codes), mostLevelsDrawn)]))
}

// accepts reports whether a value from the page is one of the input's.
func (in *input) accepts(v float64) bool {
	return in.Levels == nil || (v == math.Floor(v) && v >= 0 && v < float64(len(in.Levels)))
}

// frameColumn returns some values as a file of points would give them.
func (in *input) frameColumn(values []float64) (*frame.Column, error) {
	switch {
	case in.IsDate:
		return frame.Days(in.label, values)
	case in.Levels == nil:
		return frame.Numbers(in.Name, values), nil
	}
	words := make([]string, len(values))
	for i, code := range values {
		words[i] = in.Levels[int(code)]
	}
	return frame.Strings(in.Name, words), nil
}
