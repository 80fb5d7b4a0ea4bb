package inputs

import (
	"slices"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/kernels"
)

// Place returns the longitude and the latitude among the columns, or nil unless both are there.
func Place(columns []Column) []int {
	lon := slices.IndexFunc(columns, func(c Column) bool { return c.Longitude })
	lat := slices.IndexFunc(columns, func(c Column) bool { return c.Latitude })
	if lon < 0 || lat < 0 {
		return nil
	}
	return []int{lon, lat}
}

// moveToGlobe makes each kernel of distance k under n that sees the place into
// earth(k), times k of any other columns that it sees. It hands an earth that
// was written the place alone.
func moveToGlobe(n *expr.Node, columns []Column) error {
	place := Place(columns)
	if place == nil {
		return nil
	}
	return visitLeaves(n, indices(len(columns)), false, func(leaf *expr.Node, seen []int, _ bool) error {
		others := slices.DeleteFunc(slices.Clone(seen), func(c int) bool { return slices.Contains(place, c) })
		own := traitsOf(*leaf)
		switch {
		case len(others)+len(place) != len(seen) || own.Constant:
		case own.Globe:
			*leaf = atPlace(*leaf, place, seen)
		case kernels.Check(kernels.Earth(bare(expr.NewCall(leaf.Name))), nil) == nil:
			onGlobe := expr.NewCall("earth", *leaf)
			if _, err := kernels.Parse(onGlobe.String()); err != nil {
				return err
			}
			if len(others) == 0 {
				*leaf = atPlace(onGlobe, place, seen)
			} else {
				*leaf = product(atPlace(onGlobe, place, seen), narrowed(*leaf, others, seen))
			}
		}
		return nil
	})
}

// atPlace is narrowed, for columns whose order matters.
func atPlace(n expr.Node, place, seen []int) expr.Node {
	if slices.Equal(place, seen) {
		return n
	}
	picks := expr.NewNumbers(float64(slices.Index(seen, place[0])), float64(slices.Index(seen, place[1])))
	return expr.NewCall(selectName, picks, n)
}
