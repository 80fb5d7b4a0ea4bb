package statespace

import (
	"cmp"
	"slices"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// segmentRows is the distance between checkpoints.
const segmentRows = 256

// series is the rows of a problem in order of time.
type series struct {
	times    []float64
	y        points.Set
	noiseVar []float64 // may be nil
	// sorted is empty if the problem's rows were in order. Otherwise its columns
	// are the row's index in the problem, its time, its noiseVar and its y.
	sorted points.Growing
}

func newSeries(p solver.Problem) series {
	times := p.X.Column(0)
	if ascending(times) {
		return series{}.extended(p, 0)
	}
	type entry struct {
		time float64
		row  int
	}
	entries := make([]entry, len(times))
	for i, time := range times {
		entries[i] = entry{time, i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.time, b.time), a.row-b.row) })
	return fromSorted(points.Growing{Set: gather(p, len(entries), func(i int) int { return entries[i].row })})
}

func ascending(times []float64) bool {
	for i := 1; i < len(times); i++ {
		if times[i] < times[i-1] {
			return false
		}
	}
	return true
}

// extended returns s with the rows of p from the given one on, which are in order after it.
func (s series) extended(p solver.Problem, from int) series {
	if s.sorted.Len == 0 {
		return series{times: p.X.Column(0), y: p.Y, noiseVar: p.NoiseVar}
	}
	return fromSorted(s.sorted.Append(gather(p, p.X.Len-from, func(i int) int { return from + i })))
}

func gather(p solver.Problem, n int, row func(i int) int) points.Set {
	table := points.New(n, 3+p.Y.Dim)
	for i := range n {
		from := row(i)
		table.Data[i], table.Data[n+i] = float64(from), p.X.At(from, 0)
		if p.NoiseVar != nil {
			table.Data[2*n+i] = p.NoiseVar[from]
		}
		for c := range p.Y.Dim {
			table.Data[(3+c)*n+i] = p.Y.At(from, c)
		}
	}
	return table
}

func fromSorted(table points.Growing) series {
	y := points.Set{Len: table.Len, Dim: table.Dim - 3, Stride: table.Stride, Data: table.Data[3*table.Stride:]}
	return series{times: table.Column(1), y: y, noiseVar: table.Column(2), sorted: table}
}

// original returns the problem's index for row i.
func (s *series) original(i int) int {
	if s.sorted.Len == 0 {
		return i
	}
	return int(s.sorted.At(i, 0))
}

// before returns the time of the row before row i.
func (s *series) before(i int) float64 {
	if i == 0 {
		return start
	}
	return s.times[i-1]
}

// segment is the rows between two checkpoints, or some of them.
type segment struct {
	first  int
	before float64
	times  []float64
	y      points.Set
	noise  []float64 // the whole variance of each row
}

// load points g at the rows from first up to the next checkpoint.
func (g *segment) load(s *series, first int, noise float64) {
	end := min(len(s.times), (first/segmentRows+1)*segmentRows)
	g.first, g.before, g.times, g.y = first, s.before(first), s.times[first:end], s.y.Slice(first, end)
	g.noise = sized(g.noise, end-first)
	vecmath.Fill(g.noise, noise)
	if s.noiseVar != nil {
		vecmath.Add(g.noise, g.noise, s.noiseVar[first:end])
	}
}

// reordered returns the series of p, which has the times that s was made from.
func (s *series) reordered(p solver.Problem) series {
	if s.sorted.Len == 0 {
		return s.extended(p, 0)
	}
	return fromSorted(points.Growing{Set: gather(p, p.X.Len, s.original)})
}
