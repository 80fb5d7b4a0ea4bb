package datastats

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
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
// near neighbours. A few more are added for a column that would otherwise be constant.
func (s *Summary) Subsample(n int) (Subsample, error) {
	taken, count := make([]bool, s.X.Len), 0
	take := func(row int) {
		if !taken[row] {
			taken[row] = true
			count++
		}
	}
	row := func(rank int) int { return rank }
	if s.X.Dim == 1 {
		row = s.rowsInOrder()
		const blocks = 4
		length := n / 2 / blocks
		for block := range blocks {
			first := block * (s.X.Len - length) / (blocks - 1)
			for i := range length {
				take(row(first + i))
			}
		}
	}
	rng := rand.New(rand.NewPCG(0, 0))
	for count < n {
		take(row(rng.IntN(s.X.Len)))
	}
	for column := range s.X.Dim {
		for _, rare := range s.unseenValues(column, taken) {
			take(rare)
		}
	}
	rows := make([]int, 0, count)
	for i, ok := range taken {
		if ok {
			rows = append(rows, i)
		}
	}
	d, err := s.Data.Rows(rows)
	return Subsample{d, rows}, err
}

// rowsInOrder returns the row at each rank of the first input.
func (s *Summary) rowsInOrder() func(rank int) int {
	order := s.order()
	if order == nil {
		return func(rank int) int { return rank }
	}
	return func(rank int) int { return order[rank] }
}

// unseenValues returns a few rows at which a column differs, if it is the same in all
// that are taken. Without them its slope or its length could not be fitted.
func (s *Summary) unseenValues(column int, taken []bool) []int {
	first := slices.Index(taken, true)
	if first < 0 || s.Columns[column].Constant {
		return nil
	}
	common := s.X.At(first, column)
	var others []int
	for row := range taken {
		switch {
		case s.X.At(row, column) == common:
		case taken[row]:
			return nil
		default:
			others = append(others, row)
		}
	}
	const few = 8
	picked := Spread(len(others), few)
	for i, at := range picked {
		picked[i] = others[at]
	}
	return picked
}

// sortedOrder returns the indices of the values in rising order, or nil if that is their own.
func sortedOrder(values []float64) []int {
	if slices.IsSorted(values) {
		return nil
	}
	order := points.UpTo(len(values))
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(values[a], values[b]), cmp.Compare(a, b)) })
	return order
}
