package statespace

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// segment is the rows between two checkpoints, or some of them.
type segment struct {
	first  int
	before float64
	times  []float64
	x, y   points.Set
	noise  []float64 // the whole variance of each row
}

// load points g at the rows from first up to the next checkpoint.
func (g *segment) load(s *series, first int, noise float64) {
	end := min(len(s.times), (first/segmentRows+1)*segmentRows)
	g.first, g.before, g.times = first, s.before(first), s.times[first:end]
	g.x, g.y = s.x.Slice(first, end), s.y.Slice(first, end)
	g.noise = sized(g.noise, end-first)
	vecmath.Fill(g.noise, noise)
	if s.noiseVar != nil {
		vecmath.Add(g.noise, g.noise, s.noiseVar[first:end])
	}
}

// loader hands one goroutine the segments of a solution, with any regressors after Y.
type loader struct {
	segment
	solution   *solution
	regressors []basis // for each static term
	columns    linalg.Matrix
}

func (s *solution) newLoader() loader { return loader{solution: s} }

func (l *loader) load(first int) {
	s := l.solution
	l.segment.load(&s.series, first, s.problem.Noise)
	if s.regressors == nil {
		return
	}
	l.regressors = sized(l.regressors, len(s.regressors.terms))
	l.columns = reshaped(l.columns, l.y.Dim+s.regressors.states, l.y.Len)
	l.columns.View(0, 0, l.y.Dim, l.y.Len).CopyFrom(asRows(l.y))
	for k := range s.regressors.terms {
		t, b := &s.regressors.terms[k], &l.regressors[k]
		b.evaluate(t, l.x, l.times)
		l.columns.View(l.y.Dim+t.first, 0, t.channels, l.y.Len).CopyFrom(b.values)
	}
	l.y = asColumns(l.columns)
}

// regressorsResolved reports whether a filter with the regressors among its states
// would surely resolve these innovations too. Predictions come from that filter,
// so a fit must not be led to where only the regression works.
func (l *loader) regressorsResolved(precisions []float64) bool {
	if l.regressors == nil {
		return true
	}
	s := l.solution
	prior := s.terms[0].variances[0]
	for k := range l.regressors {
		t, size := &s.regressors.terms[k], floats.Norm(l.regressors[k].size, math.Inf(1))
		for _, w := range t.waves {
			prior += size * size * t.variances[w.channel]
		}
	}
	const margin = 16
	return floats.Max(precisions) < highestPrecision(margin*prior, s.states+s.regressors.states)
}
