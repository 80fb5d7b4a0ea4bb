package kernels

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/kernels/basis"
)

// Basis returns the kernel φ(x)·φ(y): the covariance of a sum of the basis
// functions with independent weights of variance 1. [Scale] sets that variance.
// A pair costs O(M) for M functions.
func Basis(b basis.Basis) Kernel { return features{b} }

const basisName = "basis"

func init() {
	entry := Entry{Name: basisName, Args: []string{"functions"}, Formula: "φ(x)·φ(y)", Use: "weighted sums of basis functions"}
	vocabulary[basisName] = word{entry, func(call expr.Node, args map[string]expr.Node) (term, error) {
		arg, ok := args["functions"]
		if !ok {
			return nil, call.Errorf("basis needs its functions, as in basis(polynomial(degree=3))")
		}
		b, err := basis.Parse(arg.Named("").String())
		if err != nil {
			return nil, fmt.Errorf("in the functions of basis: %w", err)
		}
		return features{b}, nil
	}}
}

type features struct{ basis basis.Basis }

func (k features) size() int                { return 0 }
func (k features) with([]Param) term        { return k }
func (k features) check(x points.Set) error { return basis.Check(k.basis, x.Dim) }
func (k features) describe() Node           { return Node{Name: basisName, Basis: k.basis} }
func (k features) String() string           { return display(k) }

func (k features) Eval(x, y []float64) float64 {
	m := k.basis.Len(len(x))
	phi := make([]float64, 2*m)
	k.basis.Eval(phi[:m], x)
	k.basis.Eval(phi[m:], y)
	return floats.Dot(phi[:m], phi[m:])
}

func (k features) Fill(dst []float64, t tile.Tile) {
	m := k.basis.Len(t.X.Dim)
	point, right := t.Take(t.X.Dim), t.Take(m)
	left := linalg.Wrap(t.X.Len, m, t.Take(t.X.Len*m))
	for i := range t.X.Len {
		k.basis.Eval(left.Row(i), t.X.Point(point, i))
	}
	for j := range t.Y.Len {
		k.basis.Eval(right, t.Y.Point(point, j))
		for i := range t.X.Len {
			dst[i*t.Y.Len+j] = vecmath.Dot(left.Row(i), right)
		}
	}
}

func (k features) Differentiate(dst []float64, t tile.Tile, _, _ []float64) { k.Fill(dst, t) }

// Traits implements traits.Provider.
func (k features) Traits() traits.Traits {
	t := traits.Traits{Cost: scalarCost, Words: traits.Words{Noun: "a weighted sum of basis functions"}}
	if powers, ok := k.basis.(interface{ Degree() int }); ok {
		t.Degree = powers.Degree()
	}
	return t
}
