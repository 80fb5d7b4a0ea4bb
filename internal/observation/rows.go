package observation

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/likelihood"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/internal/observation/scale"
)

// Rows are checked data. Nobody changes them.
type Rows struct {
	X points.Set
	Y []float64
	// Each of these may be empty.
	NoiseVar, Exposure []float64
	NoiseCov           linalg.Matrix
	// Censored is −1 where the true value is below Y, 1 where it is above, and else 0.
	Censored []float64
}

// exact reports whether row i holds the value itself.
func (r Rows) exact(i int) bool { return len(r.Censored) == 0 || r.Censored[i] == 0 }

// Targets checks the rows, and returns the Gaussian observations that stand for
// them. For counts and labels those are a first guess, from each row alone; for a direction, one component.
func (m Model) Targets(rows Rows) (latent.Targets, error) {
	if err := cmp.Or(m.checkColumns(rows), m.CheckBounds(rows)); err != nil || rows.X.Len == 0 {
		return latent.Targets{}, err
	}
	if discrete, ok := m.Likelihood.(likelihood.Discrete); ok {
		return guessTargets(discrete, rows)
	}
	t, err := m.onScale(rows)
	if err != nil {
		return t, err
	}
	if m.Direction() { // the component that varies more says more of the kernel
		t.Y = slices.MaxFunc(likelihood.Direction{}.Components(rows.Y), func(a, b []float64) int {
			return cmp.Compare(stat.Variance(a, nil), stat.Variance(b, nil))
		})
	}
	known, err := m.noise().Known(rows.X)
	if known != nil {
		addTo(known, t.NoiseVar)
		t.NoiseVar = known
	}
	return t, err
}

// checkColumns refuses the optional columns that m has no use for.
func (m Model) checkColumns(rows Rows) error {
	censored := slices.IndexFunc(rows.Censored, func(side float64) bool { return side != 0 })
	switch {
	case len(rows.Exposure) > 0 && !m.Counts():
		return fmt.Errorf("%w: an exposure multiplies the rate of a count; use the poisson or negbin likelihood, or leave it out", fault.ErrModel)
	case len(rows.NoiseVar) > 0 && m.Discrete():
		return fmt.Errorf("%w: the %s likelihood takes no error bars; leave them out", fault.ErrModel, m.Likelihood.Name())
	case rows.NoiseCov.Rows > 0 && m.Iterative():
		return fmt.Errorf("%w: a likelihood or varying noise treats each row on its own, so it takes no noise covariance", fault.ErrUnsupported)
	case censored >= 0 && !m.Censored():
		return fault.InRows(fault.ErrModel, "y is censored in %v, which only the tobit likelihood takes", fault.Row(censored))
	}
	return nil
}

// CheckBounds refuses a value of y that lies outside m's bounds.
func (m Model) CheckBounds(rows Rows) error {
	if m.Bounds == (predictive.Bounds{}) && m.Outputs == nil {
		return nil
	}
	for i, y := range rows.Y {
		switch own := m.inRow(rows.X, i); {
		case own.binary && y != 0 && y != 1:
			return fault.InRows(fault.ErrData, "y is %v in %v, of an output that the model takes to be 0 or 1", y, fault.Row(i))
		case own.Bounds != (predictive.Bounds{}) && (y < own.Bounds.Low || y > own.Bounds.High):
			return fault.InRows(fault.ErrData, "y is %v in %v, outside the model's bounds %v and %v; fit again on all the rows, or with wider bounds",
				y, fault.Row(i), own.Bounds.Low, own.Bounds.High)
		}
	}
	return nil
}

// onScale takes the rows to m's scale. Error bars go by its first derivative.
func (m Model) onScale(rows Rows) (latent.Targets, error) {
	t := latent.Targets{X: rows.X, Y: rows.Y, NoiseVar: rows.NoiseVar, NoiseCov: rows.NoiseCov}
	if m.isPlain() {
		return t, nil
	}
	t.Y, t.NoiseVar, t.NoiseCov = make([]float64, len(rows.Y)), slices.Clone(t.NoiseVar), t.NoiseCov.Clone()
	for i, y := range rows.Y {
		s := m.inRow(rows.X, i).Scale
		if low, high := s.Range(); y <= low || y >= high {
			need := fmt.Sprintf("y > %v", low)
			if y >= high {
				need = fmt.Sprintf("y < %v", high)
			}
			return t, fault.InRows(fault.ErrData, "the %s transform needs %s, but y is %v in %v; model y on the plain scale",
				scale.Format(s), need, y, fault.Row(i))
		}
		t.Y[i] = s.Apply(y)
	}
	slopes := make([]float64, max(len(t.NoiseVar), t.NoiseCov.Rows))
	for i := range slopes {
		slopes[i] = math.Exp(m.inRow(rows.X, i).Scale.LogSlope(rows.Y[i]))
	}
	for i := range t.NoiseVar {
		t.NoiseVar[i] *= slopes[i] * slopes[i]
	}
	for i := range t.NoiseCov.Rows {
		row := t.NoiseCov.Row(i)
		vecmath.Mul(row, row, slopes)
		vecmath.Scale(row, row, slopes[i])
	}
	return t, nil
}

// jacobian turns a density on a scale into one of y.
type jacobian struct {
	log  float64 // the sum of the scale's log slopes
	rows int     // that have a density; a censored one has a probability
}

func (j jacobian) plus(m Model, rows Rows) jacobian {
	for i := 0; !m.isPlain() && i < len(rows.Y); i++ {
		if rows.exact(i) {
			j.log, j.rows = j.log+m.inRow(rows.X, i).Scale.LogSlope(rows.Y[i]), j.rows+1
		}
	}
	return j
}

// checkLevel refuses targets that would drive a level with a flat prior to infinity.
func (m Model) checkLevel(rows Rows) error {
	if discrete, ok := m.Likelihood.(likelihood.Discrete); ok {
		return discrete.CheckLevel(rows.Y)
	}
	if len(rows.Censored) > 0 && !slices.Contains(rows.Censored, 0) {
		return fmt.Errorf("%w: every value of y is censored, so there is nothing to fit; give some that were measured", fault.ErrData)
	}
	return nil
}
