package basis

import (
	"fmt"
	"slices"

	"example.com/covary/internal/kernel/expr"
)

// Linear returns 1 and the given columns, counted from 0: a plane that leaves out
// the others, such as those that hold the codes of categories.
func Linear(columns ...int) Basis { return named{picked(slices.Clone(columns)), true} }

type picked []int

func (p picked) Len(int) int { return len(p) }

func (p picked) Eval(dst, x []float64) {
	for j, column := range p {
		dst[j] = x[column]
	}
}

func (p picked) Check(columns int) error { return checkColumns("linear", columns, p...) }

func (p picked) call() expr.Node { return expr.NewCall("linear", p.list("columns")) }

func (p picked) list(key string) expr.Node {
	list := expr.Node{Kind: expr.List, Key: key}
	for _, column := range p {
		list.Items = append(list.Items, expr.NewNumber(float64(column)))
	}
	return list
}

func checkColumns(name string, count int, columns ...int) error {
	for _, column := range columns {
		if column < 0 || (count > 0 && column >= count) {
			return fmt.Errorf("%s basis: there is no column %d; columns are counted from 0", name, column)
		}
	}
	return nil
}

func readColumns(list expr.Node) ([]int, error) {
	columns := make([]int, len(list.Elements()))
	for i, item := range list.Elements() {
		var err error
		columns[i], err = item.Int()
		if err != nil {
			return nil, err
		}
	}
	return columns, nil
}
