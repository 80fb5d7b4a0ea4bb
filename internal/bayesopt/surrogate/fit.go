// Package surrogate models one result of some experiments. It chooses a warp and the
// kernel's parameters, sets wild results aside, and predicts with gradients.
package surrogate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/domain"
	"example.com/covary/optimize"
)

// Model is a posterior, and the scale that it is on.
type Model struct {
	*Posterior
	Warp Warp
	// Wild are the indices of the results that were set aside.
	Wild []int
}

// Data are the results at some points. Lower is better.
type Data struct {
	Axes []domain.Axis
	X    [][]float64
	Y    []float64
	// Limits are values with which results will be compared.
	Limits []float64
}

// These bound the time, which grows with the cube of the runs. Parameters need far fewer runs than predictions do.
const mostFitted, mostConditioned = 200, 2000

// fit chooses the warp and the kernel by their posterior probability. It starts from
// the warp that makes the results most nearly normal, and moves along while that gains.
func fit(ctx context.Context, d Data, ladder []Warp) (*Model, error) {
	some := d.rows(d.telling(mostFitted))
	at, fits := 0, make([]*candidate, len(ladder))
	for i, w := range ladder {
		if w.logJacobian(some.Y)+logPrior(w) > ladder[at].logJacobian(some.Y)+logPrior(ladder[at]) {
			at = i
		}
	}
	var err error
	if fits[at], err = firstKernel(d.Axes).fit(ctx, some, ladder[at]); err != nil {
		return nil, err
	}
	for _, step := range []int{1, -1} {
		for next := at + step; next >= 0 && next < len(ladder) && fits[next] == nil; next += step {
			if fits[next], err = fits[at].fit(ctx, some, ladder[next]); err != nil {
				return nil, err
			}
			if fits[next].logPosterior <= fits[at].logPosterior {
				break
			}
			at = next
		}
	}
	best := fits[at]
	if ordered, _ := best.split(); len(ordered) > 0 {
		k := best.kernel
		k.smooth = true
		smooth, err := k.fit(ctx, some, ladder[at])
		if err == nil && smooth.logPosterior-simplicity > best.logPosterior {
			best = smooth
		}
	}
	kept := d.rows(d.telling(mostConditioned))
	p, err := best.condition(ctx, kept.X, ladder[at].applyAll(kept.Y), slices.Repeat([]float64{best.noise}, len(kept.Y)), math.NaN())
	return &Model{Posterior: p, Warp: ladder[at]}, err
}

// FitPlain models results as they are, with no warp and none set aside.
func FitPlain(ctx context.Context, d Data) (*Model, error) {
	return fit(ctx, d, []Warp{standardised(d.Y, 0, 0)})
}

// simplicity is the log prior odds for no logarithm, and for Matérn over RBF, which is bolder between the runs.
const simplicity = 1

func logPrior(w Warp) float64 { return -simplicity * math.Abs(w.side) }

type candidate struct {
	kernel
	logPosterior float64
}

// fit returns the most probable parameters for the warped results, starting from k's.
func (k kernel) fit(ctx context.Context, d Data, w Warp) (*candidate, error) {
	const tolerance = 0.02
	m, beliefs := k.model()
	peak, err := optimize.Mode(ctx, m, gp.Data{X: columnsOf(d.X, len(d.Axes)), Y: w.applyAll(d.Y)}, beliefs, &optimize.ModeSettings{Tolerance: tolerance})
	if err != nil {
		return nil, err
	}
	return &candidate{k.with(peak.Model), peak.LogEvidence + peak.LogPrior + w.logJacobian(d.Y) + logPrior(w)}, nil
}

// byResult returns the indices of the runs, the best first.
func (d Data) byResult() []int {
	order := make([]int, len(d.Y))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(d.Y[a], d.Y[b]) })
	return order
}

// telling returns the indices of up to count runs, in order: the best few, and an even spread of the others.
func (d Data) telling(count int) []int {
	order := d.byResult()
	if len(order) > count {
		best := count / 4
		stride := float64(len(order)-best) / float64(count-best)
		for i := best; i < count; i++ {
			order[i] = order[best+int(math.Floor((float64(i-best)+0.5)*stride))]
		}
		order = order[:count]
	}
	slices.Sort(order)
	return order
}

func (d Data) rows(indices []int) Data {
	picked := Data{Axes: d.Axes, Limits: d.Limits}
	for _, i := range indices {
		picked.X, picked.Y = append(picked.X, d.X[i]), append(picked.Y, d.Y[i])
	}
	return picked
}
