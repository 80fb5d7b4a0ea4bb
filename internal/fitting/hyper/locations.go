package hyper

import (
	"math/rand/v2"
	"slices"

	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

// placeLocations sets the open locations among values to change points that a
// scan of the data proposes: the likeliest if rng is nil, and else one at random.
// The n-th use of each kernel gets the same place, so that before*k₁ + after*k₂
// starts as one change from k₁ to k₂.
func (s *Space) placeLocations(values []float64, open func(i int) bool, rng *rand.Rand) {
	type use struct {
		name   string
		column int
	}
	uses, places := map[use]int{}, map[int][]float64{}
	for _, summand := range s.Tree.Summands() {
		for _, leaf := range summand.Leaves() {
			at := slices.IndexFunc(leaf.Own, func(p kernels.Param) bool { return p.Kind == kernels.Location })
			if at < 0 || !open(leaf.From+at) {
				continue
			}
			p := s.Params[leaf.From+at]
			column := p.Columns[0]
			n := uses[use{leaf.Name, column}]
			uses[use{leaf.Name, column}]++
			if n == len(places[column]) {
				proposed := slices.DeleteFunc(s.proposals(summand, column), func(v float64) bool { return slices.Contains(places[column], v) })
				places[column] = append(places[column], p.pick(proposed, rng))
			}
			values[leaf.From+at] = p.Allowed.Clamp(places[column][n])
		}
	}
}

// proposals returns the places for a change point in a summand, the likeliest first.
func (s *Space) proposals(summand *tree.Node, column int) []float64 {
	changes := s.Stats.Changes(column)
	varying := slices.DeleteFunc(summand.Leaves(), func(leaf *tree.Node) bool { return leaf.Constant })
	if len(varying) == 1 {
		return slices.Clone(changes.Shifts)
	}
	// It switches another kernel on or off, which may or may not move the level.
	first := min(1, len(changes.Roughness))
	return slices.Concat(changes.Roughness[:first], changes.Shifts, changes.Roughness[first:])
}

// pick returns the first proposal that p allows. With rng it returns any, favouring
// the early ones, or now and then a place from all over the typical range.
func (p Param) pick(proposed []float64, rng *rand.Rand) float64 {
	proposed = slices.DeleteFunc(proposed, func(v float64) bool { return v != p.Allowed.Clamp(v) })
	rank, u := 0, 0.5
	if rng != nil {
		rank, u = int(3*rng.ExpFloat64()), rng.Float64()
	}
	if rank < len(proposed) {
		return proposed[rank]
	}
	return p.TypicalAt(u)
}
