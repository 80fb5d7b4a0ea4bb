package choice

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/target"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

// stretches returns, for the most telling numeric inputs, knots that stretch it where the trial's
// function changes fast along it, as around a threshold. One length then suits the whole input. It is the
// average gradient outer product (Radhakrishnan et al., 2024), taken piece by piece.
func (t *table) stretches(ctx context.Context, from *trial) map[int]kernels.Knots {
	const kept = 0.3 // of the spacing by ranks, so that no stretch of an input is ignored
	all := map[int]kernels.Knots{}
	for _, j := range t.telling(from) {
		x := target.Of(t.columns[j])
		knots := ranked(rankBlend)(x)
		if len(knots.From) < 3 {
			continue
		}
		changes := t.changes(ctx, from, j, knots.From)
		total, span := floats.Sum(changes), knots.To[len(knots.To)-1]-knots.To[0]
		if !(total > 0) {
			continue
		}
		to := []float64{0}
		for k, change := range changes {
			to = append(to, to[k]+(1-kept)*change/total+kept*(knots.To[k+1]-knots.To[k])/span)
		}
		all[j] = withSD(kernels.Knots{From: knots.From, To: to}, x, stat.StdDev(x, nil))
	}
	return all
}

// telling returns the numeric inputs along which the trial's kernel changes most.
func (t *table) telling(from *trial) []int {
	const most = 12 // each costs some hundred predictions, and more change nothing
	rates := make([]float64, len(t.columns))
	for _, leaf := range tree.New(from.model.Kernel, len(t.columns)).Leaves() {
		for i, p := range leaf.Own {
			if j := leaf.ColumnsOf(i)[0]; p.Kind == kernels.Length {
				rates[j] += stat.StdDev(t.columns[j], nil) / p.Value
			}
		}
	}
	byRate := slices.SortedStableFunc(slices.Values(t.numbers), func(a, b int) int { return cmp.Compare(rates[b], rates[a]) })
	return byRate[:min(len(byRate), most)]
}

// changes returns the root sum of squares, over some rows, of the change in the latent mean as input j goes
// from each value to the next. It returns nil if there is no one latent function.
func (t *table) changes(ctx context.Context, from *trial, j int, values []float64) []float64 {
	const some = 24
	rows := datastats.Spread(len(from.sample.Y), some)
	x := mat.NewDense(len(rows)*len(values), len(t.columns), nil)
	for at := range len(rows) * len(values) {
		row := (rows[at/len(values)] + j) % len(from.sample.Y) // other rows for each input
		mat.Row(x.RawRowView(at), row, from.sample.X)[j] = values[at%len(values)]
	}
	parts, err := from.posterior.ComponentMeans(ctx, x)
	if err != nil {
		return nil
	}
	for _, part := range parts[1:] {
		floats.Add(parts[0], part)
	}
	changes := make([]float64, len(values)-1)
	for means := range slices.Chunk(parts[0], len(values)) {
		for k := range changes {
			changes[k] = math.Hypot(changes[k], means[k+1]-means[k])
		}
	}
	return changes
}
