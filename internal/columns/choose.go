// Package columns gives the columns of a frame their roles, by the rules that all jobs share.
package columns

import (
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/files/table"
)

// Roles are the columns that the caller has named. What is left empty gets its default:
// Y is the last column of numbers, and X the other columns that can be inputs.
type Roles struct {
	X, Y []*frame.Column
	// Taken have some other role, and Excluded have none.
	Taken, Excluded []*frame.Column
	// Inputs are among the default X whatever they hold. With Words, so is any text that has levels.
	Inputs []*frame.Column
	Words  bool
	// Swept says that someone set the inputs, and may have taken one through its values in order.
	// Only its name then shows that a column numbers the rows.
	Swept bool
}

// Choice is the columns in their roles. Their cells are not yet checked.
type Choice struct {
	X, Y            []*frame.Column
	LeftOut         []frame.LeftOut
	Notes, Warnings []gp.Warning
}

// Choose fills in the roles that are left open, and says why any column has none.
func Choose(f *frame.Frame, r Roles) (*Choice, error) {
	named := slices.Concat(r.X, r.Y, r.Taken, r.Excluded)
	for i, column := range named {
		if slices.Contains(named[:i], column) {
			return nil, fault.Errorf(gp.ErrData, "%s: column %s is named twice: give each column one role", f.Source(), safetext.Quote(column.Name()))
		}
	}
	c := &Choice{X: r.X, Y: r.Y}
	if len(c.Y) == 0 {
		if err := c.defaultTarget(f, f.Others(named, r.Inputs)); err != nil {
			return nil, err
		}
	}
	free := f.Others(named, c.Y)
	if len(r.X) == 0 {
		c.defaultInputs(free, r)
	} else {
		c.leaveOut(fault.Warn(fault.Reading, "not in %v", fault.Use("X", "")), free...)
	}
	c.leaveOut(fault.Warn(fault.Reading, "in %v", fault.Use("Exclude", "")), r.Excluded...)
	if len(c.X) == 0 {
		return nil, c.noInputs(f, free)
	}
	for _, column := range c.Y {
		if column.Kind() == frame.Time {
			return nil, fault.Errorf(gp.ErrData, "%s: column %s holds dates, which can only be inputs", f.Source(), safetext.Quote(column.Name()))
		}
	}
	return c, nil
}

func (c *Choice) leaveOut(reason gp.Warning, columns ...*frame.Column) {
	for _, column := range columns {
		c.LeftOut = append(c.LeftOut, frame.LeftOut{Name: column.Name(), Reason: reason})
	}
}

func (c *Choice) defaultTarget(f *frame.Frame, free []*frame.Column) error {
	free = slices.DeleteFunc(free, func(column *frame.Column) bool { return column.Aside() != "" })
	if len(free) == 0 {
		return fault.Errorf(gp.ErrData, "%s: no column is left to predict: name one with %v, and leave it out of %v",
			f.Source(), fault.Use("Y", ""), fault.Use("X", ""))
	}
	last := free[len(free)-1]
	target := last
	for _, column := range slices.Backward(free) {
		if numbers, _ := column.Censored(); numbers.Kind() == frame.Number {
			target = column
			break
		}
	}
	c.Y = []*frame.Column{target}
	if target == last || last.Kind() == frame.Time {
		return nil
	}
	words := slices.DeleteFunc(last.Words(), func(word string) bool { return word == "" })
	if last.Kind() == frame.String && len(words) > 0 && table.LooksMangled(words[0]) {
		return fault.Errorf(gp.ErrData, "%w: correct the column, or name another target with %v", last.Check(), fault.Use("Y", ""))
	}
	c.Warnings = append(c.Warnings, fault.Warn(fault.Reading, "the last column, %s, is %s, so %s is predicted instead (%v names another)",
		safetext.Quote(last.Name()), last.Kind(), safetext.Quote(target.Name()), fault.Use("Y", "")))
	return nil
}

func (c *Choice) defaultInputs(free []*frame.Column, r Roles) {
	reasons := make([]string, len(free))
	for j, column := range free {
		if !slices.Contains(r.Inputs, column) {
			reasons[j] = whyNoInput(column, r.Words)
		}
	}
	var inputs []*frame.Column
	for j, column := range free {
		if reasons[j] == "" {
			inputs = append(inputs, column)
		}
	}
	for j, reason := range reasons {
		var keep bool
		switch column := free[j]; reason {
		case numbering:
			keep = r.Swept && !namesACount(column.Name()) || !namesAnID(column.Name()) && !indexName.MatchString(column.Name()) && drifts(column, c.Y[0], inputs)
		case identifier:
			keep = isAQuantity(column, c.Y[0])
		case oneLevel:
			keep = TellingSpellings(column, c.Y[0]) != nil
		}
		if keep {
			reasons[j], inputs = "", append(inputs, free[j])
		}
	}
	for _, fallback := range []string{numbering, constant} { // better a poor input than none
		if j := slices.Index(reasons, fallback); j >= 0 && !slices.Contains(reasons, "") {
			reasons[j] = ""
		}
	}
	for j, column := range free {
		if reasons[j] == "" {
			c.X = append(c.X, column)
			continue
		}
		c.leaveOut(fault.Warn(fault.Reading, "%s", reasons[j]), column)
		if reasons[j] == numbering && drifts(column, c.Y[0], inputs) {
			c.Warnings = append(c.Warnings, fault.Warn(fault.Reading, "%s drifts with the order of the rows, which no input explains: if that is the "+
				"order in time, name %s among the inputs with %v", safetext.Quote(c.Y[0].Name()), safetext.Quote(column.Name()), fault.Use("X", "")))
		}
		if column.Kind() == frame.String {
			c.Warnings = append(c.Warnings, column.Warnings(true)...)
		}
	}
}

func (c *Choice) noInputs(f *frame.Frame, free []*frame.Column) error {
	target := safetext.Quote(c.Y[0].Name())
	if len(free) > 0 && free[len(free)-1].Check() != nil {
		return fault.Errorf(gp.ErrData, "%w, so only column %s is left, and a fit needs an input and a target", free[len(free)-1].Check(), target)
	}
	if len(c.LeftOut) > 0 {
		return fault.Errorf(gp.ErrData, "%s: only column %s is left, and a fit needs an input and a target: name an input with %v", f.Source(), target, fault.Use("X", ""))
	}
	return fault.Errorf(gp.ErrData, "%s has only %s, and a fit needs an input and a target: add a column, or name the separator with %v",
		f.Source(), safetext.QuoteAll(frame.Names(f.Columns())), fault.Use("Delimiter", ""))
}

// Summary returns what a report says of the choice, for that many rows. It has the notes
// of the chosen columns and of any others that are used.
func (c *Choice) Summary(f *frame.Frame, rows int, others ...*frame.Column) frame.Summary {
	s := frame.Summary{Source: f.Source(), Rows: rows, Inputs: frame.Names(c.X)}
	s.LeftOut = append([]frame.LeftOut{}, c.LeftOut...)
	s.Notes = append([]gp.Warning{}, f.Notes()...)
	if len(c.Y) > 0 && c.Y[0] != nil {
		s.Target = c.Y[0].Name()
	}
	for _, column := range slices.Concat(c.X, c.Y, others) {
		if column == nil {
			continue
		}
		s.Notes = append(s.Notes, column.Notes()...)
		if column.Kind() == frame.Time {
			s.Dates = append(s.Dates, column.Name())
		}
	}
	s.Notes = append(s.Notes, c.Notes...)
	return s
}
