package kernels

import (
	"fmt"
	"slices"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
)

// leaf is a kernel of some form.
type leaf struct {
	formula
	form     *form
	settings [][]float64
	params   []Param
	counts   []int // how many of params each slot has
}

func (l leaf) size() int      { return len(l.params) }
func (l leaf) String() string { return display(l) }

func (l leaf) with(params []Param) term {
	l.params = renamed(params, l.params)
	return l.built()
}

// built returns l with the formula of its parameters.
func (l leaf) built() leaf {
	settings, values := slices.Concat(l.settings...), valuesOf(l.params)
	last := len(values) - 1
	if last < 0 || l.params[last].Kind != Angle {
		l.formula = l.form.build(settings, values)
		return l
	}
	l.formula = newRotated(l.form.build(settings, values[:last]).(radial), values[last])
	return l
}

func (l leaf) describe() Node {
	n := Node{Name: l.form.name, Params: slices.Clone(l.params)}
	if len(l.settings) > 0 {
		n.Settings = map[string][]float64{}
	}
	for i, s := range l.form.settings {
		n.Settings[s.name] = slices.Clone(l.settings[i])
	}
	return n
}

// Traits implements traits.Provider.
func (l leaf) Traits() traits.Traits {
	t := l.traits()
	t.Words = l.form.words
	if t.Params != nil {
		return t
	}
	for i, s := range l.form.slots {
		t.Params = append(t.Params, slices.Repeat([]traits.Param{s.Param}, l.counts[i])...)
	}
	return t
}

func (l leaf) check(x points.Set) error {
	for i, s := range l.form.settings {
		for _, v := range l.settings[i] {
			if !s.valid(v) {
				return fmt.Errorf("%w: %s.%s is %v; it must be %s", ErrModel, l.form.name, s.name, v, s.rule)
			}
		}
		if err := l.checkCount(s.name, len(l.settings[i]), x.Dim); err != nil {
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
		if err := l.checkSlot(s, l.counts[i], x.Dim); err != nil {
			return err
		}
		rest = rest[l.counts[i]:]
	}
	if _, ok := l.formula.(rotated); ok {
		return checkRotated(l.form.name, x)
	}
	if l.form.domain != nil && x.Dim > 0 {
		return l.form.domain(x)
	}
	return nil
}

func (l leaf) checkSlot(s slot, count, columns int) error {
	if s.initial == nil {
		return l.checkCount(s.name, count, columns)
	}
	if want := len(s.initial(slices.Concat(l.settings...))); count != want {
		return fmt.Errorf("%w: %s.%s has %d values; give one, or all %d", ErrModel, l.form.name, s.name, count, want)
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
