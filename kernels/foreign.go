package kernels

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// foreign lifts a kernel from another package, using whichever optional
// interfaces it has. It keeps the bounds and fixed flags on the kernel's behalf.
type foreign struct {
	Kernel
	params []Param
}

func newForeign(k Kernel) foreign {
	f := foreign{Kernel: k}
	if tunable, ok := k.(Tunable); ok {
		f.params = slices.Clone(tunable.Params())
	}
	return f
}

func (k foreign) size() int      { return len(k.params) }
func (k foreign) String() string { return display(k) }

func (k foreign) describe() Node {
	return Node{Name: customName, Params: slices.Clone(k.params), Custom: k.Kernel}
}

func (k foreign) with(params []Param) term {
	if tunable, ok := k.Kernel.(Tunable); ok {
		return foreign{tunable.WithParams(valuesOf(params)), renamed(params, k.params)}
	}
	return k
}

var errNil = fmt.Errorf("%w: a kernel is nil; for no signal at all, use Constant(0)", ErrModel)

// hasNil reports whether k, or any part of it, is nil.
func hasNil(k Kernel) bool {
	n := peek(k)
	return (n.Name == customName && n.Custom == nil) || slices.ContainsFunc(n.Parts, hasNil)
}

func (k foreign) check(points.Set) error {
	if k.Kernel == nil {
		return errNil
	}
	if _, ok := k.Kernel.(Tunable); !ok && len(k.params) > 0 {
		return fmt.Errorf("%w: WithParams returned a %T, which is not Tunable", ErrModel, k.Kernel)
	}
	for i, p := range k.params {
		if p.Name == "" || slices.ContainsFunc(k.params[:i], func(q Param) bool { return q.Name == p.Name }) {
			return fmt.Errorf("%w: parameter %d of a custom kernel needs a name of its own", ErrModel, i)
		}
		if err := p.check(customName, false); err != nil {
			return err
		}
	}
	return nil
}

func fillByEval(dst []float64, k Kernel, t tile.Tile) {
	t.Each(func(pair int, x, y []float64) { dst[pair] = k.Eval(x, y) })
}

// matrices presents a tile, and a number per pair of it, as gonum matrices.
func matrices(pairs []float64, t tile.Tile) (block, x, y *mat.Dense) {
	return mat.NewDense(t.X.Len, t.Y.Len, pairs),
		mat.NewDense(t.X.Len, t.X.Dim, t.Rows(t.X)),
		mat.NewDense(t.Y.Len, t.Y.Dim, t.Rows(t.Y))
}

func (k foreign) Fill(dst []float64, t tile.Tile) {
	if blocker, ok := k.Kernel.(Blocker); ok {
		blocker.Block(matrices(dst, t))
		return
	}
	fillByEval(dst, k.Kernel, t)
}

func (k foreign) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	k.Fill(dst, t)
	if analytic, ok := k.Kernel.(Differentiable); ok {
		weights, x, y := matrices(w, t)
		analytic.AddGradient(grad, weights, x, y)
		return
	}
	const step = 6e-6 // ε^⅓ balances truncation against rounding
	above, below := t.Buffer(), t.Buffer()
	for i, p := range k.params {
		high, low := p.Value*(1+step), p.Value*(1-step)
		if p.Kind.Signed() {
			high, low = p.Value+step*k.unit(p), p.Value-step*k.unit(p)
		}
		lowest, highest := p.Limits() // the kernel may not exist beyond them
		high, low = min(high, highest), max(low, lowest)
		if high == low {
			continue
		}
		k.moved(i, high).Fill(above, t)
		k.moved(i, low).Fill(below, t)
		vecmath.Axpy(above, below, -1)
		grad[i] += vecmath.Dot(w, above) / (high - low)
	}
}

// unit returns a change in a signed parameter that the kernel should notice. The
// size of a location says nothing of that, so it goes by a length if there is one.
func (k foreign) unit(p Param) float64 {
	length := slices.IndexFunc(k.params, func(q Param) bool { return q.Kind == Length })
	if p.Kind == Location && length >= 0 {
		return k.params[length].Value
	}
	return max(math.Abs(p.Value), 1)
}

func (k foreign) moved(i int, value float64) term {
	params := slices.Clone(k.params)
	params[i].Value = value
	return k.with(params)
}

// Traits implements traits.Provider. The given values are the only clue to
// where the parameters lie.
func (k foreign) Traits() traits.Traits {
	evaluations := float64(2 + 2*len(k.params))
	t := traits.Traits{
		Custom: true, Cost: traits.Cost{Fixed: 20 * evaluations, PerColumn: 2 * evaluations},
		Words: traits.Words{Manner: "over", Noun: "follows a custom kernel"},
	}
	for _, p := range k.params {
		var search func(traits.Inputs) traits.Search
		switch p.Kind {
		case Variance, Length, Period: // their units say where to look
		case Location:
			search = searchLocation
		case Angle:
			search = angleSlot.Search
		case Loading:
			search = searchLoading(k.unit(p))
		default:
			search = traits.Within(p.Value/10, p.Value*10, p.Value/1e6, p.Value*1e6)
		}
		t.Params = append(t.Params, traits.Param{Search: search})
	}
	return t
}
