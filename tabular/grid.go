package tabular

import (
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/calendar/axis"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/points"
)

// Grid returns every combination of some values of each input, for [Model.Predict]. An input
// of numbers or dates takes "FROM:TO:N", or "N" for the range of the data; "NAME=" in front
// says which, and otherwise they go in order. A lone "N" serves all that are not named. A
// category has all its levels, or those of "NAME=A,B".
func (m *Model) Grid(ranges ...string) (*frame.Frame, error) {
	texts, err := m.rangePerInput(ranges)
	if err != nil {
		return nil, err
	}
	axes := make([]*frame.Column, len(texts))
	for j, text := range texts {
		if isCategory(m.Inputs[j]) {
			axes[j], err = m.levelAxis(j, text)
		} else {
			axes[j], err = m.numberAxis(j, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return m.combine(axes)
}

// rangePerInput gives each input its range: by name, or else in order.
func (m *Model) rangePerInput(ranges []string) ([]string, error) {
	names := m.names()
	texts := make([]string, len(names))
	var unnamed []string
	for _, text := range ranges {
		name, own, isNamed := cutName(names, text)
		switch j := safetext.Index(names, name); {
		case !isNamed:
			unnamed = append(unnamed, text)
		case j >= 0 && isCategory(m.Inputs[j]) && texts[j] != "":
			texts[j] += "," + own
		case j < 0 || texts[j] != "" || own == "":
			return nil, fault.Wrong("Grid", "in %s, name each of the model's inputs at most once, with its values: %s", safetext.Quote(text), strings.Join(names, ", "))
		default:
			texts[j] = own
		}
	}
	shared := len(unnamed) == 1 && !strings.Contains(unnamed[0], ":")
	used, complete := 0, true
	for j := range texts {
		switch {
		case texts[j] != "" || isCategory(m.Inputs[j]):
		case shared || used < len(unnamed):
			texts[j] = unnamed[min(used, len(unnamed)-1)]
			used++
		default:
			complete = false
		}
	}
	if !complete || (used < len(unnamed) && !shared) {
		return nil, fault.Wrong("Grid", "give it once for each of the model's inputs (%s), or one count for all", strings.Join(names, ", "))
	}
	return texts, nil
}

// cutName splits NAME=VALUES. Either part may have an equals sign of its own.
func cutName(names []string, text string) (name, values string, found bool) {
	for at, r := range text {
		if r == '=' && safetext.Index(names, text[:at]) >= 0 {
			return text[:at], text[at+1:], true
		}
	}
	return strings.Cut(text, "=")
}

// levelAxis returns the listed levels of input j, or all of them.
func (m *Model) levelAxis(j int, list string) (*frame.Column, error) {
	name, known := m.Inputs[j].Name, m.Levels[j]
	levels := strings.Split(list, ",")
	switch {
	case list == "":
		levels = known
	case safetext.Index(known, list) >= 0: // it has a comma in it
		levels = []string{list}
	case strings.Count(list, ":") == 2 || slices.ContainsFunc(levels, func(level string) bool { return strings.TrimSpace(level) == "" }):
		return nil, fault.Wrong("Grid", "%s is a category, so name its levels, with commas between: %s", name, safetext.Some(known))
	}
	codes, spellings := gp.Codes(levels, known...)
	return words(name, spellings, codes), nil
}

func (m *Model) numberAxis(j int, text string) (*frame.Column, error) {
	label := m.Inputs[j]
	span, err := axis.ParseRange(text, label.Kind == gp.DateColumn, calendarOf(label).Clock, m.seen(j))
	if err != nil {
		return nil, fault.Wrong("Grid", "for %s, %w", label.Name, err)
	}
	values, err := axis.Grid([]axis.Range{span})
	if err != nil {
		return nil, err
	}
	if label.Kind == gp.DateColumn {
		return frame.Days(label, mat.Col(nil, 0, values))
	}
	return frame.Numbers(label.Name, mat.Col(nil, 0, values)), nil
}

// combine returns every combination of the axes' values. The categories vary fastest, and of each kind the last.
func (m *Model) combine(axes []*frame.Column) (*frame.Frame, error) {
	order := points.UpTo(len(axes))
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(order, func(a, b int) int { return rank[isCategory(m.Inputs[a])] - rank[isCategory(m.Inputs[b])] })
	var ranges []axis.Range
	for _, j := range order {
		ranges = append(ranges, axis.Range{To: float64(axes[j].Len() - 1), Count: axes[j].Len()})
	}
	places, err := axis.Grid(ranges)
	if err != nil {
		return nil, err
	}
	size, _ := places.Dims()
	for at, j := range order {
		rows := make([]int, size)
		for i := range rows {
			rows[i] = int(places.At(i, at) + 0.5)
		}
		one, _ := frame.New(axes[j]) // one column is as long as itself
		axes[j] = one.Rows(rows).Columns()[0]
	}
	return frame.New(axes...)
}

// Ahead returns that many steps past the data's last value of the one input that is no category,
// for each level of the others. The step is a number or, for dates, one such as "6h" or "1mo";
// "" is that of the data.
func (m *Model) Ahead(steps int, step string) (*frame.Frame, error) {
	axes := make([]*frame.Column, len(m.given()))
	along := slices.DeleteFunc(points.UpTo(len(axes)), func(j int) bool { return isCategory(m.Inputs[j]) })
	switch {
	case steps < 1:
		return nil, fault.Wrong("Ahead", "it needs at least 1 step")
	case len(along) != 1 || len(m.data.Y) == 0:
		return nil, fault.Wrong("Ahead", "it needs a model with data and one input besides any categories, and this has %s: use %v or a file of points",
			strings.Join(m.names(), ", "), fault.Use("Grid", ""))
	}
	for j := range axes {
		var err error
		if j == along[0] {
			axes[j], err = m.stepsAhead(j, steps, step)
		} else {
			axes[j], err = m.levelAxis(j, "")
		}
		if err != nil {
			return nil, err
		}
	}
	return m.combine(axes)
}

func (m *Model) stepsAhead(j, steps int, text string) (*frame.Column, error) {
	label, seen := m.Inputs[j], m.seen(j)
	isDate, clock := label.Kind == gp.DateColumn, calendarOf(label).Clock
	step, err := axis.UsualStep(seen, isDate)
	if text != "" {
		step, err = axis.ParseStep(text, isDate)
	}
	if err != nil {
		return nil, fault.Wrong("Step", "%w", err)
	}
	values, offsets, err := step.AheadOn(clock, seen, steps)
	switch {
	case err != nil:
		return nil, err
	case !isDate:
		return frame.Numbers(label.Name, values), nil
	case clock.IsUTC():
		return frame.Days(label, values)
	}
	times := make([]time.Time, steps) // only its offset tells the two passes through an hour in autumn apart
	for i, local := range values {
		times[i] = clock.Time(local, offsets[i])
	}
	return frame.Times(label.Name, times), nil
}
