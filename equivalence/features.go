package equivalence

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// FourierFeatures returns a random basis whose inner product, its kernel under
// Prior{Alpha: 1}, is an unbiased estimate of k on inputs with that many columns.
// For each of count frequencies ω drawn from k's spectrum it has cos(ω·x) and
// sin(ω·x), times √(k(x, x)/count). The error falls as count^−½.
//
// It takes the stationary kernels of package kernels and their sums, products,
// scalings and selections. A point costs O(count·columns).
func FourierFeatures(k kernels.Kernel, columns, count int, seed uint64) (basis.Basis, error) {
	if err := checkRandomFeatures(k, columns, count); err != nil {
		return nil, err
	}
	spectrum, err := spectralDensity(tree.New(k, columns))
	if err != nil {
		return nil, err
	}
	random, omega := newRandom(seed), mat.NewDense(count, columns, nil)
	for j := range count {
		spectrum.draw(omega.RawRowView(j), random)
	}
	scale := math.Sqrt(spectrum.variance / float64(count))
	return features{columns: columns, Basis: basis.Func(2*count, func(dst, x []float64) {
		for j := range count {
			sin, cos := math.Sincos(floats.Dot(omega.RawRowView(j), x))
			dst[2*j], dst[2*j+1] = scale*cos, scale*sin
		}
	})}, nil
}

// ErfUnits returns the hidden layer of a random network: count functions
// erf(u₀ + u·x)/√count, with u₀ ~ N(0, bias) and u ~ N(0, weight·I). Their inner
// product, the kernel under Prior{Alpha: 1}, tends to kernels.Arcsine(bias, weight)
// with an error that falls as count^−½. A point costs O(count·columns).
func ErfUnits(bias, weight float64, columns, count int, seed uint64) (basis.Basis, error) {
	if err := checkRandomFeatures(kernels.Arcsine(bias, weight), columns, count); err != nil {
		return nil, err
	}
	random, offsets, slopes := newRandom(seed), make([]float64, count), mat.NewDense(count, columns, nil)
	for j := range count {
		offsets[j] = math.Sqrt(bias) * random.NormFloat64()
		for d := range columns {
			slopes.Set(j, d, math.Sqrt(weight)*random.NormFloat64())
		}
	}
	scale := 1 / math.Sqrt(float64(count))
	return features{columns: columns, Basis: basis.Func(count, func(dst, x []float64) {
		for j, offset := range offsets {
			dst[j] = scale * math.Erf(offset+floats.Dot(slopes.RawRowView(j), x))
		}
	})}, nil
}

func checkRandomFeatures(k kernels.Kernel, columns, count int) error {
	if columns < 1 {
		return fmt.Errorf("%w: columns is %d; it must be at least 1", fault.ErrModel, columns)
	}
	if err := checkCount(columns, count); err != nil {
		return err
	}
	return kernels.Check(k, mat.NewDense(1, columns, nil))
}

// Nystrom returns a basis whose inner product, its kernel under Prior{Alpha: 1}, is
// k(x, Z)·k(Z, Z)⁻¹·k(Z, x′) for the landmarks in the rows of z. That equals k whenever
// either point is a landmark, and never has more variance. It takes any kernel.
//
// There is one function for each eigenvalue of k(Z, Z) that rounding does not hide,
// largest first. L landmarks cost O(L³) once, and O(L²) a point.
func Nystrom(k kernels.Kernel, z mat.Matrix) (basis.Basis, error) {
	set, err := points.FromMatrix(z)
	if err != nil {
		return nil, err
	}
	if set.Len == 0 || set.Len > maxWeights {
		return nil, fmt.Errorf("%w: there are %d landmarks; give from 1 to %d", fault.ErrData, set.Len, maxWeights)
	}
	landmarks := set.Matrix()
	gram, err := kernels.Gram(k, landmarks)
	if err != nil {
		return nil, err
	}
	projection, err := inverseRoot(gram)
	if err != nil {
		return nil, err
	}
	return features{columns: set.Dim, Basis: basis.Func(len(projection), func(dst, x []float64) {
		similarity := make([]float64, set.Len)
		for i := range similarity {
			similarity[i] = k.Eval(x, landmarks.RawRowView(i))
		}
		for j, direction := range projection {
			dst[j] = floats.Dot(direction, similarity)
		}
	})}, nil
}

// inverseRoot returns the eigenvectors of gram, each over the root of its eigenvalue.
func inverseRoot(gram *mat.SymDense) (columns, error) {
	var eigen mat.EigenSym
	if !finite(mat.Sum(gram)) || !eigen.Factorize(gram, true) {
		return nil, fmt.Errorf("%w: the kernel is not finite at the landmarks; rescale them", fault.ErrModel)
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	eigenvalues := eigen.Values(nil) // ascending
	top := eigenvalues[len(eigenvalues)-1]
	if top <= 0 || eigenvalues[0] < -1e-8*top {
		return nil, fmt.Errorf("%w: at the landmarks the kernel's eigenvalues run from %g to %g; check it with kerneltest",
			fault.ErrNotPositiveDefinite, eigenvalues[0], top)
	}
	var root columns
	for j := len(eigenvalues) - 1; j >= 0 && eigenvalues[j] > 16*epsilon*top; j-- {
		direction := mat.Col(nil, j, &vectors)
		floats.Scale(1/math.Sqrt(eigenvalues[j]), direction)
		root = append(root, direction)
	}
	return root, nil
}

// features is a basis that was made for inputs with a given number of columns.
type features struct {
	basis.Basis
	columns int
}

func (f features) Check(columns int) error {
	if columns != 0 && columns != f.columns {
		return fmt.Errorf("these features were made for %d input columns, not %d; make them again for these inputs", f.columns, columns)
	}
	return nil
}
