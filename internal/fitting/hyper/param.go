package hyper

import (
	"math"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

// Param is a parameter with what the data say about it.
type Param struct {
	kernels.Param
	Domain
	// Typical is where starts are drawn and the default prior has its bulk.
	// Allowed is where a fit may go.
	Typical, Allowed Range
	// Columns are the inputs in whose units it is.
	Columns []int
	// Noise marks a variance of the observations, as opposed to one of the kernel.
	Noise bool
	// Belief is the user's prior, or nil.
	Belief Prior
	// AtUpperBound, unless empty, is the kernel's reading of a fit that ends there.
	AtUpperBound string
}

// Free reports whether p is fitted. A positive parameter that is 0 has no
// logarithm, and stays.
func (p Param) Free() bool {
	low, high := p.Limits()
	return !p.Fixed && low < high && (p.Signed() || p.Value > 0)
}

// UserBounds reports on which sides the user has limited p.
func (p Param) UserBounds() (hasLow, hasHigh bool) {
	low, high := p.Limits()
	whole := p.Whole()
	return low >= whole.Low, high <= whole.High
}

// Restrict widens r to hold the given value, and then lets the user's own bounds replace it.
func (p Param) Restrict(r Range) Range {
	whole := p.Whole()
	r = Range{whole.Clamp(min(r.Low, p.Value)), whole.Clamp(max(r.High, p.Value))}
	low, high := p.Limits()
	hasLow, hasHigh := p.UserBounds()
	// A bound on one side leaves room on the other: for a positive value, a factor of 1,000.
	above, below := 1e3*low, high/1e3
	if p.Signed() {
		above, below = low+p.Size, high-p.Size
	}
	switch {
	case hasLow && hasHigh:
		return Range{low, high}
	case hasLow:
		return Range{low, max(r.High, whole.Clamp(above))}
	case hasHigh:
		return Range{min(r.Low, whole.Clamp(below)), high}
	}
	return r
}

// OnBound reports whether a free parameter with that value has reached either end of its allowed range.
func (p Param) OnBound(value float64) (low, high bool) {
	const near = 1e-6 // in the coordinate
	return p.Free() && p.Step(p.Allowed.Low, value) < near, p.Free() && p.Step(value, p.Allowed.High) < near
}

// TypicalAt returns the value a fraction u of the way through the typical range.
func (p Param) TypicalAt(u float64) float64 { return p.Interpolate(p.Typical, u) }

// shortestForOutputs is a length in spacings of the rows, at which neighbours are correlated by over 0.9.
const shortestForOutputs = 4

// place sets the ranges of p, which is the leaf's own parameter of that index.
// Those of a variance depend on the whole kernel, and are left for later.
func (p *Param) place(leaf *tree.Node, index int, stats *datastats.Summary) {
	own := leaf.Params[index]
	p.Columns, p.AtUpperBound = leaf.ColumnsOf(index), own.AtUpperBound
	in := extentOf(stats, p.Columns)
	if leaf.Globe {
		in = in.onGlobe(stats, p.Columns)
	}
	// A custom kernel can only guess from its given value, so the units know better.
	byUnits := own.Search == nil || leaf.Custom
	switch {
	case byUnits && p.Kind == kernels.Length:
		dims := float64(len(leaf.Columns))
		p.Typical = Range{in.spacing, 2 * math.Sqrt(dims) * in.widestSpan}
		if dims > 1 { // neighbours lie much further apart than the values in any one column
			p.Typical.Low = 0.3 * in.narrowestSpan / math.Pow(float64(stats.X.Len), 1/dims)
		}
		p.Allowed = Range{min(in.gap, p.Typical.Low) / 20, 1e4 * in.widestSpan}
		if stats.OutputVariances() != nil && !leaf.Codes {
			// Several outputs have a summand to spare. Shorter than this, it would pass for
			// their noise, and yet make every slope wildly uncertain.
			p.Typical.Low = min(max(p.Typical.Low, shortestForOutputs*in.spacing), p.Typical.High/4)
			p.Allowed.Low = p.Typical.Low
		}
	case byUnits && p.Kind == kernels.Period:
		p.Typical = Range{min(2*in.resolution, in.widestSpan/2), in.widestSpan}
		p.Allowed = Range{min(1.5*in.gap, p.Typical.Low), 100 * in.widestSpan}
	case own.Search != nil:
		search := own.Search(in.Inputs)
		p.Typical, p.Allowed = Range(search.Typical), Range(search.Allowed)
	}
	if p.Kind.Signed() {
		p.Size = p.Typical.High - p.Typical.Low
	}
}

// placeObservation sets the ranges of a parameter that follows the kernel's, for targets of that variance.
func (p *Param) placeObservation(variance float64) {
	p.Noise = p.Kind == kernels.Variance
	if p.Noise {
		p.Typical, p.Allowed = around(variance, 1e4, 1), around(variance, 1e10, 1e2)
		return
	}
	// A likelihood's shape has no units, so its given value is the only clue.
	p.Typical, p.Allowed = around(p.Value, 10, 10), around(p.Value, 1e6, 1e6)
}

// extent sums up several columns. Its distances are the smallest of any of them.
type extent struct {
	traits.Inputs
	gap, resolution, spacing  float64
	narrowestSpan, widestSpan float64
}

func extentOf(stats *datastats.Summary, columns []int) extent {
	inf := math.Inf(1)
	e := extent{gap: inf, resolution: inf, spacing: inf, narrowestSpan: inf}
	first := stats.Columns[columns[0]]
	e.Min, e.Max, e.Spacing = first.Min, first.Max, first.Spacing
	for _, index := range columns {
		c := stats.Columns[index]
		e.gap = min(e.gap, c.Gap)
		e.resolution = min(e.resolution, c.Resolution)
		e.spacing = min(e.spacing, c.Spacing)
		e.narrowestSpan = min(e.narrowestSpan, c.Span)
		e.widestSpan = max(e.widestSpan, c.Span)
		e.SquaredNorm += c.Mean*c.Mean + c.Span*c.Span/12 // as if it were spread evenly
	}
	return e
}
