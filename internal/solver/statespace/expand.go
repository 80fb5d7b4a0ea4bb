package statespace

import (
	"fmt"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

// maxStates is the largest state that the solver takes.
const maxStates = 256

const otherSolvers = "use the dense or inducing solver"

var errTooManyStates = fmt.Errorf("%w: the state-space solver takes at most %d states, and this kernel needs more; "+
	"raise the length of its periodic parts, multiply fewer kernels together, or %s", fault.ErrUnsupported, maxStates, otherSolvers)

// findTimeColumn returns the one column along which the kernel's processes and
// cycles run. Constants and envelopes take any columns.
func findTimeColumn(root *tree.Node) (int, error) {
	var columns []int
	for _, leaf := range root.Leaves() {
		switch leaf.StateSpace.Process {
		case traits.NoProcess:
			return 0, noForm(leaf)
		case traits.Level, traits.Line, traits.Envelope:
		default:
			columns = append(columns, leaf.Columns...)
		}
	}
	slices.Sort(columns)
	columns = slices.Compact(columns)
	switch len(columns) {
	case 0:
		return 0, nil // any order will do
	case 1:
		return columns[0], nil
	default:
		return 0, fmt.Errorf("%w: the state-space solver takes one input column, not %d, in all but linear, after and before; "+
			"choose it with select, or %s", fault.ErrUnsupported, len(columns), otherSolvers)
	}
}

// expander multiplies a kernel out into a sum of terms.
type expander struct {
	// shortest, unless 0, replaces each longer periodic length that fitting may lower to it.
	shortest float64
}

// multiply returns the terms of the node's kernel times the sum of the given terms.
func (e *expander) multiply(terms []term, node *tree.Node) (product []term, err error) {
	switch {
	case node.StateSpace.Process == traits.Line: // a sum over its columns
		for d, column := range node.Columns {
			centers := node.StateSpace.Centers
			for _, t := range terms {
				t.envelopes = with(t.envelopes, lineEnvelope(column, centers[min(d, len(centers)-1)]))
				product = append(product, t)
			}
		}
	case node.Operator == traits.Leaf:
		product = slices.Clone(terms)
		for i := range product {
			if err := e.multiplyByLeaf(&product[i], node); err != nil {
				return nil, err
			}
		}
	case node.Operator == traits.Sum:
		for _, part := range node.Parts {
			more, err := e.multiply(terms, part)
			if err != nil {
				return nil, err
			}
			product = append(product, more...)
			if countStates(product) > maxStates {
				break
			}
		}
	case node.Operator == traits.Product || node.Picks != nil: // the leaves know their columns
		product = terms
		for _, part := range node.Parts {
			product, err = e.multiply(product, part)
			if err != nil {
				return nil, err
			}
		}
	default:
		return nil, noForm(node)
	}
	if countStates(product) > maxStates {
		return nil, errTooManyStates
	}
	return product, nil
}

func noForm(node *tree.Node) error {
	if node.Globe {
		return fmt.Errorf("%w: the state-space solver runs along one input, and a place on the globe has two; %s", fault.ErrUnsupported, otherSolvers)
	}
	return fmt.Errorf("%w: the state-space solver has no form for the %s kernel; build the kernel from matern12, matern32, "+
		"matern52, periodic, seasonal, cosine, linear, brownian, after, before and constants, or %s", fault.ErrUnsupported, node.Name, otherSolvers)
}

// multiplyByLeaf changes t, but none of the slices that it shares with other terms.
func (e *expander) multiplyByLeaf(t *term, leaf *tree.Node) error {
	form, walkedBefore := leaf.StateSpace, t.walks
	switch form.Process {
	case traits.Matern:
		t.materns = with(t.materns, newMatern(form.Order, leaf.Own[0].Value, leaf.From))
		t.order *= form.Order
	case traits.Level:
		t.waves = modulate(t.waves, []line{{share: 1, value: leaf.Own[0].Value, slope: 1}}, leaf.From, false)
	case traits.Cosine:
		t.multiplyByCycle(leaf, []line{{harmonic: -1, share: 0.5, value: 0.5}, {harmonic: 1, share: 0.5, value: 0.5}})
	case traits.Periodic:
		lines, err := periodicLines(e.periodicLength(leaf.Own[0]))
		if err != nil {
			return err
		}
		t.multiplyByCycle(leaf, lines)
	case traits.Harmonics:
		t.multiplyByCycle(leaf, harmonicLines(form))
	case traits.Envelope:
		t.envelopes = with(t.envelopes, envelope{column: leaf.Columns[0], at: form.Amplitude, param: leaf.From, params: len(leaf.Own)})
	case traits.Walk:
		t.walks = true
	default:
		return noForm(leaf)
	}
	if (t.walks && len(t.materns) > 0) || (walkedBefore && form.Process == traits.Walk) {
		return fmt.Errorf("%w: the state-space solver cannot multiply brownian by a Matérn kernel or by itself; add them instead, or %s",
			fault.ErrUnsupported, otherSolvers)
	}
	return nil
}

func (e *expander) periodicLength(length kernels.Param) float64 {
	if e.shortest == 0 || length.Fixed {
		return length.Value
	}
	return min(length.Value, max(length.Min, e.shortest))
}

// multiplyByCycle multiplies t by a Fourier series, whose highest harmonic comes
// last. The period is the leaf's last parameter.
func (t *term) multiplyByCycle(leaf *tree.Node, lines []line) {
	period := leaf.Own[len(leaf.Own)-1]
	t.cycles = with(t.cycles, cycle{period: period.Value, param: leaf.To - 1, top: lines[len(lines)-1].harmonic})
	t.waves = modulate(t.waves, lines, leaf.From, true)
}

// countStates is for terms whose waves are still two-sided, and so one per channel.
func countStates(terms []term) (states int) {
	for i := range terms {
		states += terms[i].order * len(terms[i].waves)
	}
	return states
}

// with is append that never writes into the array of list.
func with[T any](list []T, item T) []T { return append(slices.Clip(list), item) }
