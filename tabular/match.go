package tabular

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/columns"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/kernel/tree"
)

// match finds the model's columns in a frame, and reads them as the model's own data were read.
func (m *Model) match(f *frame.Frame) (*encoded, error) {
	switch {
	case f == nil:
		return nil, fault.Errorf(gp.ErrData, "the frame is nil")
	case f.Len() == 0:
		return nil, fault.Errorf(gp.ErrData, "%s has a header and no rows", f.Source())
	}
	r, err := m.matchNames(f)
	// The names made up for a file without a header mean the same only in a file as wide.
	madeUp := !f.Named() && len(f.Columns()) != m.Unnamed
	if madeUp || (err != nil && !m.hasHeader()) {
		r, err = m.matchPositions(f, err)
	}
	if err != nil {
		return nil, err
	}
	r.passing = f.Others(r.X)
	for _, c := range f.Others(r.X, r.Y, []*frame.Column{r.companion}) {
		r.LeftOut = append(r.LeftOut, frame.LeftOut{Name: c.Name(), Reason: fault.Warn(fault.Reading, "not in the model")})
	}
	if err := m.adopt(r); err != nil {
		return nil, err
	}
	e, err := r.encode()
	if err != nil {
		return nil, err
	}
	for j, c := range m.given() {
		if isCategory(c) {
			e.Warnings = append(e.Warnings, m.unseenLevels(e, j)...)
		}
	}
	return e, e.checkPlace(tree.New(heaviest(m.Predictor).Kernel, len(m.Inputs)).GlobeColumns())
}

func (m *Model) matchNames(f *frame.Frame) (*roles, error) {
	r := &roles{frame: f, Choice: &columns.Choice{}}
	for _, name := range m.names() {
		c, err := f.Lookup(name)
		if err != nil {
			return nil, err
		}
		if c == nil || slices.Contains(r.X, c) {
			return nil, fault.Errorf(gp.ErrData, "the model needs the inputs %s, but %w", strings.Join(m.names(), ", "), f.NoColumn(name))
		}
		r.X = append(r.X, c)
	}
	var err error
	optional := func(name string) *frame.Column {
		c, failure := f.Lookup(name)
		if err = cmp.Or(err, failure); slices.Contains(r.X, c) { // as with t and T
			return nil
		}
		return c
	}
	for _, name := range m.targets() {
		r.Y = append(r.Y, optional(name))
	}
	if name, _ := m.companion(); name != "" {
		r.companion = optional(name)
	}
	return r, err
}

// matchPositions takes the columns as the inputs, the targets and their companion,
// as far as they go. If their number rules that out, it fails with why names did.
func (m *Model) matchPositions(f *frame.Frame, byNames error) (*roles, error) {
	inputs, targets, all := len(m.given()), len(m.targets()), f.Columns()
	names := slices.Concat(m.names(), m.targets())
	if name, _ := m.companion(); name != "" {
		names = append(names, name)
	}
	if len(all) < inputs || len(all) > len(names) {
		return nil, cmp.Or(byNames, fault.Errorf(gp.ErrData, "%s has %s and no header, and the model takes %s: name the columns in a first line",
			f.Source(), safetext.Count(len(all), "column"), strings.Join(names, ", ")))
	}
	padded := make([]*frame.Column, inputs+targets+1)
	copy(padded, all)
	r := &roles{frame: f, Choice: &columns.Choice{X: padded[:inputs], Y: padded[inputs : inputs+targets]}, companion: padded[inputs+targets]}
	if len(all) > 1 {
		r.Warnings = append(r.Warnings, fault.Warn(fault.Reading, "%s: there are no names to match, so its columns are taken in order as %s",
			f.Source(), strings.Join(names[:len(all)], ", ")))
	}
	return r, nil
}

// adopt gives the matched columns the model's markers of a missing value and its clocks, which
// learn any change of offset that the columns show. An empty target or companion becomes nil.
func (m *Model) adopt(r *roles) (err error) {
	r.labels = m.Labels
	r.labels.Inputs, r.labels.Missing = slices.Clone(m.Inputs), slices.Concat(m.Missing, r.frame.Missing())
	for j, label := range m.given() {
		c := r.X[j].Like(label, m.Missing)
		switch {
		case label.Kind == gp.NumberColumn && label.Marker == 0:
			r.labels.Inputs[j].Marker = columns.Marker(c, func() []float64 { return m.seen(j) })
		case label.Kind != gp.DateColumn || c.Kind() != frame.Time || c.Check() != nil:
		case m.hasOnlyDates(j) && areWholeDays(c.Values()): // midnight anywhere is that date
			c, err = frame.Days(label, c.Values())
		default:
			if c, err = c.On(label); err == nil {
				r.labels.Inputs[j].Clock = c.Label().Clock
			}
		}
		if err != nil {
			return err
		}
		r.X[j] = c
	}
	optional := func(c *frame.Column) *frame.Column {
		if c == nil {
			return nil
		}
		adopted := c.Like(gp.Column{}, m.Missing)
		if at := slices.Index(r.passing, c); m.Classes == nil && adopted.Kind() == frame.Number && adopted.Check() == nil {
			r.passing[at] = plainNumbers(adopted)
		}
		if adopted.Kind() == frame.Empty {
			return nil
		}
		return adopted
	}
	for k, c := range r.Y {
		r.Y[k] = optional(c)
	}
	r.companion = optional(r.companion)
	return nil
}

// unseenLevels names those of input j of which the model has no rows.
func (m *Model) unseenLevels(e *encoded, j int) []gp.Warning {
	known := map[float64]bool{}
	for _, code := range m.seen(j) {
		known[code] = true
	}
	var names []string
	for _, code := range e.x[j] {
		if !known[code] && !math.IsNaN(code) {
			known[code] = true
			names = append(names, safetext.Quote(levelName(e.Levels[j], code)))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []gp.Warning{fault.Warn(NewLevel, "%s: the model has never seen the %s %s; a new level is predicted from what all levels share, with a wider interval",
		e.frame.Source(), m.Inputs[j].Name, safetext.Some(names))}
}

// unknownClasses names the labels in a frame's target that the model does not have, or returns "".
func (m *Model) unknownClasses(e *encoded) string {
	if len(e.Classes) <= len(m.Classes) {
		return ""
	}
	return e.frame.Source() + ": the model has never seen the " + m.schema.Output.Name + " " + safetext.Some(e.Classes[len(m.Classes):])
}
