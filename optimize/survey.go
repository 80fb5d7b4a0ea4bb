package optimize

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/periodogram"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// survey holds the sizes and spacings of some data, from which start values,
// search ranges and priors follow. All of them scale with the units of x and y.
type survey struct {
	data    gp.Data // its X is x, which gp takes without another copy
	x       points.Set
	columns []column
	probe   points.Set // a few rows, on which to measure a kernel's variance
	// residual is y on the model's scale, less the mean and the best-fitting
	// trend. The kernel and the noise have its variance to explain.
	residual  []float64
	variance  float64
	transform gp.Transform
}

type column struct {
	mean, span float64
	// Of the distances between neighbouring distinct values, gap is the smallest
	// and spacing the median. Uneven inputs resolve cycles far shorter than
	// that, so resolution is the tenth percentile.
	gap, resolution, spacing float64
	constant                 bool
	peaks                    func() []periodogram.Peak
}

func newSurvey(ctx context.Context, m gp.Model, d gp.Data) (*survey, error) {
	x, err := points.View(d.X)
	if err != nil {
		return nil, err
	}
	d.X = x
	if err := d.Check(); err != nil {
		return nil, err
	}
	if x.Len == 0 {
		return nil, fmt.Errorf("%w: there are no rows to fit; for the prior, call Condition", gp.ErrData)
	}
	s := &survey{data: d, x: x, probe: x.Pick(spread(x.Len, 32)), transform: m.Transform}
	if err := s.measureTargets(ctx, m); err != nil {
		return nil, err
	}
	for c := range x.Dim {
		s.columns = append(s.columns, s.measureColumn(x.Column(c)))
	}
	return s, nil
}

func (s *survey) hasKnownNoise() bool { return len(s.data.NoiseVar) > 0 || s.data.NoiseCov != nil }

// spread returns up to count indices, evenly spaced from 0 to n−1.
func spread(n, count int) []int {
	indices := make([]int, min(n, count))
	for i := range indices {
		indices[i] = i * (n - 1) / max(1, len(indices)-1)
	}
	return indices
}

// upTo returns 0, 1, …, n−1.
func upTo(n int) []int { return spread(n, n) }

// withoutSignal returns m with no kernel, and a solver that takes O(N) time over it.
func withoutSignal(m gp.Model, d gp.Data) gp.Model {
	if m.Kernel, m.Solver = kernels.Constant(0), (gp.Inducing{Count: 1}); d.NoiseCov != nil {
		m.Solver = gp.Dense{}
	}
	return m
}

// onScale returns y as the transform sees it.
func onScale(t gp.Transform, y []float64) []float64 {
	y = slices.Clone(y)
	if t == gp.LogTransform {
		for i, v := range y {
			y[i] = math.Log(v)
		}
	}
	return y
}

func (s *survey) measureTargets(ctx context.Context, m gp.Model) error {
	plain := gp.Data{X: s.x, Y: s.data.Y}
	m = withoutSignal(m, plain)
	m.Noise = gp.NoiseVariance(1)
	p, err := m.Condition(ctx, plain)
	if err != nil {
		return err
	}
	parts, err := p.Components(ctx, s.x)
	if err != nil {
		return err
	}
	s.residual = onScale(m.Transform, s.data.Y)
	size := floats.Norm(s.residual, math.Inf(1))
	floats.Sub(s.residual, parts[len(parts)-1].Mean)
	s.variance = floats.Dot(s.residual, s.residual) / float64(max(1, p.Evidence().Freedom))
	if rounding := 1e-15 * size; s.variance <= rounding*rounding { // the trend fits exactly
		s.variance = cmp.Or(size*size, 1)
	}
	if !(s.variance > 1e-280 && s.variance < 1e280) {
		return fmt.Errorf("%w: the variance of y is %.3g, too extreme to fit; change its units", gp.ErrData, s.variance)
	}
	return nil
}

func (s *survey) measureColumn(values []float64) column {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	c := column{mean: stat.Mean(values, nil), span: distinct[len(distinct)-1] - distinct[0]}
	if c.span == 0 { // any length will do
		c.span, c.gap, c.resolution, c.spacing, c.constant = 1, 1, 1, 1, true
	} else {
		gaps := floats.SubTo(make([]float64, len(distinct)-1), distinct[1:], distinct[:len(distinct)-1])
		slices.Sort(gaps)
		c.gap, c.resolution, c.spacing = gaps[0], gaps[len(gaps)/10], gaps[len(gaps)/2]
	}
	resolution := c.resolution
	c.peaks = sync.OnceValue(func() []periodogram.Peak { return periodogram.Peaks(values, s.residual, resolution, 8) })
	return c
}
