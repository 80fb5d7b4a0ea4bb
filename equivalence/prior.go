package equivalence

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/numeric/points"
)

// Prior is the Gaussian N(m₀, S₀) over the M weights. Give either Alpha or Cov.
type Prior struct {
	// Alpha is the precision α of every weight: S₀ = I/α.
	Alpha float64
	// Cov is a general S₀: M×M and positive definite.
	Cov mat.Symmetric
	// Mean is m₀, one value per weight. nil: zero.
	Mean []float64
	// Flat lists the weights, counted from 0, whose prior is flat instead;
	// []int{0} frees the bias of a named basis. Their entries in Cov and Mean
	// are ignored, and the data must determine them.
	Flat []int
}

// prior is a private copy of a Prior, with S₀ factorised. Some of its faults show
// only once the number of weights is known, so check reports them all.
type prior struct {
	alpha float64
	mean  []float64 // nil, or with zeros at the flat weights
	flat  []int     // ascending
	cov   *mat.SymDense
	root  upper // rootᵀ·root = cov, in which flat weights have the identity's rows
	err   error
}

func newPrior(from Prior) prior {
	p := prior{alpha: from.Alpha, mean: slices.Clone(from.Mean), flat: slices.Compact(slices.Sorted(slices.Values(from.Flat)))}
	for j := range p.mean {
		if p.isFlat(j) {
			p.mean[j] = 0
		}
	}
	if !given(from.Cov) {
		return p
	}
	size := from.Cov.SymmetricDim()
	p.cov = mat.NewSymDense(size, nil)
	for i := range size {
		p.cov.SetSym(i, i, 1)
		for j := i; j < size && !p.isFlat(i); j++ {
			if !p.isFlat(j) {
				p.cov.SetSym(i, j, from.Cov.At(i, j))
			}
		}
	}
	var ok bool
	p.root, ok = cholesky(p.cov)
	if !ok {
		p.err = errors.New("the prior's Cov is not finite and positive definite; add a little to its diagonal")
	}
	return p
}

func (p prior) isFlat(weight int) bool {
	_, found := slices.BinarySearch(p.flat, weight)
	return found
}

// proper lists those of m weights that are not flat.
func (p prior) proper(m int) []int { return slices.DeleteFunc(indices(0, m), p.isFlat) }

func (p prior) validAlpha() bool { return p.alpha > 0 && finite(p.alpha) && finite(1/p.alpha) }

// check reports whether p is a prior for m weights.
func (p prior) check(m int) error {
	switch {
	case len(p.flat) > 0 && (p.flat[0] < 0 || p.flat[len(p.flat)-1] >= m):
		return fmt.Errorf("the prior's Flat is %v, but the basis has only the weights 0 to %d", p.flat, m-1)
	case len(p.mean) > 0 && len(p.mean) != m:
		return fmt.Errorf("the prior's Mean has %d values; give one for each of the %d basis functions, bias included", len(p.mean), m)
	case points.FirstNotFinite(p.mean) >= 0:
		return errors.New("the prior's Mean must be finite")
	case p.cov != nil && p.alpha != 0:
		return errors.New("the prior has both Alpha and Cov; give only one")
	case p.cov != nil && p.root.N != m && p.err == nil:
		return fmt.Errorf("the prior's Cov has %d rows; give one for each of the %d basis functions, bias included", p.root.N, m)
	case p.cov == nil && len(p.flat) < m && !p.validAlpha():
		return fmt.Errorf("the prior's Alpha is %v; it must be positive and finite (for no prior on a weight, list it in Flat)", p.alpha)
	}
	return p.err
}

func (p prior) meanOf(weight int) float64 {
	if len(p.mean) == 0 {
		return 0
	}
	return p.mean[weight]
}

// variance returns the prior variance of a weight that is not flat.
func (p prior) variance(weight int) float64 {
	if p.cov != nil {
		return p.cov.At(weight, weight)
	}
	return 1 / p.alpha
}

// rows returns the prior as observations of the m weights with unit noise, in
// the layout of a summary: [P | Pm₀ | 0] with PᵀP = S₀⁻¹. The rows of flat
// weights are zero. It also returns ln det P over the others.
func (p prior) rows(m int) (rows *mat.Dense, logDet float64) {
	rows = mat.NewDense(m+extraColumns, m+extraColumns, nil)
	column := make([]float64, m)
	for _, j := range p.proper(m) {
		clear(column)
		if p.cov == nil {
			column[j] = math.Sqrt(p.alpha)
		} else {
			column[j] = 1
			p.root.solveT(column)
		}
		logDet += math.Log(column[j])
		for i := j; i < m; i++ {
			rows.Set(i, j, column[i])
			rows.Set(i, m, rows.At(i, m)+column[i]*p.meanOf(j))
		}
	}
	return rows, logDet
}
