package datastats

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// Subsample is some of the rows of a data set, or all of them.
type Subsample struct {
	gp.Data
	// Origin holds each row's index in the whole. It is nil if this is the whole.
	Origin []int
}

// Renumber returns err with any rows that it names counted as in the whole.
func (s Subsample) Renumber(err error) error {
	if s.Origin == nil {
		return err
	}
	return fault.Renumber(err, func(row int) int { return s.Origin[row] })
}

// Subsample picks n rows, always the same. With one input, half of them lie in a
// few unbroken blocks: scattered rows alone would hide whatever happens between
// near neighbours.
func (s *Summary) Subsample(n int) (Subsample, error) {
	taken := make(map[int]bool, n)
	if s.X.Dim == 1 {
		const blocks = 4
		length := n / 2 / blocks
		for block := range blocks {
			first := block * (s.X.Len - length) / (blocks - 1)
			for i := range length {
				taken[first+i] = true
			}
		}
	}
	rng := rand.New(rand.NewPCG(0, 0))
	for len(taken) < n {
		taken[rng.IntN(s.X.Len)] = true
	}
	order := s.order()
	rows := make([]int, 0, n)
	for at := range taken {
		rows = append(rows, order[at])
	}
	slices.Sort(rows)
	d, err := s.Data.Rows(rows)
	return Subsample{d, rows}, err
}

// order returns the rows sorted by their input if there is only one, and else as they are.
func (s *Summary) order() []int {
	order, values := Indices(s.X.Len), s.X.Column(0)
	if s.X.Dim == 1 && !slices.IsSorted(values) {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	}
	return order
}
