package observation

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/observation/scale"
)

// Outputs give each code 0, 1, 2, … in one input column its own scale and bounds.
type Outputs struct {
	Column int
	Each   []Output
}

// Output is what one of several has of its own.
type Output struct {
	Scale            scale.Scale // nil: the model's
	Bounds           predictive.Bounds
	Binary, Gaussian bool
}

// ForOutput returns how the output with that code is observed. It keeps to the model's bounds as well as to its own.
func (m Model) ForOutput(code float64) Model {
	all := m.Outputs
	m.Outputs = nil
	if all == nil || !(code >= 0 && code < float64(len(all.Each)) && code == math.Trunc(code)) {
		return m
	}
	own := all.Each[int(code)]
	if own.Binary {
		own.Scale, own.Bounds = scale.Plain, predictive.Bounds{Low: 0, High: 1}
	}
	if _, heavy := m.Likelihood.(likelihood.Weighted); heavy && (own.Gaussian || own.Binary) {
		m.Likelihood = nil
	}
	m.Scale, m.Bounds, m.binary = cmp.Or(own.Scale, m.Scale), m.Bounds.And(own.Bounds), own.Binary
	return m
}

// inRow returns how y is observed at point i.
func (m Model) inRow(x points.Set, i int) Model {
	if m.Outputs == nil {
		return m
	}
	return m.ForOutput(x.At(i, m.Outputs.Column))
}

// heavyRows returns the rows whose noise has heavy tails, in a group for each output that has its own scale.
func (m Model) heavyRows(x points.Set) [][]int {
	if _, heavy := m.Likelihood.(likelihood.Weighted); !heavy {
		return nil
	}
	if m.Outputs == nil {
		return [][]int{points.UpTo(x.Len)}
	}
	groups := map[float64][]int{}
	for i, code := range x.Column(m.Outputs.Column) {
		if m.ForOutput(code).Likelihood != nil {
			groups[code] = append(groups[code], i)
		}
	}
	return slices.SortedFunc(maps.Values(groups), slices.Compare)
}

// linearAt is [Model.Linear] for the outputs at some points.
func (m Model) linearAt(x points.Set) bool {
	return !slices.ContainsFunc(points.UpTo(x.Len), func(i int) bool { return !m.inRow(x, i).Linear() })
}

// isPlain reports whether every row is modelled as it is.
func (m Model) isPlain() bool { return m.Scale == scale.Plain && m.Outputs == nil }

func (m Model) checkOutputs(columns int) error {
	if m.Outputs == nil {
		return nil
	}
	if column := m.Outputs.Column; column < 0 || (columns > 0 && column >= columns) {
		return fmt.Errorf("%w: the scale goes by column %d (counted from 0), and there are %d columns", fault.ErrModel, column, columns)
	}
	if m.Discrete() || m.Direction() {
		return fmt.Errorf("%w: the %s likelihood takes no scale for each output; leave those out", fault.ErrModel, m.Likelihood.Name())
	}
	for code := range m.Outputs.Each {
		if err := m.ForOutput(float64(code)).Check(columns); err != nil {
			return err
		}
	}
	return nil
}
