package kernels

import (
	"fmt"
	"slices"

	"example.com/covary/internal/numeric/jet"
	"example.com/covary/kernels/basis"
)

// This file differentiates, by an input, the kernels that are made of
// others. The formulas of the leaves are in slope_formulas.go.

// smooth is a formula whose functions have a slope.
type smooth interface {
	jet(x, y []jet.Number) jet.Number
}

// Jet implements jet.Provider.
func (l leaf) Jet(moving []bool) (jet.Kernel, error) {
	if !slices.Contains(moving, true) {
		return heldStill(l, len(moving)), nil
	}
	if l.traits().Codes {
		return nil, fmt.Errorf("%w: %s reads this input as a category, which has no slope", ErrUnsupported, l.form.name)
	}
	formula, ok := l.formula.(smooth)
	if r, isRadial := l.formula.(interface{ isSmooth() bool }); isRadial {
		ok = r.isSmooth()
	}
	if !ok {
		return nil, fmt.Errorf("%w: the functions of %s have no slope, as they are jagged; "+
			"use a smoother kernel for this input, such as matern32, matern52 or rbf", ErrUnsupported, l.form.name)
	}
	return formula.jet, nil
}

// Jet implements jet.Provider. A custom kernel has no slope: finite differences would
// hide that it is not differentiable, so they are not tried.
func (k foreign) Jet(moving []bool) (jet.Kernel, error) {
	if slices.Contains(moving, true) {
		return nil, fmt.Errorf("%w: a custom kernel has no known slope; take differences of the joint distribution instead", ErrUnsupported)
	}
	return heldStill(k, len(moving)), nil
}

// heldStill is the jet of a kernel none of whose columns move.
func heldStill(k Kernel, columns int) jet.Kernel {
	left, right := make([]float64, columns), make([]float64, columns)
	return func(x, y []jet.Number) jet.Number {
		for d := range x {
			left[d], right[d] = x[d].Value, y[d].Value
		}
		return jet.Constant(k.Eval(left, right))
	}
}

// Jet implements jet.Provider.
func (k sum) Jet(moving []bool) (jet.Kernel, error) { return k.joinJets(moving, jet.Number.Plus) }

// Jet implements jet.Provider.
func (k product) Jet(moving []bool) (jet.Kernel, error) { return k.joinJets(moving, jet.Number.Times) }

func (o operands) joinJets(moving []bool, join func(a, b jet.Number) jet.Number) (jet.Kernel, error) {
	parts := make([]jet.Kernel, len(o))
	for i, part := range o {
		var err error
		parts[i], err = jetOf(part, moving)
		if err != nil {
			return nil, err
		}
	}
	return func(x, y []jet.Number) jet.Number {
		joined := parts[0](x, y)
		for _, part := range parts[1:] {
			joined = join(joined, part(x, y))
		}
		return joined
	}, nil
}

func jetOf(k term, moving []bool) (jet.Kernel, error) {
	provider, ok := k.(jet.Provider)
	if !ok {
		return foreign{Kernel: k}.Jet(moving)
	}
	return provider.Jet(moving)
}

// Jet implements jet.Provider.
func (k selection) Jet(moving []bool) (jet.Kernel, error) {
	picked := make([]bool, len(k.columns))
	for d, c := range k.columns {
		picked[d] = moving[c]
	}
	return mappedJet(k.inner, picked, func(dst, x []jet.Number) {
		for d, c := range k.columns {
			dst[d] = x[c]
		}
	})
}

// mappedJet is the jet of inner on other coordinates, of which the marked ones move.
func mappedJet(inner term, moving []bool, coordinates func(dst, x []jet.Number)) (jet.Kernel, error) {
	k, err := jetOf(inner, moving)
	if err != nil {
		return nil, err
	}
	left, right := make([]jet.Number, len(moving)), make([]jet.Number, len(moving))
	return func(x, y []jet.Number) jet.Number {
		coordinates(left, x)
		coordinates(right, y)
		return k(left, right)
	}, nil
}

// Jet implements jet.Provider.
func (k features) Jet(moving []bool) (jet.Kernel, error) {
	slopes := make([]basis.Basis, len(moving)) // nil for a column that stays
	for d, moves := range moving {
		if !moves {
			continue
		}
		var err error
		slopes[d], err = basis.Slope(k.basis, d)
		if err != nil {
			return nil, err
		}
	}
	m := k.basis.Len(len(moving))
	point, phi := make([]float64, len(moving)), make([]float64, m)
	evaluate := func(dst, x []jet.Number) {
		for d := range x {
			point[d] = x[d].Value
		}
		k.basis.Eval(phi, point)
		for j, v := range phi {
			dst[j] = jet.Constant(v)
		}
		for d, slope := range slopes {
			if slope == nil {
				continue
			}
			slope.Eval(phi, point)
			for j, v := range phi {
				dst[j] = dst[j].Plus(x[d].Chain(0, v, 0))
			}
		}
	}
	left, right := make([]jet.Number, m), make([]jet.Number, m)
	return func(x, y []jet.Number) jet.Number {
		evaluate(left, x)
		evaluate(right, y)
		return dotProduct.jet(left, right)
	}, nil
}
