package basis

import (
	"cmp"
	"math"
	"slices"

	"example.com/covary/internal/kernel/expr"
)

// OneHot returns a function for each code from 0 to levels−1, which is 1 where
// the given column has that code and 0 elsewhere. They add up to 1, so it has no
// bias. As a trend, it gives each level of a category its own mean. Each function
// is followed by its products with the columns in slopes, for a plane of its own.
func OneHot(column, levels int, slopes ...int) Basis {
	return named{family: indicators{column, levels, slices.Clone(slopes)}}
}

type indicators struct {
	column, levels int
	slopes         picked
}

func (b indicators) Len(int) int { return max(b.levels, 0) * (1 + len(b.slopes)) }

func (b indicators) Eval(dst, x []float64) {
	clear(dst)
	if code := x[b.column]; code >= 0 && code < float64(b.levels) && code == math.Trunc(code) {
		own := dst[int(code)*(1+len(b.slopes)):]
		own[0] = 1
		b.slopes.Eval(own[1:], x)
	}
}

func (b indicators) Check(columns int) error {
	return cmp.Or(checkCount("onehot", "levels", b.levels, 1), checkColumns("onehot", columns, b.column),
		checkColumns("onehot", columns, b.slopes...))
}

func (b indicators) call() expr.Node {
	call := expr.NewCall("onehot", setting("column", float64(b.column)), setting("levels", float64(b.levels)))
	if len(b.slopes) > 0 {
		call.Items = append(call.Items, b.slopes.list("slopes"))
	}
	return call
}
