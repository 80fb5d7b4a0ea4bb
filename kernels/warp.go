package kernels

import (
	"fmt"
	"slices"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/jet"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
)

// Knots are a function of one input: straight lines through the points (From[i], To[i]),
// of which the first and the last go on without end. From rises. No points at all
// leave the input as it is.
type Knots struct{ From, To []float64 }

// Warp returns k on warped inputs, with the knots of each column in turn. The knots are never
// fitted. They may spread out the crowded end of a skewed input, or give each code of a category a score.
func Warp(k Kernel, columns ...Knots) Kernel {
	w := warp{inner: lift(k)}
	for _, c := range columns {
		w.columns = append(w.columns, Knots{slices.Clone(c.From), slices.Clone(c.To)})
	}
	return w
}

const warpName = "warp"

func init() {
	entry := Entry{
		Name: warpName, Args: []string{"kernel", "knots"},
		Formula: "the kernel on inputs mapped by lines through [[from…], [to…]] for each column", Use: "skewed inputs; categories with an order",
	}
	vocabulary[warpName] = word{entry, readWarp}
}

func readWarp(call expr.Node, args map[string]expr.Node) (_ term, err error) {
	if len(args) < 2 {
		return nil, call.Errorf("warp needs a kernel and the knots of each column, as in warp(rbf, [[[1, 10, 100], [0, 1, 2]]])")
	}
	var w warp
	for _, column := range args["knots"].Elements() {
		var knots Knots
		switch {
		case column.Kind != expr.List || len(column.Items) != 0 && len(column.Items) != 2:
			return nil, column.Errorf("expected [[from…], [to…]], or [] to leave a column as it is")
		case len(column.Items) == 2:
			if knots.From, err = column.Items[0].Floats(); err != nil {
				return nil, err
			}
			if knots.To, err = column.Items[1].Floats(); err != nil {
				return nil, err
			}
		}
		w.columns = append(w.columns, knots)
	}
	w.inner, err = read(args["kernel"])
	return w, err
}

func (k warp) writeKnots() expr.Node {
	all := expr.Node{Kind: expr.List}
	for _, c := range k.columns {
		column := expr.Node{Kind: expr.List}
		if len(c.From) > 0 {
			column.Items = []expr.Node{expr.NewNumbers(c.From...), expr.NewNumbers(c.To...)}
		}
		all.Items = append(all.Items, column)
	}
	return all.Named("knots")
}

// At returns the function's value and slope at x.
func (c Knots) At(x float64) (value, slope float64) {
	if len(c.From) == 0 {
		return x, 1
	}
	i := 0
	for left := len(c.From) - 1; left > 1; left -= left / 2 { // a bisection without branches, which no processor could predict
		var beyond int
		if x > c.From[i+left/2] {
			beyond = 1
		}
		i += beyond * (left / 2)
	}
	slope = (c.To[i+1] - c.To[i]) / (c.From[i+1] - c.From[i])
	return c.To[i] + slope*(x-c.From[i]), slope
}

func (c Knots) apply(dst, x []float64) {
	for i, v := range x {
		dst[i], _ = c.At(v)
	}
}

func (c Knots) valid() bool {
	finite := points.FirstNotFinite(c.From) < 0 && points.FirstNotFinite(c.To) < 0
	rising := slices.IsSorted(c.From) && len(slices.Compact(slices.Clone(c.From))) == len(c.From)
	return finite && rising && len(c.From) == len(c.To) && len(c.From) != 1
}

type warp struct {
	inner   term
	columns []Knots
}

func (k warp) size() int                { return k.inner.size() }
func (k warp) with(params []Param) term { return warp{k.inner.with(params), k.columns} }
func (k warp) describe() Node           { return Node{Name: warpName, Parts: []Kernel{k.inner}} }
func (k warp) String() string           { return display(k) }

// Traits implements traits.Provider.
func (warp) Traits() traits.Traits { return traits.Traits{Operator: traits.Mapping} }

func (k warp) check(x points.Set) error {
	if d := slices.IndexFunc(k.columns, func(c Knots) bool { return !c.valid() }); d >= 0 {
		return fmt.Errorf("%w: column %d of warp needs two finite knots or more, in rising order, each with its value", ErrModel, d)
	}
	if x.Dim != 0 && x.Dim != len(k.columns) {
		return fmt.Errorf("%w: warp has knots for %d columns, and sees %d", ErrModel, len(k.columns), x.Dim)
	}
	return k.inner.check(k.apply(x, make([]float64, x.Len*x.Dim)))
}

func (k warp) apply(x points.Set, space []float64) points.Set {
	warped := points.Set{Len: x.Len, Dim: x.Dim, Stride: x.Len, Data: space}
	for d := 0; d < x.Dim && x.Len > 0; d++ {
		k.columns[d].apply(warped.Column(d), x.Column(d))
	}
	return warped
}

func (k warp) Eval(x, y []float64) float64 {
	n := len(x)
	both := make([]float64, 2*n)
	for d, c := range k.columns {
		both[d], _ = c.At(x[d])
		both[n+d], _ = c.At(y[d])
	}
	return k.inner.Eval(both[:n:n], both[n:])
}

func (k warp) warpTile(t tile.Tile) tile.Tile {
	t.X = k.apply(t.X, t.Take(t.X.Len*t.X.Dim))
	t.Y = k.apply(t.Y, t.Take(t.Y.Len*t.Y.Dim))
	return t
}

func (k warp) Fill(dst []float64, t tile.Tile) { k.inner.Fill(dst, k.warpTile(t)) }

func (k warp) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	k.inner.Differentiate(dst, k.warpTile(t), w, grad)
}

// Jet implements jet.Provider.
func (k warp) Jet(moving []bool) (jet.Kernel, error) {
	return mappedJet(k.inner, moving, func(dst, x []jet.Number) {
		for d, c := range k.columns {
			value, slope := c.At(x[d].Value)
			dst[d] = x[d].Chain(value, slope, 0)
		}
	})
}
