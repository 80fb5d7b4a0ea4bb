package statespace

import (
	"cmp"
	"slices"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
)

// segmentRows is the distance between checkpoints.
const segmentRows = 256

func segments(rows int) int { return (rows + segmentRows - 1) / segmentRows }

// series is the rows of a problem in order of time.
type series struct {
	timeColumn int
	times      []float64
	x, y       points.Set
	noiseVar   []float64 // may be nil
	// sorted is empty if the problem's rows were in order. Otherwise its columns
	// are the row's index in the problem, its noiseVar, its y and its x.
	sorted points.Growing
}

// The first columns of series.sorted.
const indexColumn, noiseColumn, firstYColumn = 0, 1, 2

func newSeries(p solver.Problem, timeColumn int) series {
	s, times := series{timeColumn: timeColumn}, p.X.Column(timeColumn)
	if ascending(times) {
		return s.viewing(p)
	}
	order := timeOrder(times)
	s.sorted.Set = gather(p, len(order), func(i int) int { return order[i] })
	return s.viewing(p)
}

// timeOrder returns the indices of the times from the earliest on. Ties keep their order.
func timeOrder(times []float64) []int {
	type entry struct {
		time  float64
		index int
	}
	entries := make([]entry, len(times))
	for i, time := range times {
		entries[i] = entry{time, i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.time, b.time), a.index-b.index) })
	order := make([]int, len(times))
	for i, e := range entries {
		order[i] = e.index
	}
	return order
}

func ascending(times []float64) bool {
	for i := 1; i < len(times); i++ {
		if times[i] < times[i-1] {
			return false
		}
	}
	return true
}

// gather returns n rows for series.sorted, given the index in p of each.
func gather(p solver.Problem, n int, index func(i int) int) points.Set {
	table := points.New(n, firstYColumn+p.Y.Dim+p.X.Dim)
	for i := range n {
		table.Column(indexColumn)[i] = float64(index(i))
	}
	for d := range p.X.Dim {
		gatherColumn(table, firstYColumn+p.Y.Dim+d, p.X.Column(d))
	}
	gatherTargets(table, p)
	return table
}

func gatherTargets(table points.Set, p solver.Problem) {
	gatherColumn(table, noiseColumn, p.NoiseVar)
	for c := range p.Y.Dim {
		gatherColumn(table, firstYColumn+c, p.Y.Column(c))
	}
}

// gatherColumn fills a column of the table from values in the problem's order, or with zeros.
func gatherColumn(table points.Set, column int, values []float64) {
	dst := table.Column(column)
	if values == nil {
		clear(dst)
		return
	}
	for i, index := range table.Column(indexColumn) {
		dst[i] = values[int(index)]
	}
}

// viewing returns s with its views on s.sorted, or on p itself if that is in order.
func (s series) viewing(p solver.Problem) series {
	s.x, s.y, s.noiseVar = p.X, p.Y, p.NoiseVar
	if s.sorted.Len > 0 {
		s.noiseVar = s.sorted.Column(noiseColumn)
		s.y = columnsOf(s.sorted.Set, firstYColumn, p.Y.Dim)
		s.x = columnsOf(s.sorted.Set, firstYColumn+p.Y.Dim, p.X.Dim)
	}
	s.times = s.x.Column(s.timeColumn)
	return s
}

func columnsOf(table points.Set, first, count int) points.Set {
	return points.Set{Len: table.Len, Dim: count, Stride: table.Stride, Data: table.Data[first*table.Stride:]}
}

// extended returns s with the further rows of p, which are in order after it.
func (s series) extended(p solver.Problem) series {
	if old := s.sorted.Len; old > 0 {
		s.sorted = s.sorted.Append(gather(p, p.X.Len-old, func(i int) int { return old + i }))
	}
	return s.viewing(p)
}

// retargeted returns the series of p, which has the X that s was made from.
// With overwrite it may reuse the storage of s.
func (s series) retargeted(p solver.Problem, overwrite bool) series {
	switch {
	case s.sorted.Len == 0:
	case overwrite && p.Y.Dim == s.y.Dim:
		gatherTargets(s.sorted.Set, p)
	default:
		s.sorted = points.Growing{Set: gather(p, p.X.Len, s.original)}
	}
	return s.viewing(p)
}

// original returns the problem's index for row i.
func (s *series) original(i int) int {
	if s.sorted.Len == 0 {
		return i
	}
	return int(s.sorted.At(i, indexColumn))
}

// scatter stores the values of the rows from first on in dst, which is in the problem's order.
func (s *series) scatter(dst []float64, first int, values []float64) {
	if s.sorted.Len == 0 {
		copy(dst[first:], values)
		return
	}
	for i, v := range values {
		dst[s.original(first+i)] = v
	}
}

// before returns the time of the row before row i.
func (s *series) before(i int) float64 {
	if i == 0 {
		return start
	}
	return s.times[i-1]
}
