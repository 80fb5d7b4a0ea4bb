package equivalence

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
)

// batch is a copy of the rows given in one call, with the square root of their
// noise covariance C. Noise is independent between batches.
type batch struct {
	x points.Set
	y []float64

	sd     []float64 // √C_nn
	root   upper     // rootᵀ·root = C, if the noise is correlated
	logDet float64   // ln det C
	known  bool      // whether the data brought noise of their own

	earlier *batch
}

func newBatch(noise gp.Noise, d gp.Data) (*batch, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	if len(d.Exposure) > 0 {
		return nil, fmt.Errorf("%w: an exposure multiplies the rate of a count; leave it out, or use Propagate", fault.ErrModel)
	}
	x, err := points.FromMatrix(d.X)
	if err != nil {
		return nil, err
	}
	b := &batch{x: x, y: slices.Clone(d.Y), known: len(d.NoiseVar) > 0 || given(d.NoiseCov)}
	variance, err := noiseVariances(noise, x)
	if err != nil {
		return nil, err
	}
	for i, v := range d.NoiseVar {
		variance[i] += v
	}
	if given(d.NoiseCov) {
		if err := b.correlate(d.NoiseCov, variance); err != nil {
			return nil, err
		}
	}
	b.sd = variance
	for i, v := range variance {
		if v <= 0 {
			return nil, fault.InRows(fault.ErrModel, "%v has no noise, and weight space divides by it; set Noise, or use gp with Regression.Model",
				fault.Row(i))
		}
		b.sd[i] = math.Sqrt(v)
	}
	b.logDet = 2 * sumLogs(b.sd)
	if b.correlated() {
		b.logDet = 2 * b.root.logDet()
	}
	return b, nil
}

// correlate factorises known + diag(variance), and leaves its diagonal in variance.
func (b *batch) correlate(known mat.Symmetric, variance []float64) error {
	c := mat.NewSymDense(len(variance), nil)
	c.CopySym(known)
	for i := range variance {
		variance[i] += c.At(i, i)
		c.SetSym(i, i, variance[i])
	}
	var ok bool
	b.root, ok = cholesky(c)
	if !ok {
		return fmt.Errorf("%w: that of the noise; check NoiseCov, or add some Noise", fault.ErrNotPositiveDefinite)
	}
	return nil
}

// sumLogs multiplies first, keeping the exponent apart: a running sum of a
// million logarithms would lose several digits.
func sumLogs(values []float64) float64 {
	product, exponent := 1.0, 0
	for _, v := range values {
		var shift int
		product, shift = math.Frexp(product * v)
		exponent += shift
	}
	return math.Log(2*product) + float64(exponent-1)*math.Ln2
}

func (b *batch) correlated() bool { return b.root.N > 0 }

// whiten replaces v, whose entries belong to the rows starting at from, by
// C^−½·v. Under correlated noise it needs all the rows.
func (b *batch) whiten(v []float64, from int) {
	if b.correlated() {
		b.root.solveT(v)
		return
	}
	for i, sd := range b.sd[from:][:len(v)] {
		v[i] /= sd
	}
}

// solve replaces v by C⁻¹v.
func (b *batch) solve(v []float64) {
	b.whiten(v, 0)
	if b.correlated() {
		b.root.solve(v)
	} else {
		b.whiten(v, 0)
	}
}

// precisions returns the diagonal of C⁻¹.
func (b *batch) precisions() []float64 {
	diagonal, unit := make([]float64, b.x.Len), make([]float64, b.root.N)
	for i, sd := range b.sd {
		diagonal[i] = 1 / square(sd)
		if b.correlated() {
			clear(unit)
			unit[i] = 1
			b.root.solveT(unit)
			diagonal[i] = sumSquares(unit)
		}
	}
	return diagonal
}
