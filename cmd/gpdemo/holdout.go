package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

// split holds back the last rows: a fraction of them or, from 1 up, a number.
func (d *dataset) split(holdout float64) (seen, unseen gp.Data, err error) {
	all := d.data()
	if holdout == 0 {
		return all, gp.Data{}, nil
	}
	starts := d.rowStarts() // with several outputs, a row of the file is several here
	rows := len(starts)
	if holdout < 1 {
		holdout = max(1, math.Round(holdout*float64(rows)))
	}
	if holdout > float64(rows-2) {
		return seen, unseen, usagef("--holdout would leave fewer than 2 of the %s to fit: hold out less", count(rows, "row"))
	}
	part := func(from, to int) gp.Data {
		p := gp.Data{X: d.x.Slice(from, to, 0, len(d.inputs)), Y: d.y[from:to], Labels: all.Labels}
		if d.companions == nil {
			return p
		}
		return d.companion.attach(p, d.companions[from:to])
	}
	cut := starts[rows-int(holdout)]
	return part(0, cut), part(cut, len(d.y)), nil
}

// descends reports whether d has one input, which falls from row to row.
func descends(d gp.Data) bool {
	if len(d.Y) < 3 {
		return false
	}
	if _, columns := d.X.Dims(); columns > 1 {
		return false
	}
	x := mat.Col(nil, 0, d.X)
	slices.Reverse(x)
	return x[0] < x[len(x)-1] && slices.IsSorted(x)
}
