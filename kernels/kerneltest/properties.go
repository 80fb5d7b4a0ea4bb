package kerneltest

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/kernels"
)

// rounding is how far two ways to the same value may differ, relative to the
// largest value in play.
const rounding = 1e-12

func byEval(k kernels.Kernel, x, y *mat.Dense) *mat.Dense {
	values := mat.NewDense(x.RawMatrix().Rows, y.RawMatrix().Rows, nil)
	values.Apply(func(i, j int, _ float64) float64 { return k.Eval(x.RawRowView(i), y.RawRowView(j)) }, values)
	return values
}

func largest(m mat.Matrix) float64 { return max(mat.Max(m), -mat.Min(m)) }

// compare reports the first entry of got that is not finite or is not want's.
func compare(complaint string, got, want mat.Matrix, scale float64, x, y *mat.Dense) error {
	rows, cols := want.Dims()
	for i := range rows {
		for j := range cols {
			a, b := got.At(i, j), want.At(i, j)
			if math.IsNaN(b) || math.IsInf(b, 0) {
				return fmt.Errorf("not finite: k(%v, %v) = %v", x.RawRowView(i), y.RawRowView(j), b)
			}
			if !(math.Abs(a-b) <= rounding*scale) {
				return fmt.Errorf("%s: %v against %v at %v, %v", complaint, a, b, x.RawRowView(i), y.RawRowView(j))
			}
		}
	}
	return nil
}

func checkGram(k kernels.Kernel, x *mat.Dense) error {
	gram, err := kernels.Gram(k, x)
	if err != nil {
		return err
	}
	diag, err := kernels.Diag(k, x)
	if err != nil {
		return err
	}
	want := byEval(k, x, x)
	scale := largest(want)
	if err := compare("not symmetric", want.T(), want, scale, x, x); err != nil {
		return err
	}
	if err := compare("Gram differs from Eval", gram, want, scale, x, x); err != nil {
		return err
	}
	for i, v := range diag {
		if !(math.Abs(v-want.At(i, i)) <= rounding*scale) {
			return fmt.Errorf("the diagonal differs from Eval: %v against %v at %v", v, want.At(i, i), x.RawRowView(i))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(gram, false) {
		return errors.New("the Gram matrix has no eigendecomposition")
	}
	if lowest := eigen.Values(nil)[0]; lowest < -rounding*scale*float64(len(diag)) {
		return fmt.Errorf("not positive semi-definite: the Gram matrix of %d points has the eigenvalue %.3g", len(diag), lowest)
	}
	return nil
}

func checkCross(k kernels.Kernel, x, y *mat.Dense) error {
	cross, err := kernels.Cross(k, x, y)
	if err != nil {
		return err
	}
	want := byEval(k, x, y)
	return compare("Cross differs from Eval", cross, want, largest(want), x, y)
}

// checkGradient compares by the logarithm of each positive parameter, and by the
// value of a signed one, with a
// fourth-order difference of Eval. A right gradient agrees at some step size,
// however sharply the kernel depends on the parameter.
func checkGradient(k kernels.Kernel, w, x, y *mat.Dense) error {
	k, err := offBounds(k)
	if err != nil {
		return err
	}
	grad, err := kernels.Gradient(k, w, x, y)
	if err != nil {
		return err
	}
	params := kernels.Params(k)
	scale := mat.Norm(w, 2) * largest(byEval(k, x, y))
	for i, p := range params {
		if low, high := p.Limits(); low == high {
			continue
		}
		unit, by := p.Value, "ln "+p.Name
		if p.Kind.Signed() {
			unit, by = 1, p.Name
		}
		at := func(step float64) float64 {
			values := make([]float64, len(params))
			for j := range params {
				values[j] = params[j].Value
			}
			values[i] += step * unit
			moved, _ := kernels.WithParams(k, values) // the count is right
			terms := byEval(moved, x, y)
			terms.MulElem(terms, w)
			return mat.Sum(terms)
		}
		got, want, agrees := grad[i]*unit, 0.0, false
		for step := 1e-3; step > 1e-9 && !agrees; step /= 30 {
			want = (8*(at(step)-at(-step)) - (at(2*step) - at(-2*step))) / (12 * step)
			agrees = math.Abs(got-want) <= 1e-7*(scale+math.Abs(want))
		}
		if !agrees {
			return fmt.Errorf("the gradient by %s is %v, but differences give %v", by, got, want)
		}
	}
	return nil
}

// offBounds moves parameters a little inside their bounds, where differences can be taken.
func offBounds(k kernels.Kernel) (kernels.Kernel, error) {
	var values []float64
	for _, p := range kernels.Params(k) {
		low, high := p.Limits()
		if p.Kind.Signed() {
			margin := min(0.05, (high-low)/2)
			values = append(values, min(max(p.Value, low+margin), high-margin))
			continue
		}
		margin := min(1.05, math.Sqrt(high/p.Min))
		values = append(values, min(max(p.Value, p.Min*margin), high/margin))
	}
	return kernels.WithParams(k, values)
}
