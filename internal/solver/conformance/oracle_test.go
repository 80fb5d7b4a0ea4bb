package conformance

import (
	"math/big"

	"example.com/covary/internal/numeric/points"
)

// This file is the evidence in 200-bit arithmetic. It shares no code with the solvers.

type number = *big.Float

func fresh() number              { return new(big.Float).SetPrec(200) }
func exactly(v float64) number   { return fresh().SetFloat64(v) }
func plus(a, b number) number    { return fresh().Add(a, b) }
func minus(a, b number) number   { return fresh().Sub(a, b) }
func times(a, b number) number   { return fresh().Mul(a, b) }
func over(a, b number) number    { return fresh().Quo(a, b) }
func squareRoot(a number) number { return fresh().Sqrt(a) }
func toFloat(a number) float64   { v, _ := a.Float64(); return v }

// decay returns exp(−x) for x ≥ 0, by Taylor's series on a fraction of x, and squaring.
func decay(x number) number {
	if toFloat(x) > 200 {
		return exactly(0)
	}
	halvings := max(0, x.MantExp(nil)+10)
	small, sum := fresh().SetMantExp(x, -halvings), exactly(1)
	for k := 14; k > 0; k-- {
		sum = minus(exactly(1), over(times(sum, small), exactly(float64(k))))
	}
	for range halvings {
		sum = times(sum, sum)
	}
	return sum
}

// profiles are the kernels as functions of the squared scaled distance.
var profiles = map[string]func(r2 number) number{
	"rbf":      func(r2 number) number { return decay(over(r2, exactly(2))) },
	"matern12": func(r2 number) number { return decay(squareRoot(r2)) },
	"matern32": func(r2 number) number {
		z := squareRoot(times(r2, exactly(3)))
		return times(plus(exactly(1), z), decay(z))
	},
	"matern52": func(r2 number) number {
		z := squareRoot(times(r2, exactly(5)))
		return times(plus(plus(exactly(1), z), over(times(z, z), exactly(3))), decay(z))
	},
}

// oracle is a model whose kernel is a sum of scaled profiles, and of a constant
// for each name that is empty.
type oracle struct {
	summands []string
	x        points.Set
	y        []float64
	// inducing, unless 0, asks for Titsias's bound on that many of the first rows.
	inducing int
}

// kernel takes the parameters in the order of kernels.Params.
func (o oracle) kernel(values []number, i, j int) number {
	total := exactly(0)
	for _, name := range o.summands {
		value := values[0]
		values = values[1:]
		if name != "" {
			r2 := exactly(0)
			for d := range o.x.Dim {
				step := over(minus(exactly(o.x.At(i, d)), exactly(o.x.At(j, d))), values[d])
				r2 = plus(r2, times(step, step))
			}
			value, values = times(value, profiles[name](r2)), values[o.x.Dim:]
		}
		total = plus(total, value)
	}
	return total
}

// eliminate replaces the lower triangle of a, after column j, by its Schur complement.
func eliminate(a [][]number, j int) {
	for i := j + 1; i < len(a); i++ {
		ratio := over(a[i][j], a[j][j])
		for k := j + 1; k <= i; k++ {
			a[i][k] = minus(a[i][k], times(ratio, a[k][j]))
		}
	}
}

// evaluate returns det A, and yᵀA⁻¹y plus twice the penalty. The noise is the last value.
func (o oracle) evaluate(values []number) (determinant, misfit number) {
	n, noise := o.x.Len, values[len(values)-1]
	a, missing := make([][]number, n+1), make([][]number, n)
	for i := range n {
		for j := range i + 1 {
			a[i] = append(a[i], o.kernel(values, i, j))
		}
		missing[i] = append(missing[i], a[i]...)
		a[n] = append(a[n], exactly(o.y[i]))
	}
	a[n] = append(a[n], exactly(0))
	misfit, determinant = exactly(0), exactly(1)
	for j := range o.inducing {
		eliminate(missing, j)
	}
	for i := o.inducing; o.inducing > 0 && i < n; i++ {
		misfit = plus(misfit, over(missing[i][i], noise))
		for j := o.inducing; j <= i; j++ {
			a[i][j] = minus(a[i][j], missing[i][j])
		}
	}
	for j := range n {
		a[j][j] = plus(a[j][j], noise)
		determinant = times(determinant, a[j][j])
		eliminate(a, j)
	}
	return determinant, minus(misfit, a[n][n])
}

// gradient returns that of the evidence by the logarithm of each value, and the misfit.
func (o oracle) gradient(at []float64) (byLogarithms []float64, misfit float64) {
	const step = 0x1p-45
	values := make([]number, len(at))
	for i, v := range at {
		values[i] = exactly(v)
	}
	determinant, base := o.evaluate(values)
	for i, v := range values {
		values[i] = times(v, exactly(1+step))
		movedDeterminant, moved := o.evaluate(values)
		values[i] = v
		logRatio := minus(over(movedDeterminant, determinant), exactly(1)) // right to first order
		byLogarithms = append(byLogarithms, -toFloat(plus(logRatio, minus(moved, base)))/2/step)
	}
	return byLogarithms, toFloat(base)
}
