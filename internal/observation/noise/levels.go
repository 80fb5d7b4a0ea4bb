package noise

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// byLevel is noise with a variance for each code in one input column.
type byLevel struct {
	column    int
	variances []kernels.Param
}

// ByLevel returns the noise with those variances for the codes 0, 1, 2, ….
func ByLevel(column int, variances []float64) Noise {
	n := &byLevel{column: column}
	for level, v := range variances {
		n.variances = append(n.variances, kernels.Param{Name: fmt.Sprintf("noise[%d]", level), Value: v, Kind: kernels.Variance})
	}
	return n
}

func (n *byLevel) At(x []float64) float64 { return n.variances[n.level(x[n.column])].Value }

// level returns the index of a code's variance. A code never seen gets the largest.
func (n *byLevel) level(code float64) (level int) {
	if code >= 0 && code < float64(len(n.variances)) && code == math.Trunc(code) {
		return int(code)
	}
	for i, p := range n.variances {
		if p.Value > n.variances[level].Value {
			level = i
		}
	}
	return level
}

func (n *byLevel) Params() []kernels.Param { return slices.Clone(n.variances) }

func (n *byLevel) With(params []kernels.Param) Noise { return &byLevel{n.column, slices.Clone(params)} }

func (n *byLevel) Check(columns int) error {
	if len(n.variances) == 0 {
		return fmt.Errorf("%w: noise by level needs a variance for each level, and has none", fault.ErrModel)
	}
	if n.column < 0 || (columns > 0 && n.column >= columns) {
		return fmt.Errorf("%w: the noise goes by column %d (counted from 0), and there are %d columns", fault.ErrModel, n.column, columns)
	}
	for _, p := range n.variances {
		if err := checkVariance(p); err != nil {
			return err
		}
	}
	return nil
}

func (*byLevel) Known(points.Set) ([]float64, error) { return nil, nil }

func (n *byLevel) Fitted(x points.Set) (float64, []float64) {
	byRow := make([]float64, x.Len)
	for i := range byRow {
		byRow[i] = n.variances[n.level(x.At(i, n.column))].Value
	}
	return 0, byRow
}

func (n *byLevel) Gradient(x points.Set, _ float64, byRow []float64) []float64 {
	sums := make([]float64, len(n.variances))
	for i, derivative := range byRow {
		sums[n.level(x.At(i, n.column))] += derivative
	}
	return sums
}

// ColumnOf returns the input column that n goes by, or −1 if it did not come from ByLevel.
func ColumnOf(n Noise) int {
	if levels, ok := n.(*byLevel); ok {
		return levels.column
	}
	return -1
}
