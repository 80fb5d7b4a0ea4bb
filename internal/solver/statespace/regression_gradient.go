package statespace

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
)

// Gradient has three parts. The filter's own gradient, on the widened mix, gives
// what acts through A₀. The same pass gives what acts through Φ, and the sums that
// are already known give what acts through Λ.
func (r *regression) Gradient(ctx context.Context, mix linalg.Matrix, byRow []float64) ([]float64, error) {
	wide := r.widen(mix)
	weights := wide.View(0, mix.Cols, wide.Rows, r.static.states)
	serial := parallel.Serial(ctx)
	grad, err := r.filtered.gradient(ctx, wide, byRow, func(share []float64, pass *mixedPass) error {
		return r.addByFunctions(serial, share, weights, pass)
	})
	if err != nil {
		return nil, err
	}
	r.static.addByVariances(grad, r.byVariances(mix))
	return grad, nil
}

// addByFunctions adds a segment's share of what acts through Φ. The objective is
// −½·Σ cᵀ·A₀⁻¹·c over the mixed columns c, so its derivative by Φ is −weightsᵀ·solved.
func (r *regression) addByFunctions(ctx context.Context, grad []float64, weights linalg.Matrix, pass *mixedPass) error {
	rows := len(pass.times)
	for k := range r.static.terms {
		t, b := &r.static.terms[k], &pass.regressors[k]
		if len(t.cycles) == 0 && !t.hasTunableEnvelope() {
			continue
		}
		pass.scratch = reshaped(pass.scratch, t.channels+2, rows)
		clear(pass.scratch.Data)
		by := pass.scratch.View(0, 0, t.channels, rows)
		own := weights.View(0, t.first, weights.Rows, t.channels)
		if err := linalg.MulAdd(ctx, by, -1, own, linalg.Transposed, pass.solved, linalg.Plain); err != nil {
			return err
		}
		// Turning all rows alike changes nothing, so the phases may count from the first.
		elapsed, work := pass.scratch.Row(t.channels), pass.scratch.Row(t.channels+1)
		vecmath.Quadratic(elapsed, pass.times, -r.filtered.times[0], 1, 0)
		b.addByPeriods(grad, t, by, elapsed, work)
		if t.hasTunableEnvelope() {
			clear(work)
			for channel := range t.channels {
				vecmath.MulAdd(work, by.Row(channel), b.values.Row(channel))
			}
			for i, byLogSize := range work {
				b.addByEnvelopes(grad, t, i, byLogSize)
			}
		}
	}
	return nil
}

// addByPeriods adds to grad what acts through the waves' phases, given the
// derivative by each of b's values.
func (b *basis) addByPeriods(grad []float64, t *term, by linalg.Matrix, elapsed, work []float64) {
	for _, w := range t.waves {
		if w.steady() {
			continue
		}
		cos, sin := w.channel, w.channel+1
		vecmath.Mul(work, by.Row(sin), b.values.Row(cos))
		byFrequency := vecmath.Dot(work, elapsed)
		vecmath.Mul(work, by.Row(cos), b.values.Row(sin))
		byFrequency -= vecmath.Dot(work, elapsed)
		for f, cycle := range t.cycles {
			cycle.addByFrequency(grad, float64(w.harmonics[f])*byFrequency)
		}
	}
}

// byVariances returns (Σ (φᵀ·A⁻¹·y)² − φᵀ·A⁻¹·φ)/2 for each function φ, over the
// mixed columns y. Of two equal forms it takes the one that does not cancel.
func (r *regression) byVariances(mix linalg.Matrix) []float64 {
	size := r.static.states
	means, scores := solver.Mixed(mix, r.means), solver.Mixed(mix, r.scores)
	by := make([]float64, size)
	for j, variance := range r.variances {
		gram := r.gram.Row(j)
		var fit, information float64
		if variance*gram[j] > 1 { // the data know more than the prior
			information = 1 / variance
			for i := range size {
				information -= square(r.root.At(i, j) / variance)
			}
			for c := range mix.Rows {
				fit += square(means.At(c, j) / variance)
			}
		} else {
			information = gram[j]
			for i := range size {
				information -= square(vecmath.Dot(r.root.Row(i), gram))
			}
			for c := range mix.Rows {
				fit += square(scores.At(c, j) - vecmath.Dot(means.Row(c), gram))
			}
		}
		by[j] = (fit - information) / 2
	}
	return by
}

func square(v float64) float64 { return v * v }
