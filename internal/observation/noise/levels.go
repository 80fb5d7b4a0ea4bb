package noise

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// ByLevel is noise with a variance for each code in one input column.
type ByLevel struct {
	Column    int
	Variances []kernels.Param
}

// NewByLevel returns the noise with those variances for the codes 0, 1, 2, ….
func NewByLevel(column int, variances []float64) *ByLevel {
	n := &ByLevel{Column: column}
	for level, v := range variances {
		n.Variances = append(n.Variances, kernels.Param{Name: fmt.Sprintf("noise[%d]", level), Value: v, Kind: kernels.Variance})
	}
	return n
}

// At implements Noise.
func (n *ByLevel) At(x []float64) float64 { return n.Variances[n.level(x[n.Column])].Value }

// level returns the index of a code's variance. A code never seen gets the largest.
func (n *ByLevel) level(code float64) (level int) {
	if code >= 0 && code < float64(len(n.Variances)) && code == math.Trunc(code) {
		return int(code)
	}
	for i, p := range n.Variances {
		if p.Value > n.Variances[level].Value {
			level = i
		}
	}
	return level
}

// Params implements Noise.
func (n *ByLevel) Params() []kernels.Param { return slices.Clone(n.Variances) }

func (n *ByLevel) With(params []kernels.Param) Noise { return &ByLevel{n.Column, slices.Clone(params)} }

func (n *ByLevel) Check(columns int) error {
	if len(n.Variances) == 0 {
		return fmt.Errorf("%w: noise by level needs a variance for each level, and has none", fault.ErrModel)
	}
	if n.Column < 0 || (columns > 0 && n.Column >= columns) {
		return fmt.Errorf("%w: the noise goes by column %d (counted from 0), and there are %d columns", fault.ErrModel, n.Column, columns)
	}
	for _, p := range n.Variances {
		if err := checkVariance(p); err != nil {
			return err
		}
	}
	return nil
}

func (*ByLevel) Known(points.Set) ([]float64, error) { return nil, nil }

func (n *ByLevel) Fitted(x points.Set) (float64, []float64) {
	byRow := make([]float64, x.Len)
	for i := range byRow {
		byRow[i] = n.Variances[n.level(x.At(i, n.Column))].Value
	}
	return 0, byRow
}

func (n *ByLevel) Gradient(x points.Set, _ float64, byRow []float64) []float64 {
	sums := make([]float64, len(n.Variances))
	for i, derivative := range byRow {
		sums[n.level(x.At(i, n.Column))] += derivative
	}
	return sums
}
