package domain

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/internal/fitting/lbfgs"
)

// Function is what Maximize takes. It is smooth along the ordered axes, also between whole values.
type Function interface {
	Values(ctx context.Context, points [][]float64) ([]float64, error)
	Gradient(x []float64) (value float64, gradient []float64)
}

// The search draws points from the whole space and from around the hints, and climbs from the best few of
// each. These trade time, of which they take about a third, for the chance of missing the highest peak.
const globalDraws, localDraws, starts = 256, 128, 3

// Maximize returns the open point where f is highest, and its value, or nil if none is open.
// It tries every point of a pool. Otherwise it climbs from the best of many points,
// which are drawn from the whole space and from around the hints.
func (s Space) Maximize(ctx context.Context, rng *rand.Rand, f Function, hints [][]float64, open func(x []float64) bool) ([]float64, float64, error) {
	found := s.Pool
	if found == nil {
		var err error
		if found, err = s.peaks(ctx, rng, f, hints); err != nil {
			return nil, 0, err
		}
	}
	ranked, err := rank(ctx, f, found)
	for _, p := range ranked {
		if s.Pool == nil {
			p.x = s.rounded(p.x)
		}
		if open(p.x) {
			return p.x, p.value, nil
		}
	}
	return nil, 0, err
}

// Improve returns the best open point of a pool, or else the peak of f above x, unless x itself is as good.
func (s Space) Improve(ctx context.Context, f Function, x []float64, open func(x []float64) bool) ([]float64, error) {
	found := s.Pool
	if found == nil {
		peak, err := s.climb(ctx, f, x)
		if err != nil {
			return nil, err
		}
		found = [][]float64{s.rounded(peak)}
	}
	values, err := f.Values(ctx, found)
	highest, _ := f.Gradient(x)
	for i, value := range values {
		if value > highest && open(found[i]) {
			x, highest = found[i], value
		}
	}
	return x, err
}

type scored struct {
	x     []float64
	value float64
}

// rank returns the points with their values, the highest first.
func rank(ctx context.Context, f Function, points [][]float64) ([]scored, error) {
	values, err := f.Values(ctx, points)
	if err != nil {
		return nil, err
	}
	ranked := make([]scored, len(points))
	for i, x := range points {
		ranked[i] = scored{x, values[i]}
	}
	slices.SortFunc(ranked, func(a, b scored) int { return cmp.Compare(b.value, a.value) })
	return ranked, nil
}

// runnersUp is how many draws of each kind are kept, in case no peak is open.
const runnersUp = 32

// peaks returns local maxima of f, and some lesser points.
func (s Space) peaks(ctx context.Context, rng *rand.Rand, f Function, hints [][]float64) (found [][]float64, err error) {
	var local [][]float64
	for i := 0; i < localDraws && len(hints) > 0; i++ {
		local = append(local, s.perturbed(rng, hints[i%len(hints)]))
	}
	for _, draws := range [][][]float64{s.random(rng, globalDraws), local} {
		ranked, err := rank(ctx, f, draws)
		if err != nil {
			return nil, err
		}
		for _, start := range s.apart(ranked) {
			peak, err := s.climb(ctx, f, start)
			if err != nil {
				return nil, err
			}
			found = append(found, peak)
		}
		for _, p := range ranked[:min(len(ranked), runnersUp)] {
			found = append(found, p.x)
		}
	}
	return found, nil
}

// apart returns the first few points that are not so near an earlier one as to lead to the same peak.
func (s Space) apart(ranked []scored) (first [][]float64) {
	const sameSlope = 0.05
	for _, p := range ranked {
		if len(first) < starts && !slices.ContainsFunc(first, func(x []float64) bool { return s.Near(x, p.x, sameSlope) }) {
			first = append(first, p.x)
		}
	}
	return first
}

// climb ascends as if whole numbers were real, and rounds them. It then takes turns
// between ascending along the real axes, and the best single move along another.
func (s Space) climb(ctx context.Context, f Function, x []float64) ([]float64, error) {
	const mostMoves = 20
	top, err := s.ascend(ctx, f, x, func(a Axis) bool { return !a.Unordered })
	if err != nil || !slices.ContainsFunc(s.Axes, func(a Axis) bool { return a.Whole }) {
		return top.x, err
	}
	x = s.Nearest(top.x)
	for range mostMoves {
		if top, err = s.ascend(ctx, f, x, func(a Axis) bool { return !a.Whole }); err != nil {
			return nil, err
		}
		moves, err := rank(ctx, f, s.neighbours(top.x))
		if err != nil || len(moves) == 0 || moves[0].value <= top.value {
			return top.x, err
		}
		x = moves[0].x
	}
	return x, nil
}

func (s Space) neighbours(x []float64) (moves [][]float64) {
	for j, a := range s.Axes {
		for _, coordinate := range a.neighbours(x[j]) {
			move := slices.Clone(x)
			move[j] = coordinate
			moves = append(moves, move)
		}
	}
	return moves
}

// ascend runs L-BFGS along the axes that are free.
func (s Space) ascend(ctx context.Context, f Function, x []float64, free func(Axis) bool) (scored, error) {
	const tolerance, steps = 1e-3, 40
	// The descent's first step is about one unit of its variables, and should stay on the same slope.
	// A power of two brings the coordinates that are held back unchanged.
	const unit = 1.0 / 32
	start, low, high := make([]float64, len(x)), make([]float64, len(x)), make([]float64, len(x))
	for j, a := range s.Axes {
		start[j], low[j], high[j] = x[j]/unit, x[j]/unit, x[j]/unit
		if free(a) {
			low[j], high[j] = a.Coordinate(a.Low)/unit, a.Coordinate(a.High)/unit
		}
	}
	point := func(variables []float64) []float64 {
		x := slices.Clone(variables)
		for j := range x {
			x[j] *= unit
		}
		return x
	}
	descent, err := lbfgs.Start(ctx, func(_ context.Context, variables []float64) (float64, []float64, error) {
		value, gradient := f.Gradient(point(variables))
		for j := range gradient {
			if gradient[j] *= -unit; low[j] == high[j] || math.IsInf(value, 0) {
				gradient[j] = 0
			}
		}
		return -value, gradient, nil
	}, start, low, high)
	if err == nil {
		_, err = descent.Run(ctx, tolerance, steps)
	}
	return scored{point(descent.X), -descent.Value}, err
}
