package experiment

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Failed is the result of a run that gave none.
var Failed = math.Inf(1)

// The largest batch, and the most inputs.
const (
	MaxCount  = 1000
	MaxInputs = 500
)

// Spec says what to improve, and what may be tried. It needs at least one goal.
type Spec struct {
	// Minimize and Maximize name the goals. With several, runs are chosen to improve their Pareto front.
	Minimize, Maximize []string
	// SubjectTo are limits on measured columns.
	SubjectTo []Limit
	// Range and Choices say what an input may be. Every other column of the runs
	// that can be an input is one too, within the values that it has had so far.
	Range   []Range
	Choices []Choices
	// From, unless it is nil, holds the candidates, a row each. Its columns are then
	// the inputs, and none that has been run is chosen. Range and Choices narrow it.
	From *frame.Frame
	// Exclude names columns that are no inputs.
	Exclude []string
	// Count is the number of runs to suggest, which can go side by side. 0: 1.
	Count int
	Seed  uint64
}

// Range is a numeric input, from Low to High.
type Range struct {
	Name      string
	Low, High float64
	// Log is for an input whose ratios matter, such as a rate. Int allows only whole numbers.
	Log, Int bool
}

// Choices is an input with levels. If all are numbers, they are taken to be in order of size.
type Choices struct {
	Name   string
	Levels []string
}

// Limit says that a measured column must lie from Low to High. An open end is infinite.
type Limit struct {
	Name      string
	Low, High float64
}

// AtMost returns the limit that a column must not exceed a value.
func AtMost(name string, value float64) Limit { return Limit{name, math.Inf(-1), value} }

// AtLeast returns the limit that a column must reach a value.
func AtLeast(name string, value float64) Limit { return Limit{name, value, math.Inf(1)} }

// ParseRange reads "NAME=LO:HI", which ":log", ":int" or both may follow.
func ParseRange(text string) (Range, error) {
	at := strings.LastIndex(text, "=")
	parts := strings.Split(text[at+1:], ":")
	wrong := fault.Wrong("Range", "%s is not NAME=LO:HI, which :log or :int may follow", safetext.Quote(text))
	if at < 1 || len(parts) < 2 {
		return Range{}, wrong
	}
	r := Range{Name: strings.TrimSpace(text[:at]), Low: parseNumber(parts[0]), High: parseNumber(parts[1])}
	for _, word := range parts[2:] {
		switch strings.ToLower(strings.TrimSpace(word)) {
		case "log":
			r.Log = true
		case "int":
			r.Int = true
		default:
			return Range{}, wrong
		}
	}
	if math.IsNaN(r.Low + r.High) {
		return Range{}, wrong
	}
	return r, nil
}

// ParseChoices reads "NAME=a,b,c".
func ParseChoices(text string) (Choices, error) {
	name, list, found := strings.Cut(text, "=")
	if !found || name == "" {
		return Choices{}, fault.Wrong("Choices", "%s is not NAME=a,b,c", safetext.Quote(text))
	}
	c := Choices{Name: strings.TrimSpace(name)}
	for level := range strings.SplitSeq(list, ",") {
		c.Levels = append(c.Levels, strings.TrimSpace(level))
	}
	return c, nil
}

// ParseLimit reads "NAME<=VALUE" or "NAME>=VALUE".
func ParseLimit(text string) (Limit, error) {
	at := max(strings.LastIndex(text, "<="), strings.LastIndex(text, ">="))
	if at < 1 || math.IsNaN(parseNumber(text[at+2:])) {
		return Limit{}, fault.Wrong("SubjectTo", "%s is not NAME<=NUMBER or NAME>=NUMBER (a shell needs it in quotes)", safetext.Quote(text))
	}
	name, value := strings.TrimSpace(text[:at]), parseNumber(text[at+2:])
	if text[at] == '<' {
		return AtMost(name, value), nil
	}
	return AtLeast(name, value), nil
}

// parseNumber returns NaN for what is no finite number.
func parseNumber(text string) float64 {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsInf(v, 0) {
		return math.NaN()
	}
	return v
}

func (r Range) check() error {
	const exactWhole = 1 << 40 // so that a whole number survives the trip to a coordinate and back
	name := safetext.Quote(r.Name)
	switch width := r.High - r.Low; {
	case math.IsNaN(width) || math.IsInf(width, 0):
		return fault.Wrong("Range", "the range of %s needs finite ends", name)
	case width <= 0:
		return fault.Wrong("Range", "the range of %s is empty, from %v to %v: the low end comes first, and %v holds an input at one value",
			name, r.Low, r.High, fault.Use("Choices", r.Name+"="+strconv.FormatFloat(r.Low, 'g', -1, 64)))
	case r.Log && r.Low <= 0:
		return fault.Wrong("Range", "the range of %s is logarithmic, so it must lie above zero, and not start at %v", name, r.Low)
	case r.Int && math.Ceil(r.Low) > r.High:
		return fault.Wrong("Range", "the range of %s is empty: no whole number lies from %v to %v", name, r.Low, r.High)
	case r.Int && max(-r.Low, r.High) > exactWhole:
		return fault.Wrong("Range", "the range of %s is too wide for whole numbers: make it a range of real ones", name)
	}
	return nil
}

func (c Choices) check() error {
	if len(c.Levels) == 0 {
		return fault.Wrong("Choices", "%s has no levels", safetext.Quote(c.Name))
	}
	for i, word := range frame.Strings(c.Name, c.Levels).Words() {
		if strings.TrimSpace(word) == "" {
			return fault.Wrong("Choices", "%s has the level %s, which reads as a missing value: give it another name",
				safetext.Quote(c.Name), safetext.Quote(c.Levels[i]))
		}
	}
	return nil
}

// Check returns what is wrong with s, as far as that shows without the runs. [Suggest] calls it.
func (s *Spec) Check() error {
	if s == nil || len(s.Minimize)+len(s.Maximize) == 0 {
		return fault.Errorf(fault.ErrSetting, "name the result to improve, with %v or %v", fault.Use("Minimize", ""), fault.Use("Maximize", ""))
	}
	if s.Count < 0 || s.Count > MaxCount {
		return fault.Wrong("Count", "a batch has from 1 to %d runs", MaxCount)
	}
	if s.From != nil && s.From.Len() == 0 {
		return fault.Errorf(fault.ErrData, "there is no candidate: %s has no rows", s.From.Source())
	}
	for _, r := range s.Range {
		if err := r.check(); err != nil {
			return err
		}
	}
	for _, c := range s.Choices {
		if err := c.check(); err != nil {
			return err
		}
	}
	return nil
}

// Names returns the columns that s names, for [frame.Options].
func (s *Spec) Names() (names []string) {
	for _, list := range slices.Concat(s.Minimize, s.Maximize) {
		names = append(append(names, list), strings.Split(list, ",")...)
	}
	return names
}
