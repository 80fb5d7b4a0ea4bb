package kernels

import (
	"slices"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
)

// Prepare implements tile.Preparer.
func (k sum) Prepare(x points.Set) (tile.Kernel, points.Set) { return prepare(k, x) }

// Prepare implements tile.Preparer.
func (k product) Prepare(x points.Set) (tile.Kernel, points.Set) { return prepare(k, x) }

// prepare warps each point once, where the tiles would do so for every few rows. It
// appends the warped columns to x, and lets each select of a warp pick those instead.
func prepare(k term, x points.Set) (tile.Kernel, points.Set) {
	if x.Len == 0 || !selectsWarp(k) {
		return k, x
	}
	wide := points.Set{Len: x.Len, Dim: x.Dim, Stride: x.Len}
	for d := range x.Dim {
		wide.Data = append(wide.Data, x.Column(d)...)
	}
	return unwarped(k, x.Dim, &wide), wide
}

func selectsWarp(k term) bool {
	switch k := k.(type) {
	case sum:
		return slices.ContainsFunc(k.operands, selectsWarp)
	case product:
		return slices.ContainsFunc(k.operands, selectsWarp)
	case selection:
		_, ok := k.inner.(warp)
		return ok
	}
	return false
}

// unwarped returns k, of that many columns, as a kernel of the wide ones.
func unwarped(k term, columns int, wide *points.Set) term {
	each := func(parts operands) operands {
		parts = slices.Clone(parts)
		for i, part := range parts {
			parts[i] = unwarped(part, columns, wide)
		}
		return parts
	}
	switch k := k.(type) {
	case sum:
		return sum{each(k.operands)}
	case product:
		return product{each(k.operands)}
	case selection:
		w, ok := k.inner.(warp)
		if !ok {
			return k
		}
		picked := selection{inner: w.inner}
		for d, c := range k.columns {
			wide.Data = append(wide.Data, wide.Column(c)...)
			picked.columns = append(picked.columns, wide.Dim)
			wide.Dim++
			last := wide.Column(wide.Dim - 1)
			w.columns[d].apply(last, last)
		}
		return picked
	}
	if k.Traits().Constant {
		return k
	}
	all := selection{inner: k}
	for c := range columns {
		all.columns = append(all.columns, c)
	}
	return all
}
