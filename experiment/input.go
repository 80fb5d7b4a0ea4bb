package experiment

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/domain"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/kernels"
)

// Input is one of the things that a run sets.
type Input struct {
	Name string `json:"name"`
	// Levels are those that may be chosen. Without any, the input is a number from Low to High.
	Levels []string `json:"levels,omitempty"`
	Low    float64  `json:"low"`
	High   float64  `json:"high"`
	Log    bool     `json:"log"`
	Int    bool     `json:"int"`
	// Inferred says that the values are those of the runs so far, or of the candidates.
	Inferred bool `json:"inferred"`

	axis  domain.Axis
	sizes []float64 // of the levels, if they are numbers; the axis then counts their ranks
	known []string  // the levels, and then any that only earlier runs had
}

func rangeInput(r Range) Input {
	if r.Int {
		r.Low, r.High = math.Ceil(r.Low), math.Floor(r.High)
	}
	axis := domain.Axis{Low: r.Low, High: r.High, Log: r.Log, Whole: r.Int}
	return Input{Name: r.Name, Low: r.Low, High: r.High, Log: r.Log, Int: r.Int, axis: axis}
}

func choicesInput(c Choices) Input {
	in := Input{Name: c.Name}
	_, in.Levels = gp.Codes(c.Levels)
	isWord := func(level string) bool { return math.IsNaN(parseNumber(level)) }
	if !slices.ContainsFunc(in.Levels, isWord) {
		slices.SortStableFunc(in.Levels, func(a, b string) int { return cmp.Compare(parseNumber(a), parseNumber(b)) })
		in.Levels = slices.CompactFunc(in.Levels, func(a, b string) bool { return parseNumber(a) == parseNumber(b) })
		for _, level := range in.Levels {
			in.sizes = append(in.sizes, parseNumber(level))
		}
		if columns.HoldsCodes(frame.Numbers(c.Name, slices.Repeat(in.sizes, 2))) { // each used once would be identifiers
			in.sizes = nil
		}
	}
	in.axis = domain.Axis{High: float64(len(in.Levels) - 1), Whole: true, Unordered: in.sizes == nil}
	return in
}

// inferredInput returns the input that has the values of a column, of which there is at least one.
func inferredInput(c *frame.Column) (in Input) {
	values := slices.DeleteFunc(c.Values(), math.IsNaN)
	switch {
	case c.Kind() == frame.String || columns.HoldsCodes(c):
		in = choicesInput(Choices{c.Name(), c.Words()})
	case slices.Min(values) == slices.Max(values):
		in = choicesInput(Choices{c.Name(), []string{numberText(values[0])}})
	default:
		whole := !slices.ContainsFunc(values, func(v float64) bool { return v != math.Round(v) || math.Abs(v) > math.MaxInt32 })
		log, _ := axisOver(values)
		in = rangeInput(Range{Name: c.Name(), Low: slices.Min(values), High: slices.Max(values), Log: log, Int: whole})
	}
	in.Inferred = true
	return in
}

func numberText(v float64) string { return frame.Numbers("", []float64{v}).Text(0) }

// place is where a cell lies on its input's axis.
type place struct {
	coordinate float64 // NaN if it has none
	allowed    bool
}

// places returns that of each cell of a column.
func (in *Input) places(f *frame.Frame, c *frame.Column) ([]place, error) {
	places := make([]place, c.Len())
	if in.axis.Unordered {
		var codes []float64
		if in.known == nil {
			in.known = in.Levels
		}
		codes, in.known = gp.Codes(unescaped(c.Words()), in.known...)
		for row, code := range codes {
			places[row] = place{code, code <= in.axis.High}
		}
		return places, nil
	}
	values, err := numbers(f, c)
	if err != nil {
		return nil, err
	}
	for row, v := range values {
		allowed := v >= in.Low && v <= in.High && (!in.Int || v == math.Round(v))
		if in.sizes != nil {
			v, allowed = in.rank(v)
		}
		places[row] = place{in.axis.Coordinate(v), allowed}
		if math.IsInf(places[row].coordinate, 0) {
			places[row].coordinate = math.NaN()
		}
	}
	return places, nil
}

// numbers returns the values of a column, which may be words that spell numbers.
func numbers(f *frame.Frame, c *frame.Column) ([]float64, error) {
	values := c.Values()
	switch c.Kind() {
	case frame.Time:
		return nil, fault.Errorf(gp.ErrData, "%s: column %s holds dates, where numbers are needed", f.Source(), safetext.Quote(c.Name()))
	case frame.Number:
		return values, c.Check()
	}
	for row, word := range c.Words() {
		if values[row] = parseNumber(word); word != "" && math.IsNaN(values[row]) {
			return nil, noNumber(f, c, row)
		}
	}
	return values, nil
}

func noNumber(f *frame.Frame, c *frame.Column, row int) error {
	return fault.Errorf(gp.ErrData, "%s, %s: column %s has %s, which is no number", f.Source(), f.Place(row), safetext.Quote(c.Name()), safetext.Quote(c.Text(row)))
}

// unescaped takes off the apostrophe with which a written table keeps a word such as +ve from being a formula.
func unescaped(words []string) []string {
	for i, word := range words {
		if len(word) > 2 && word[0] == '\'' && slices.Contains([]byte("=+-@"), word[1]) {
			words[i] = word[1:]
		}
	}
	return words
}

// rank returns that of a number among the levels, or a fraction between two, and whether it is one of them.
func (in *Input) rank(v float64) (float64, bool) {
	at, found := slices.BinarySearch(in.sizes, v)
	switch {
	case found:
		return float64(at), true
	case math.IsNaN(v):
		return v, false
	case len(in.sizes) == 1:
		return float64(2*at - 1), false
	}
	ranks := kernels.Knots{From: in.sizes}
	for i := range in.sizes {
		ranks.To = append(ranks.To, float64(i))
	}
	rank, _ := ranks.At(v)
	return rank, false
}

// setting returns the allowed value that is nearest to a coordinate.
func (in *Input) setting(coordinate float64) Setting {
	v := in.axis.Value(coordinate)
	if in.Levels == nil {
		return Setting{in.Name, v, numberText(v)}
	}
	level := in.Levels[int(v)]
	if in.sizes == nil {
		return Setting{in.Name, math.NaN(), level}
	}
	return Setting{in.Name, in.sizes[int(v)], level}
}

// String says what values the input may take.
func (in Input) String() string {
	text := in.Name + " (" + safetext.Some(in.Levels)
	if in.Levels == nil {
		text += strconv.FormatFloat(in.Low, 'g', 7, 64) + " to " + strconv.FormatFloat(in.High, 'g', 7, 64)
	}
	if in.Log {
		text += ", log"
	}
	if in.Int {
		text += ", whole"
	}
	return text + ")"
}
