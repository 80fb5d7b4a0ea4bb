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
	settings           []setting // written before the parameters
	slots              []slot
	build              func(settings, values []float64) formula // both in the order declared
	domain             func(x points.Set) error                 // nil: any inputs
	words              traits.Words
}

// slot declares a parameter.
type slot struct {
	name      string
	kind      Kind
	perColumn bool // one value, or one per column
	mayBeZero bool
	optional  bool // it has no value unless one is given
	// initial is for a list whose length the settings decide: it returns the
	// values that stand if none are given. One value stands for all.
	initial func(settings []float64) []float64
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
	// traits returns those that the form does not state: all but Words, and
	// Params only if they depend on the values.
	traits() traits.Traits
}

// define adds f to the expression language.
func define(f form) *form {
	entry := Entry{Name: f.name, Formula: f.formula, Use: f.use}
	for _, s := range f.settings {
		entry.Args = append(entry.Args, s.name)
	}
	for _, s := range f.slots {
		if s.kind == Unitless && s.Search == nil && s.initial == nil {
			panic("kernels: " + f.name + "." + s.name + " does not say where to search for its value")
		}
		entry.Args = append(entry.Args, s.name)
	}
	vocabulary[f.name] = word{entry, f.read}
	return &f
}

// new returns the kernel with the given setting, if it has one, and the values of each slot.
func (f *form) new(setting []float64, values ...[]float64) leaf {
	groups := make([][]Param, len(values))
	for i, group := range values {
		for _, v := range group {
			groups[i] = append(groups[i], Param{Value: v})
		}
	}
	return f.assemble([][]float64{setting}, groups)
}

// assemble names the parameters of each slot, and supplies what was left out.
func (f *form) assemble(settings [][]float64, groups [][]Param) leaf {
	l := leaf{form: f}
	for i, s := range f.settings {
		l.settings = append(l.settings, slices.Clone(settings[i]))
		if len(settings[i]) == 0 {
			l.settings[i] = []float64{s.initial}
		}
	}
	flat := slices.Concat(l.settings...)
	for i, s := range f.slots {
		var group []Param
		if i < len(groups) {
			group = s.complete(groups[i], flat)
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
	return l.built()
}

// complete returns the slot's parameters, given those that were written.
func (s slot) complete(given []Param, settings []float64) []Param {
	initial := []float64{1}
	if s.initial != nil {
		initial = s.initial(settings)
	}
	if s.optional {
		return given
	}
	switch len(given) {
	case 0:
		for _, v := range initial {
			given = append(given, Param{Value: v})
		}
	case 1:
		given = slices.Repeat(given, len(initial))
	}
	return given
}
