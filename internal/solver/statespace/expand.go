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

// expander multiplies a kernel out, numbering its parameters from left to right.
type expander struct {
	params int
	// shortest, unless 0, replaces each longer periodic length that fitting may lower to it.
	shortest float64
}

// multiply returns the terms of k times the sum of the given terms.
func (e *expander) multiply(terms []term, k kernels.Kernel) (product []term, err error) {
	node := kernels.Describe(k)
	switch node.Name {
	case "sum":
		for _, part := range node.Parts {
			more, err := e.multiply(terms, part)
			if err != nil {
				return nil, err
			}
			if product = append(product, more...); countStates(product) > maxStates {
				return nil, errTooManyStates
			}
		}
		return product, nil
	case "product", "select": // of one column, select can only pick that one
		if len(node.Settings["columns"]) > 1 {
			return nil, fmt.Errorf("%w: the state-space solver takes no select of several columns; %s", fault.ErrUnsupported, otherSolvers)
		}
		for _, part := range node.Parts {
			if terms, err = e.multiply(terms, part); err != nil {
				return nil, err
			}
		}
		return terms, nil
	}
	product = slices.Clone(terms)
	for i := range product {
		if err := e.multiplyByLeaf(&product[i], node, tree.TraitsOf(k).StateSpace); err != nil {
			return nil, err
		}
	}
	if e.params += len(node.Params); countStates(product) > maxStates {
		return nil, errTooManyStates
	}
	return product, nil
}

// multiplyByLeaf changes t, but none of the slices that it shares with other terms.
func (e *expander) multiplyByLeaf(t *term, leaf kernels.Node, form traits.StateSpace) error {
	walks := t.walks
	switch order := maternOrder(leaf); {
	case order > 0:
		t.materns = with(t.materns, newMatern(order, leaf.Params[0].Value, e.params))
		t.order *= order
	case leaf.Name == "constant":
		t.waves = modulate(t.waves, []line{{share: 1, value: leaf.Params[0].Value, slope: 1}}, e.params, false)
	case leaf.Name == "cosine":
		t.cycles = with(t.cycles, cycle{period: leaf.Params[0].Value, param: e.params, top: 1})
		t.waves = modulate(t.waves, []line{{harmonic: -1, share: 0.5, value: 0.5}, {harmonic: 1, share: 0.5, value: 0.5}}, e.params, true)
	case leaf.Name == "periodic":
		length := leaf.Params[0]
		if e.shortest > 0 && !length.Fixed {
			length.Value = min(length.Value, max(length.Min, e.shortest))
		}
		lines, err := periodicLines(length.Value)
		if err != nil {
			return err
		}
		t.cycles = with(t.cycles, cycle{period: leaf.Params[1].Value, param: e.params + 1, top: len(lines) / 2})
		t.waves = modulate(t.waves, lines, e.params, true)
	case form.Process == traits.Harmonics:
		t.cycles = with(t.cycles, cycle{period: leaf.Params[1].Value, param: e.params + 1, top: len(form.Weights)})
		t.waves = modulate(t.waves, harmonicLines(form), e.params, true)
	case leaf.Name == "linear":
		t.centers = with(t.centers, append(leaf.Settings["center"], 0)[0])
	case leaf.Name == "brownian":
		t.walks = true
	default:
		return fmt.Errorf("%w: the state-space solver has no form for the %s kernel; build the kernel from matern12, matern32, "+
			"matern52, periodic, cosine, linear, brownian and constants, or %s", fault.ErrUnsupported, leaf.Name, otherSolvers)
	}
	if (t.walks && len(t.materns) > 0) || (walks && leaf.Name == "brownian") {
		return fmt.Errorf("%w: the state-space solver cannot multiply brownian by a Matérn kernel or by itself; add them instead, or %s",
			fault.ErrUnsupported, otherSolvers)
	}
	return nil
}

// maternOrder returns ν + ½ for the Matérn kernels that have a form, and else 0.
func maternOrder(leaf kernels.Node) int {
	if leaf.Name == "matern" {
		return 1 + slices.Index([]float64{0.5, 1.5, 2.5}, leaf.Settings["nu"][0])
	}
	return 1 + slices.Index([]string{"matern12", "matern32", "matern52"}, leaf.Name)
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
