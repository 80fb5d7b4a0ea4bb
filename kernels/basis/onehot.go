package basis

import (
	"fmt"
	"math"

	"example.com/covary/internal/kernel/expr"
)

// OneHot returns a function for each code from 0 to levels−1, which is 1 where
// the given column has that code and 0 elsewhere. They add up to 1, so it has no
// bias. As a trend, it gives each level of a category its own mean.
func OneHot(column, levels int) Basis { return named{family: indicators{column, levels}} }

type indicators struct{ column, levels int }

func (b indicators) Len(int) int { return max(b.levels, 0) }

func (b indicators) Eval(dst, x []float64) {
	clear(dst)
	if code := x[b.column]; code >= 0 && code < float64(b.levels) && code == math.Trunc(code) {
		dst[int(code)] = 1
	}
}

func (b indicators) Check(columns int) error {
	if b.column < 0 || (columns > 0 && b.column >= columns) {
		return fmt.Errorf("onehot basis: there is no column %d; columns are counted from 0", b.column)
	}
	return checkCount("onehot", "levels", b.levels, 1)
}

func (b indicators) call() expr.Node {
	return expr.NewCall("onehot", setting("column", float64(b.column)), setting("levels", float64(b.levels)))
}
