package inducing

import (
	"context"
	"fmt"
	"math"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/solver"
	"example.com/covary/kernels"
)

// sums is all that the bound needs to know of some rows. C is twice the weight
// of each row's missing variance in the penalty.
type sums struct {
	gram         linalg.Matrix // [V, Y]ᵀ·D⁻¹·[V, Y]; only the lower triangle counts
	weighted     linalg.Matrix // Vᵀ·C·V; empty if C is D⁻¹, as gram has it then
	logNoise     float64       // ln det D
	prior, lost  float64       // Σ k(x, x), and the same less v·v
	weightedLost float64       // the last with each row times C
}

func newSums(p solver.Problem, m int) sums {
	s := sums{gram: linalg.New(m+p.Y.Dim, m+p.Y.Dim)}
	if p.MissingWeights != nil {
		s.weighted = linalg.New(m, m)
	}
	return s
}

func (s *sums) reset() {
	clear(s.gram.Data)
	clear(s.weighted.Data)
	*s = sums{gram: s.gram, weighted: s.weighted}
}

// penalised returns Vᵀ·C·V, for m features.
func (s *sums) penalised(m int) linalg.Matrix {
	if s.weighted.Rows > 0 {
		return s.weighted
	}
	return s.gram.View(0, 0, m, m)
}

func (s *sums) add(more *sums) {
	for i := range s.gram.Rows {
		row := s.gram.Row(i)[:i+1]
		vecmath.Add(row, row, more.gram.Row(i)[:i+1])
	}
	vecmath.Add(s.weighted.Data, s.weighted.Data, more.weighted.Data)
	s.logNoise += more.logNoise
	s.prior += more.prior
	s.lost += more.lost
	s.weightedLost += more.weightedLost
}

// accumulate sums over the rows of p from the given one on. Each chunk has its
// own sums, and they are added in order, so the cores change no bit.
func (f *features) accumulate(ctx context.Context, p solver.Problem, from int) (total sums, err error) {
	size := f.z.Len + p.Y.Dim
	spare := max(1, (int(float64(p.Memory)/8/float64(size*size))-matrices)/2) // a part has up to two matrices
	parts := make([]sums, min(parallel.Workers(ctx, chunks(p.X.Len-from)), spare))
	for i := range parts {
		parts[i] = newSums(p, f.z.Len)
	}
	total = newSums(p, f.z.Len)
	for round := len(parts) * chunkRows; from < p.X.Len; from += round {
		to := min(from+round, p.X.Len)
		err := eachChunk(ctx, from, to, func(ctx context.Context, chunk, from, to int) error {
			parts[chunk].reset()
			return eachBlock(from, to, func(from, to int) error { return f.addBlock(ctx, &parts[chunk], p, from, to) })
		})
		if err != nil {
			return total, err
		}
		for i := range chunks(to - from) {
			total.add(&parts[i])
		}
	}
	if err := f.finishWhitening(ctx, &total, p.Noise); err != nil {
		return total, err
	}
	const beyondRounding = 1e-4
	if total.lost < -beyondRounding*total.prior {
		return total, fmt.Errorf("%w: the inducing points explain more than the whole variance, so the kernel is not "+
			"positive semi-definite; check a custom kernel with kerneltest", fault.ErrNotPositiveDefinite)
	}
	return total, nil
}

func (f *features) addBlock(ctx context.Context, s *sums, p solver.Problem, from, to int) error {
	m, lead, x := f.z.Len, f.lead, p.X.Slice(from, to)
	block := linalg.Borrow(x.Len, m+p.Y.Dim)
	defer block.Release()
	cross := block.View(0, 0, x.Len, m)
	priors, err := kernels.Diag(p.Kernel, x)
	if err != nil {
		return err
	}
	if err := f.fillRows(ctx, cross, p.X, from, lead); err != nil {
		return err
	}
	if err := s.addWeighted(ctx, cross, p.MissingWeights, from); err != nil {
		return err
	}
	for i, prior := range priors {
		row, noise := block.Row(i), p.NoiseAt(from+i)
		lost := prior - vecmath.Dot(row[:lead], row[:lead])
		sum := lost + vecmath.Sum(row[lead:m])
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			return fault.InRows(fault.ErrModel, "the kernel is not finite in %v; check its parameters and the size of x", fault.Row(from+i))
		}
		p.Y.Point(row[m:], from+i)
		vecmath.Scale(row, row, 1/math.Sqrt(noise))
		s.logNoise += math.Log(noise)
		s.prior += prior
		s.lost += lost
		if p.MissingWeights == nil {
			s.weightedLost += lost / noise
		} else {
			s.weightedLost += 2 * p.MissingWeights[from+i] * lost
		}
	}
	return linalg.RankUpdate(ctx, s.gram, 1, block.Matrix, linalg.Transposed)
}

// addWeighted adds to Vᵀ·C·V the features v of the rows from the given one on.
func (s *sums) addWeighted(ctx context.Context, v linalg.Matrix, missingWeights []float64, from int) error {
	if s.weighted.Rows == 0 {
		return nil
	}
	scaled := linalg.Borrow(v.Rows, v.Cols)
	defer scaled.Release()
	for i := range v.Rows {
		vecmath.Scale(scaled.Row(i), v.Row(i), 2*missingWeights[from+i])
	}
	return linalg.MulAdd(ctx, s.weighted, 1, v, linalg.Transposed, scaled.Matrix, linalg.Plain)
}

// finishWhitening does to the sums what whiten left undone in the rows, which all have the given noise.
func (f *features) finishWhitening(ctx context.Context, s *sums, noise float64) error {
	m, lead := f.z.Len, f.lead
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
