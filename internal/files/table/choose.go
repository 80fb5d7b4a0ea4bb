package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/covary/internal/files/safetext"
)

// Roles names columns by name or position. What is left empty gets its default:
// Y is the last column of numbers, and X the other numbers and dates.
type Roles struct {
	X         []string // each a column, or several with commas between
	Y         string
	Companion string // optional: numbers that go with Y and are not negative, such as its error bars
	ManyY     bool   // Y may be a list too
}

// Choice is the columns in their roles.
type Choice struct {
	X            []*Column
	Y, Companion *Column   // nil if there is none
	MoreY        []*Column // the targets after the first
	LeftOut      []LeftOut
	Warnings     []string
}

// LeftOut is a column that is not used, and why.
type LeftOut struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Used returns the inputs, then the target and the error bars if there are any.
func (c *Choice) Used() []*Column {
	used := slices.Concat(c.X, []*Column{c.Y, c.Companion}, c.MoreY)
	return slices.DeleteFunc(used, func(c *Column) bool { return c == nil })
}

// Choose gives the columns their roles, and checks those that it uses.
func (t *Table) Choose(r Roles) (*Choice, error) {
	c, err := t.findRoles(r)
	if err != nil {
		return nil, err
	}
	if c.Y == nil {
		if err := t.defaultTarget(c); err != nil {
			return nil, err
		}
	}
	if len(r.X) == 0 {
		t.defaultInputs(c)
	} else {
		for _, column := range t.unused(c) {
			c.LeftOut = append(c.LeftOut, LeftOut{column.Name, "not in --x"})
		}
	}
	for _, column := range c.Used() {
		if err := column.Check(); err != nil {
			return nil, err
		}
	}
	if len(c.X) == 0 {
		return nil, t.noInputs(c)
	}
	for _, column := range c.Used()[len(c.X):] {
		if column.Kind == Date {
			return nil, badData("%s: %s holds dates, which can only be inputs", t.Source, column.label())
		}
	}
	return c, nil
}

// FindAll returns the columns of some lists, which have commas between the names.
func (t *Table) FindAll(lists ...string) (columns []*Column, err error) {
	for _, list := range lists {
		names := strings.Split(list, ",")
		if whole, _ := t.Lookup(list); whole != nil { // the name has a comma in it
			names = []string{list}
		}
		for _, name := range names {
			column, err := t.Find(name)
			if err != nil {
				return nil, err
			}
			columns = append(columns, column)
		}
	}
	return columns, nil
}

func (t *Table) findRoles(r Roles) (c *Choice, err error) {
	c = &Choice{}
	if c.X, err = t.FindAll(r.X...); err != nil {
		return nil, err
	}
	if r.Y != "" {
		targets, err := t.FindAll(r.Y)
		if err != nil {
			return nil, err
		}
		c.Y, c.MoreY = targets[0], targets[1:]
	}
	if len(c.MoreY) > 0 && !r.ManyY {
		return nil, badData("--y takes one column here: run the command for each")
	}
	if r.Companion != "" {
		if c.Companion, err = t.Find(r.Companion); err != nil {
			return nil, err
		}
	}
	used := c.Used()
	for i, column := range used {
		if slices.Contains(used[:i], column) {
			return nil, badData("%s: %s is named twice: give each column one role", t.Source, column.label())
		}
	}
	return c, nil
}

func (t *Table) unused(c *Choice) []*Column {
	used := map[*Column]bool{}
	for _, column := range c.Used() {
		used[column] = true
	}
	return slices.DeleteFunc(slices.Clone(t.Columns), func(column *Column) bool { return used[column] })
}

func (t *Table) defaultTarget(c *Choice) error {
	free := t.unused(c)
	if len(free) == 0 {
		return badData("%s: no column is left to predict: name one with --y, and leave it out of --x", t.Source)
	}
	// A workbook's TRUE and FALSE serve as numbers, but after the data they are a remark.
	for j := len(free) - 1; j+len(c.X) >= 2 && j > 0 && (free[j].truths > 0 || !free[j].Kind.isValue()); j-- {
		if free[j].truths > 0 {
			free[j].Kind = Text
		}
	}
	last := free[len(free)-1]
	c.Y = last
	for _, column := range slices.Backward(free) {
		if column.Kind == Number {
			c.Y = column
			break
		}
	}
	if c.Y != last && last.Kind != Date && last.Kind != Category && last.clockOf == nil {
		if last.Kind == Text && LooksMangled(last.kinds[Text].text) {
			return fmt.Errorf("%w: correct the column, or name another target with --y", last.Check())
		}
		c.Warnings = append(c.Warnings, fmt.Sprintf("the last column, %s, is %s, so %s is predicted instead (--y names another)",
			safetext.Quote(last.Name), last.Kind, safetext.Quote(c.Y.Name)))
	}
	return nil
}

func (t *Table) defaultInputs(c *Choice) {
	free := t.unused(c)
	reasons := make([]string, len(free))
	for j, column := range free {
		reasons[j] = column.whyNoInput()
	}
	for _, fallback := range []string{rowIndex, constant} {
		if j := slices.Index(reasons, fallback); j >= 0 && !slices.Contains(reasons, "") {
			reasons[j] = ""
		}
	}
	for j, column := range free {
		if reasons[j] == "" {
			c.X = append(c.X, column)
			continue
		}
		c.LeftOut = append(c.LeftOut, LeftOut{column.Name, reasons[j]})
		if column.Kind == Text && column.unitsWarning().Message != "" {
			c.Warnings = append(c.Warnings, column.unitsWarning().Message)
		}
	}
}

const (
	rowIndex = "row index"
	constant = "constant"
)

// whyNoInput says why a column is no input by default, or returns "".
func (c *Column) whyNoInput() string {
	if c.clockOf != nil {
		return "joined to its date"
	}
	if c.Kind == Empty || c.Kind == Text {
		return c.Kind.String()
	}
	if c.fault != nil || c.Kind == Category {
		return "" // so that any fault is reported
	}
	first, seen := c.Value(c.kinds[c.Kind].row), 0.0
	// An index that the header marks as one may have lost rows. Years are not an index.
	named := slices.Contains(indexNames, strings.ToLower(c.Name)) || c.table.Named && c.Name == "column1" && first < 1000
	counts, same := c.Kind == Number && (named || first == 0 || first == 1), true
	for row := 0; row < c.values.n && (counts || same); row++ {
		if v := c.Value(row); !math.IsNaN(v) {
			counts = counts && (v == first+seen || named && v == math.Floor(v))
			same = same && v == first
			seen++
		}
	}
	switch {
	case c.values.n == 1:
		return ""
	case same:
		return constant
	case counts:
		return rowIndex
	}
	return ""
}

var indexNames = []string{"#", "id", "row", "rownames", "unnamed: 0"}

func (t *Table) noInputs(c *Choice) error {
	if free := t.unused(c); len(free) > 0 {
		return fmt.Errorf("%w, so only %s is left, and a fit needs an input and a target", free[len(free)-1].Check(), c.Y.label())
	}
	return badData("%s has only %s, and a fit needs an input and a target: add a column, or name the separator with --delimiter",
		t.Source, quoteAll(Names(t.Columns)))
}
