package optimize

import (
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// interval is a range of positive values.
type interval struct{ low, high float64 }

func around(value, below, above float64) interval { return interval{value / below, value * above} }

func (r interval) clamp(v float64) float64 { return min(max(v, r.low), r.high) }

// at returns the value a fraction u of the way along, on a log scale.
func (r interval) at(u float64) float64 { return r.low * math.Pow(r.high/r.low, u) }

func (r interval) logWidth() float64 { return math.Log(r.high / r.low) }

// role is what the data say about one parameter.
type role struct {
	typical interval // where starts are drawn, and the default prior has its bulk
	allowed interval // where a fit may go
	columns []int    // the inputs in whose units it is
}

// space is the parameters of a model, seen against a survey of the data.
type space struct {
	model  gp.Model
	survey *survey
	tree   *part
	params []kernels.Param
	roles  []role
	free   []int // the parameters to fit
}

func newSpace(m gp.Model, s *survey) (*space, error) {
	if err := kernels.Check(m.Kernel, s.x); err != nil {
		return nil, err
	}
	sp := &space{model: m, survey: s, tree: newTree(m.Kernel, s.x.Dim), params: m.Params()}
	sp.roles = make([]role, len(sp.params))
	for i := range sp.params {
		if sp.isFree(i) {
			sp.free = append(sp.free, i)
		}
	}
	middle := sp.given()
	for _, leaf := range sp.tree.leaves() {
		for i := leaf.from; i < leaf.to; i++ {
			if sp.roles[i] = s.roleOf(leaf, i-leaf.from); sp.isFree(i) && sp.params[i].Kind != kernels.Variance {
				middle[i] = sp.roles[i].typical.at(0.5)
			}
		}
	}
	balancer{middle, sp.isFree, s.probe, func() float64 { return 1 }}.balance(sp.tree, s.variance)
	for i, p := range sp.params {
		switch {
		case i == sp.noise():
			sp.roles[i] = role{typical: around(s.variance, 1e4, 1), allowed: around(s.variance, 1e10, 1e2)}
		case p.Kind == kernels.Variance:
			sp.roles[i] = role{typical: around(middle[i], 1e2, 1e2), allowed: around(middle[i], 1e12, 1e8)}
		}
		sp.roles[i].allowed = allowedFor(p, sp.roles[i].allowed)
	}
	return sp, nil
}

// allowedFor widens the data's range to hold the given value, and then lets the
// user's own bounds replace it.
func allowedFor(p kernels.Param, r interval) interval {
	r = interval{max(min(r.low, p.Value), 1e-300), min(max(r.high, p.Value), 1e300)}
	const room = 1e3 // that a bound on one side leaves on the other
	if p.Min > 0 {
		r = interval{p.Min, max(r.high, min(room*p.Min, 1e300))}
	}
	if p.Max > 0 {
		r = interval{max(min(r.low, p.Max/room), p.Min, 1e-300), p.Max}
	}
	return r
}

// roleOf gives the role of a leaf's parameter, unless it is a variance.
func (s *survey) roleOf(leaf *part, index int) role {
	p, columns := leaf.node.Params[index], leaf.columns
	if lengths := countKind(leaf.node.Params, kernels.Length); p.Kind == kernels.Length && lengths == len(columns) {
		columns = columns[countKind(leaf.node.Params[:index], kernels.Length):][:1]
	}
	finest, widest := s.columns[columns[0]], s.columns[columns[0]]
	var squares float64 // a typical |x|²
	for _, index := range columns {
		c := s.columns[index]
		finest.gap, finest.spacing, finest.span = min(finest.gap, c.gap), min(finest.spacing, c.spacing), min(finest.span, c.span)
		finest.resolution = min(finest.resolution, c.resolution)
		widest.span = max(widest.span, c.span)
		squares += c.mean*c.mean + c.span*c.span/12
	}
	r := role{columns: columns}
	switch name := leaf.node.Name + "." + p.Name; {
	case p.Kind == kernels.Length:
		dims := float64(len(leaf.columns))
		r.typical = interval{finest.spacing, 2 * math.Sqrt(dims) * widest.span}
		if dims > 1 { // neighbours lie much further apart than the values in any one column
			r.typical.low = 0.3 * finest.span / math.Pow(float64(s.x.Len), 1/dims)
		}
		r.allowed = interval{min(finest.gap, r.typical.low) / 20, 1e4 * widest.span}
	case p.Kind == kernels.Period:
		r.typical = interval{min(2*finest.resolution, widest.span/2), widest.span}
		r.allowed = interval{min(1.5*finest.gap, r.typical.low), 100 * widest.span}
	case name == "periodic.length":
		r.typical, r.allowed = interval{0.4, 3}, interval{0.01, 100}
	case name == "rq.alpha":
		r.typical, r.allowed = interval{0.1, 10}, interval{1e-4, 1e5}
	case name == "polynomial.offset":
		r.typical, r.allowed = around(squares, 30, 30), around(squares, 1e8, 1e8)
	case name == "arcsine.weight":
		r.typical, r.allowed = around(1/squares, 10, 1e3), around(1/squares, 1e8, 1e10)
	case name == "arcsine.bias":
		r.typical, r.allowed = interval{0.1, 1e3}, interval{1e-8, 1e10}
	default: // a user's own: its given value is the only clue
		r.typical, r.allowed = around(p.Value, 10, 10), around(p.Value, 1e6, 1e6)
	}
	return r
}

func countKind(params []kernels.Param, kind kernels.Kind) (n int) {
	for _, p := range params {
		if p.Kind == kind {
			n++
		}
	}
	return n
}

// isFree reports whether parameter i is fitted. One that is 0 has no logarithm, and stays.
func (sp *space) isFree(i int) bool {
	p := sp.params[i]
	return !p.Fixed && p.Value > 0 && (p.Min < p.Max || p.Max == 0)
}

// noise returns the index of the noise variance, which may be past the end.
func (sp *space) noise() int { return sp.tree.to }

func (sp *space) hasFreeNoise() bool { return slices.Contains(sp.free, sp.noise()) }

func (sp *space) given() []float64 { return valuesOf(sp.params) }

func valuesOf(params []kernels.Param) []float64 {
	values := make([]float64, len(params))
	for i, p := range params {
		values[i] = p.Value
	}
	return values
}

func (sp *space) clamp(values []float64) []float64 {
	for _, i := range sp.free {
		values[i] = sp.roles[i].allowed.clamp(values[i])
	}
	return values
}

// cycles returns how often a period fits into the data; it is 1 for any other
// parameter. The evidence is that many times more sensitive to it.
func (sp *space) cycles(i int, value float64) float64 {
	if sp.params[i].Kind != kernels.Period {
		return 1
	}
	return max(1, sp.survey.columns[sp.roles[i].columns[0]].span/value)
}
