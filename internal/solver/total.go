package solver

import (
	"context"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/parallel"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/kernels"
)

// sumBlock is the side of the blocks in which a kernel is added up.
const sumBlock = 256

// TotalCross returns Σᵢ weightsᵢ·k(xᵢ, yⱼ) for each j, as a matrix of one row.
func TotalCross(ctx context.Context, k kernels.Kernel, x points.Set, weights []float64, y points.Set) (linalg.Matrix, error) {
	sums := linalg.New(1, y.Len)
	return sums, parallel.For(ctx, (y.Len+sumBlock-1)/sumBlock, func(ctx context.Context, task int) error {
		from, to := task*sumBlock, min((task+1)*sumBlock, y.Len)
		return addRows(ctx, sums.Row(0)[from:to], k, x, weights, y.Slice(from, to))
	})
}

// TotalPrior returns Σᵢⱼ weightsᵢ·weightsⱼ·k(xᵢ, xⱼ), from the lower triangle.
func TotalPrior(ctx context.Context, k kernels.Kernel, x points.Set, weights []float64) (float64, error) {
	shares := make([]float64, (x.Len+sumBlock-1)/sumBlock)
	err := parallel.For(ctx, len(shares), func(ctx context.Context, task int) error {
		from, to := task*sumBlock, min((task+1)*sumBlock, x.Len)
		block, sums := x.Slice(from, to), make([]float64, to-from)
		if err := addRows(ctx, sums, k, x.Slice(0, from), weights, block); err != nil {
			return err
		}
		vecmath.Scale(sums, sums, 2)
		err := addRows(ctx, sums, k, block, weights[from:], block)
		shares[task] = vecmath.Dot(sums, weights[from:to])
		return err
	})
	return vecmath.Sum(shares), err
}

// addRows adds the weighted rows of k(x, y) to sums.
func addRows(ctx context.Context, sums []float64, k kernels.Kernel, x points.Set, weights []float64, y points.Set) error {
	block := linalg.Borrow(sumBlock, y.Len)
	defer block.Release()
	tiled := Tiled(k)
	for from := 0; from < x.Len; from += sumBlock {
		rows := x.Slice(from, min(from+sumBlock, x.Len))
		if err := tile.Cross(ctx, block.View(0, 0, rows.Len, y.Len), tiled, rows, y); err != nil {
			return err
		}
		for i := range rows.Len {
			vecmath.Axpy(sums, block.Row(i), weights[from+i])
		}
	}
	return nil
}
