package predictive

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/special"
)

// Drawn collects the draws of a total. The zero value has none.
type Drawn struct {
	Mean                    float64 // exact
	Functions, Observations []float64
	Whole                   bool // the observed ones are whole numbers
}

// Predictions returns the distribution of the draws, as that of one point.
func (d *Drawn) Predictions() Predictions {
	slices.Sort(d.Functions)
	slices.Sort(d.Observations)
	return drawnTotal{*d}
}

type drawnTotal struct{ Drawn }

func (drawnTotal) Len() int                         { return 1 }
func (drawnTotal) Link() (mean, variance []float64) { return nil, nil }
func (drawnTotal) Classes() int                     { return 0 }
func (d drawnTotal) Discrete() bool                 { return d.Whole }
func (d drawnTotal) Observed(int) Distribution      { return empirical{d.Observations, d.Whole} }
func (drawnTotal) Circular() bool                   { return false }
func (d drawnTotal) Latent(int) Distribution        { return empirical{d.Functions, false} }

// A total has no latent value of its own.
func (drawnTotal) Function(int, []float64) float64      { return math.NaN() }
func (drawnTotal) Covariance(int, int, float64) float64 { return math.NaN() }

func (d drawnTotal) Moments(int) (mean, latentVar, observedVar float64) {
	return d.Mean, stat.Variance(d.Functions, nil), stat.Variance(d.Observations, nil)
}

var errDrawn = fmt.Errorf("%w: this total is already drawn; give error bars and exposures in its settings", fault.ErrUnsupported)

func (drawnTotal) WithNoise([]float64) (Predictions, error)    { return nil, errDrawn }
func (drawnTotal) WithExposure([]float64) (Predictions, error) { return nil, errDrawn }

// empirical is the distribution of some draws.
type empirical struct {
	sorted []float64
	whole  bool
}

func (e empirical) Discrete() bool      { return e.whole }
func (e empirical) Z(y float64) float64 { return ZFromTails(e, y) }

// LogDensity is more than draws can give.
func (empirical) LogDensity(float64) float64 { return math.NaN() }

func (e empirical) Value(z float64) float64 {
	return stat.Quantile(special.NormalCDF(z), stat.Empirical, e.sorted, nil)
}

func (e empirical) Tails(y float64) (atMost, above float64) {
	n := len(e.sorted)
	count := sort.Search(n, func(i int) bool { return e.sorted[i] > y })
	return float64(count) / float64(n), float64(n-count) / float64(n)
}
