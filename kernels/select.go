package kernels

import (
	"fmt"
	"slices"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
)

// Select returns k applied to the given input columns only, counted from 0.
func Select(columns []int, k Kernel) Kernel { return selection{slices.Clone(columns), lift(k)} }

const selectName = "select"

func init() {
	entry := Entry{
		Name: selectName, Args: []string{"columns", "kernel"},
		Formula: "the kernel on those columns, by name or counted from 0", Use: "different structure in different inputs",
	}
	vocabulary[selectName] = word{entry, func(call expr.Node, args map[string]expr.Node) (term, error) {
		if len(args) < 2 {
			return nil, call.Errorf("select needs columns and a kernel, as in select([0, 2], rbf)")
		}
		var columns []int
		for _, item := range args["columns"].Elements() {
			if item.Kind == expr.Call || item.Kind == expr.Quoted {
				return nil, item.Errorf("a column's name needs data: give its number from 0, or use optimize.Complete with labels")
			}
			column, err := item.Int()
			if err != nil {
				return nil, err
			}
			columns = append(columns, column)
		}
		inner, err := read(args["kernel"])
		return selection{columns, inner}, err
	}}
}

type selection struct {
	columns []int
	inner   term
}

func (k selection) size() int                { return k.inner.size() }
func (k selection) with(params []Param) term { return selection{k.columns, k.inner.with(params)} }
func (k selection) String() string           { return display(k) }

func (k selection) describe() Node {
	columns := make([]float64, len(k.columns))
	for i, c := range k.columns {
		columns[i] = float64(c)
	}
	return Node{Name: selectName, Settings: map[string][]float64{"columns": columns}, Parts: []Kernel{k.inner}}
}

// Traits implements traits.Provider.
func (k selection) Traits() traits.Traits {
	return traits.Traits{Operator: traits.Mapping, Picks: k.columns}
}

func (k selection) check(x points.Set) error {
	if len(k.columns) == 0 {
		return fmt.Errorf("%w: select needs at least one column", ErrModel)
	}
	seen := make(map[int]bool, len(k.columns))
	for _, c := range k.columns {
		switch {
		case c < 0 || seen[c]:
			return fmt.Errorf("%w: select has column %d; columns are counted from 0 and named once", ErrModel, c)
		case x.Dim > 0 && c >= x.Dim:
			return fmt.Errorf("%w: select has column %d, but the %d input columns are counted from 0", ErrModel, c, x.Dim)
		}
		seen[c] = true
	}
	if len(k.columns) == 1 && x.Len > 0 { // it needs no copy
		return k.inner.check(points.Values(x.Column(k.columns[0])))
	}
	return k.inner.check(k.narrow(x, make([]float64, x.Len*len(k.columns))))
}

// narrow copies the chosen columns of x into space.
func (k selection) narrow(x points.Set, space []float64) points.Set {
	chosen := points.Set{Len: x.Len, Dim: len(k.columns), Stride: x.Len, Data: space}
	if x.Len > 0 {
		for d, c := range k.columns {
			copy(chosen.Column(d), x.Column(c))
		}
	}
	return chosen
}

func (k selection) narrowTile(t tile.Tile) tile.Tile {
	t.X = k.narrow(t.X, t.Take(t.X.Len*len(k.columns)))
	t.Y = k.narrow(t.Y, t.Take(t.Y.Len*len(k.columns)))
	return t
}

func (k selection) Eval(x, y []float64) float64 {
	n := len(k.columns)
	both := make([]float64, 2*n)
	for d, c := range k.columns {
		both[d], both[n+d] = x[c], y[c]
	}
	return k.inner.Eval(both[:n:n], both[n:])
}

func (k selection) Fill(dst []float64, t tile.Tile) { k.inner.Fill(dst, k.narrowTile(t)) }

func (k selection) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	k.inner.Differentiate(dst, k.narrowTile(t), w, grad)
}
