package inducing

import (
	"context"
	"fmt"
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// sums is all that the bound needs to know of some rows.
type sums struct {
	gram         linalg.Matrix // [V, Y]ᵀ·D⁻¹·[V, Y]; only the lower triangle counts
	logNoise     float64       // ln det D
	prior, lost  float64       // Σ k(x, x), and the same less v·v
	weightedLost float64       // the last with each row over its noise
}

func (s *sums) add(more *sums) {
	for i := range s.gram.Rows {
		row := s.gram.Row(i)[:i+1]
		vecmath.Add(row, row, more.gram.Row(i)[:i+1])
	}
	s.logNoise += more.logNoise
	s.prior += more.prior
	s.lost += more.lost
	s.weightedLost += more.weightedLost
}

// accumulate sums over the rows of p from the given one on. Each chunk has its
// own sums, and they are added in order, so the cores change no bit.
func (f *features) accumulate(ctx context.Context, p solver.Problem, from int) (total sums, err error) {
	m, lead := f.z.Len, f.lead
	if p.NoiseVar != nil { // the unweighted loss then needs each row's v·v
		lead = m
	}
	size := m + p.Y.Dim
	spare := max(1, int(float64(p.Memory)/8/float64(size*size))-matrices)
	parts := make([]sums, min(parallel.Workers(ctx, chunks(p.X.Len-from)), spare))
	for i := range parts {
		parts[i].gram = linalg.New(size, size)
	}
	total.gram = linalg.New(size, size)
	for round := len(parts) * chunkRows; from < p.X.Len; from += round {
		to := min(from+round, p.X.Len)
		err := eachChunk(ctx, from, to, func(ctx context.Context, chunk, from, to int) error {
			part := sums{gram: parts[chunk].gram}
			clear(part.gram.Data)
			defer func() { parts[chunk] = part }()
			return eachBlock(from, to, func(from, to int) error { return f.addBlock(ctx, &part, p, from, to, lead) })
		})
		if err != nil {
			return total, err
		}
		for i := range chunks(to - from) {
			total.add(&parts[i])
		}
	}
	if err := f.finishWhitening(ctx, &total, lead, p.Noise); err != nil {
		return total, err
	}
	const beyondRounding = 1e-4
	if total.lost < -beyondRounding*total.prior {
		return total, fmt.Errorf("%w: the inducing points explain more than the whole variance, so the kernel is not "+
			"positive semi-definite; check a custom kernel with kerneltest", fault.ErrNotPositiveDefinite)
	}
	return total, nil
}

func (f *features) addBlock(ctx context.Context, s *sums, p solver.Problem, from, to, lead int) error {
	m, x := f.z.Len, p.X.Slice(from, to)
	block := linalg.Borrow(x.Len, m+p.Y.Dim)
	defer block.Release()
	cross := block.View(0, 0, x.Len, m)
	priors, err := kernels.Diag(p.Kernel, x)
	if err != nil {
		return err
	}
	if err := tile.Cross(ctx, cross, f.kernel, x, f.z); err != nil {
		return err
	}
	if err := f.whiten(ctx, cross, lead); err != nil {
		return err
	}
	for i, prior := range priors {
		row, noise := block.Row(i), p.NoiseAt(from+i)
		lost := prior - vecmath.Dot(row[:lead], row[:lead])
		if sum := lost + vecmath.Sum(row[lead:m]); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fault.InRows(fault.ErrModel, "the kernel is not finite in %v; check its parameters and the size of x", fault.Row(from+i))
		}
		p.Y.Point(row[m:], from+i)
		vecmath.Scale(row, row, 1/math.Sqrt(noise))
		s.logNoise += math.Log(noise)
		s.prior += prior
		s.lost += lost
		s.weightedLost += lost / noise
	}
	return linalg.RankUpdate(ctx, s.gram, 1, block.Matrix, linalg.Transposed)
}

// finishWhitening does to the sums what whiten left undone in the rows, which all have the given noise.
func (f *features) finishWhitening(ctx context.Context, s *sums, lead int, noise float64) error {
	m := f.z.Len
	if lead == m {
		return nil
	}
	mirror(s.gram)
	err := bothSides(s.gram, func(rows linalg.Matrix) error {
		return linalg.SolveRows(ctx, f.trailing(lead), rows.View(0, lead, rows.Rows, m-lead))
	})
	var explained float64
	for i := lead; i < m; i++ {
		explained += s.gram.At(i, i)
	}
	s.weightedLost -= explained
	s.lost -= explained * noise
	return err
}
