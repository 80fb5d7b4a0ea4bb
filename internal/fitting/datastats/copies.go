package datastats

import (
	"cmp"
	"slices"

	"example.com/covary/internal/numeric/points"
)

// Copy is a row that equals an earlier one in its inputs and its target.
type Copy struct{ Row, Original int }

// Copies returns the rows that look pasted twice, in their order. Taken for
// measurements, two equal rows say that there is no noise, and the evidence then
// grows without limit as the noise shrinks. It returns nil if equal rows can do
// no such harm, or are what replicates of a coarsely rounded y would give.
func (s *Summary) Copies() []Copy {
	if s.HasKnownNoise() || slices.ContainsFunc(s.Columns, func(c Column) bool { return c.Distinct == s.X.Len }) {
		return nil
	}
	copies, sites, replicated := s.findCopies()
	if replicated == 0 {
		return copies
	}
	// True replicates hold the noise up, unless the copies swamp them.
	const fewLevels = 20
	levels := len(slices.Compact(slices.Sorted(slices.Values(s.Data.Y))))
	if 10*len(copies) >= s.X.Len && 2*replicated < sites && levels > fewLevels {
		return copies
	}
	return nil
}

// HasReplicates reports whether any rows have the same inputs and different targets.
func (s *Summary) HasReplicates() bool {
	_, _, replicated := s.findCopies()
	return replicated > 0
}

// findCopies also counts the sites, which are inputs with several rows, and
// those of them where y is not the same in all.
func (s *Summary) findCopies() (copies []Copy, sites, replicated int) {
	y := s.Data.Y
	rows := points.UpTo(s.X.Len)
	slices.SortFunc(rows, func(i, j int) int { return cmp.Or(s.X.Compare(i, j), cmp.Compare(y[i], y[j]), cmp.Compare(i, j)) })
	for len(rows) > 0 {
		size, original := 1, rows[0]
		for ; size < len(rows) && s.X.Compare(rows[0], rows[size]) == 0; size++ {
			if y[rows[size]] == y[original] {
				copies = append(copies, Copy{rows[size], original})
			} else {
				original = rows[size]
			}
		}
		if size > 1 {
			sites++
		}
		if original != rows[0] {
			replicated++
		}
		rows = rows[size:]
	}
	slices.SortFunc(copies, func(a, b Copy) int { return cmp.Compare(a.Row, b.Row) })
	return copies, sites, replicated
}

// Without returns all rows but the copies, which are in order.
func (s *Summary) Without(copies []Copy) (Subsample, error) {
	rows := make([]int, 0, s.X.Len-len(copies))
	for row := range s.X.Len {
		if len(copies) > 0 && copies[0].Row == row {
			copies = copies[1:]
		} else {
			rows = append(rows, row)
		}
	}
	d, err := s.Data.Rows(rows)
	return Subsample{d, rows}, err
}
