package datastats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/numeric/nearest"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// standardized returns the inputs, each divided by its standard deviation.
func (s *Summary) standardized() points.Set {
	x := points.New(s.X.Len, s.X.Dim)
	for d := range x.Dim {
		if sd := stat.PopStdDev(s.X.Column(d), nil); sd > 0 && !math.IsInf(sd, 0) {
			vecmath.Scale(x.Column(d), s.X.Column(d), 1/sd)
		}
	}
	return x
}

// Patches picks n rows, always the same. Most lie in small patches that keep every
// row, because what a rough field does between near neighbours decides its fit.
// The patches are spread evenly, and the other rows at random.
func (s *Summary) Patches(n int) (Subsample, error) {
	if n >= s.X.Len {
		return Subsample{Data: s.Data}, nil
	}
	const inPatches = 0.7
	byPlace := nearest.NewTree(s.standardized()).Indices()
	size := max(8, int(math.Sqrt(float64(n))/2))
	patches := int(inPatches * float64(n) / float64(size))
	return s.pickPatches(n, patches, size, func(rank int) int { return int(byPlace[rank]) })
}

// Stretches picks n of the rows of a series, always the same, in long unbroken
// stretches that are spread evenly. Nearly every row then keeps its neighbours.
func (s *Summary) Stretches(n int) (Subsample, error) {
	count := max(1, int(math.Sqrt(float64(n))/4))
	return s.pickPatches(n, count, n/count, s.rowsInOrder())
}

// pickPatches takes runs of that size in the order of rowAt, and then random rows, up to n in all.
func (s *Summary) pickPatches(n, patches, size int, rowAt func(rank int) int) (Subsample, error) {
	taken, rng := make([]bool, s.X.Len), rand.New(rand.NewPCG(0, 0))
	for patch := range patches {
		share := s.X.Len / patches
		first := patch*share + rng.IntN(share-size+1)
		for i := range size {
			taken[rowAt(first+i)] = true
		}
	}
	for count := patches * size; count < n; {
		if row := rng.IntN(s.X.Len); !taken[row] {
			taken[row], count = true, count+1
		}
	}
	rows := make([]int, 0, n)
	for row, isTaken := range taken {
		if isTaken {
			rows = append(rows, row)
		}
	}
	d, err := s.Data.Rows(rows)
	return Subsample{d, rows}, err
}

// NeighborError returns the root mean square error at the given rows of the
// simplest rival to a model: the trend, plus the average residual of the nearest
// other rows, of which it takes the best number. It passes over a row's own copies.
func (s *Summary) NeighborError(rows []int) float64 {
	const most = 32
	x := s.standardized()
	tree, point := nearest.NewTree(x), make([]float64, x.Dim)
	var search nearest.Search
	var squares [most]float64 // by the number of neighbours, less one
	for _, row := range rows {
		found := search.Nearest(tree, x.Point(point, row), 2*most, x.Len)
		sum, count, mean := 0.0, 0, 0.0
		for k := range squares {
			for len(found) > 0 && found[0].Squared == 0 && s.Residual[found[0].Index] == s.Residual[row] {
				found = found[1:]
			}
			if len(found) > 0 {
				sum, count, found = sum+s.Residual[found[0].Index], count+1, found[1:]
				mean = sum / float64(count)
			}
			squares[k] += (mean - s.Residual[row]) * (mean - s.Residual[row])
		}
	}
	return math.Sqrt(slices.Min(squares[:]) / float64(len(rows)))
}
