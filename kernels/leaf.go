package kernels

import (
	"fmt"
	"slices"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
)

// form declares a family of kernels. With its formula, it is all that a new
// kernel needs: parameters, text form and checks follow from it.
type form struct {
	name, formula, use string
	setting            *setting // written before the parameters
	slots              []slot
	build              func(setting, values []float64) formula
	domain             func(x points.Set) error // nil: any inputs
	words              traits.Words
}

// slot declares a parameter.
type slot struct {
	name      string
	kind      Kind
	perColumn bool // one value, or one per column
	mayBeZero bool
	traits.Param
}

// setting declares an argument that is never fitted.
type setting struct {
	name      string
	initial   float64
	perColumn bool
	valid     func(float64) bool
	rule      string // completes "it must be"
}

// formula is the arithmetic of a kernel with its parameters in place.
type formula interface {
	Kernel
	tile.Kernel
	// traits returns those that the form does not state: all but Params and Words.
	traits() traits.Traits
}

// define adds f to the expression language.
func define(f form) *form {
	entry := Entry{Name: f.name, Formula: f.formula, Use: f.use}
	if f.setting != nil {
		entry.Args = append(entry.Args, f.setting.name)
	}
	for _, s := range f.slots {
		if s.kind == Unitless && s.Search == nil {
			panic("kernels: " + f.name + "." + s.name + " does not say where to search for its value")
		}
		entry.Args = append(entry.Args, s.name)
	}
	vocabulary[f.name] = word{entry, f.read}
	return &f
}

// new returns the kernel with the given setting and the values of each slot.
func (f *form) new(setting []float64, values ...[]float64) leaf {
	groups := make([][]Param, len(values))
	for i, group := range values {
		for _, v := range group {
			groups[i] = append(groups[i], Param{Value: v})
		}
	}
	return f.assemble(setting, groups)
}

// assemble names the parameters of each slot, and supplies what was left out.
func (f *form) assemble(setting []float64, groups [][]Param) leaf {
	l := leaf{form: f, setting: slices.Clone(setting)}
	if f.setting != nil && len(setting) == 0 {
		l.setting = []float64{f.setting.initial}
	}
	for i, s := range f.slots {
		group := groups[i]
		if len(group) == 0 {
			group = []Param{{Value: 1}}
		}
		for d, p := range group {
			p.Name, p.Kind = s.name, s.kind
			if len(group) > 1 {
				p.Name = fmt.Sprintf("%s[%d]", s.name, d)
			}
			l.params = append(l.params, p)
		}
		l.counts = append(l.counts, len(group))
	}
	l.formula = f.build(l.setting, valuesOf(l.params))
	return l
}

// leaf is a kernel of some form.
type leaf struct {
	formula
	form    *form
	setting []float64
	params  []Param
	counts  []int // how many of params each slot has
}

func (l leaf) size() int      { return len(l.params) }
func (l leaf) String() string { return display(l) }

func (l leaf) with(params []Param) term {
	l.params = renamed(params, l.params)
	l.formula = l.form.build(l.setting, valuesOf(params))
	return l
}

func (l leaf) describe() Node {
	n := Node{Name: l.form.name, Params: slices.Clone(l.params)}
	if s := l.form.setting; s != nil {
		n.Settings = map[string][]float64{s.name: slices.Clone(l.setting)}
	}
	return n
}

// Traits implements traits.Provider.
func (l leaf) Traits() traits.Traits {
	t := l.traits()
	t.Words = l.form.words
	for i, s := range l.form.slots {
		t.Params = append(t.Params, slices.Repeat([]traits.Param{s.Param}, l.counts[i])...)
	}
	return t
}

func (l leaf) check(x points.Set) error {
	if s := l.form.setting; s != nil {
		for _, v := range l.setting {
			if !s.valid(v) {
				return fmt.Errorf("%w: %s.%s is %v; it must be %s", ErrModel, l.form.name, s.name, v, s.rule)
			}
		}
		if err := l.checkCount(s.name, len(l.setting), x.Dim); err != nil {
			return err
		}
	}
	rest := l.params
	for i, s := range l.form.slots {
		for _, p := range rest[:l.counts[i]] {
			if err := p.check(l.form.name, s.mayBeZero); err != nil {
				return err
			}
		}
		if err := l.checkCount(s.name, l.counts[i], x.Dim); err != nil {
			return err
		}
		rest = rest[l.counts[i]:]
	}
	if l.form.domain != nil && x.Dim > 0 {
		return l.form.domain(x)
	}
	return nil
}

func (l leaf) checkCount(name string, count, columns int) error {
	if count > 1 && columns > 0 && count != columns {
		return fmt.Errorf("%w: %s.%s has %d values for %d input columns; give one, or one per column",
			ErrModel, l.form.name, name, count, columns)
	}
	return nil
}

// perColumn returns the value for column d of an argument that has one value,
// or one per column.
func perColumn(values []float64, d int) float64 {
	if len(values) == 1 {
		return values[0]
	}
	return values[d]
}

// The costs that several kernels share.
var (
	vectorCost = traits.Cost{Fixed: 3, PerColumn: 0.5} // a few passes of vector code
	sineCost   = traits.Cost{Fixed: 2, PerColumn: 3}   // a sine for each column
	scalarCost = traits.Cost{Fixed: 60, PerColumn: 2}  // one pair at a time
)
