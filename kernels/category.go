package kernels

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Category returns the kernel B[x, y] of one column of codes from 0 to levels−1,
// with B = WWᵀ + diag(v): it learns which levels move together (the
// coregionalisation matrix of Bonilla, Chai and Williams, 2008). Its parameters
// are the loadings W, rank of them for each level in turn, and then the
// variances v. There may be up to 1000 levels, and the rank may be up to 20.
//
// Any other whole number is a level never seen. It has the mean of the levels'
// loadings, so it shares only what all share, and the mean of their B[x, x].
func Category(levels, rank int) Kernel {
	return categoryForm.assemble([][]float64{{float64(levels)}, {float64(rank)}}, make([][]Param, 2))
}

const maxLevels, maxRank = 1000, 20

var categoryForm = define(form{
	name: "category", formula: "B[x, y], B = loadings·loadingsᵀ + diag(variances)",
	use: "levels of a category, or outputs, that move together; for one column of codes from 0",
	settings: []setting{
		{name: "levels", initial: 2, rule: "a whole number from 1 to 1000", valid: wholeUpTo(maxLevels)},
		{name: "rank", initial: 1, rule: "a whole number from 1 to 20", valid: wholeUpTo(maxRank)},
	},
	slots: []slot{
		{name: "loadings", kind: Loading, initial: initialLoadings},
		{name: "variances", mayBeZero: true, initial: func(settings []float64) []float64 {
			levels, _ := categoryShape(settings)
			return slices.Repeat([]float64{1}, levels)
		}},
	},
	domain: checkCodes,
	words:  traits.Words{Noun: "related effects for the levels", AsFactor: "in related ways for the levels"},
	build:  newCategory,
})

func wholeUpTo(most float64) func(float64) bool {
	return func(v float64) bool { return v >= 1 && v <= most && v == math.Trunc(v) }
}

// categoryShape reads the settings. For those that Check will refuse, it gives the least shape.
func categoryShape(settings []float64) (levels, rank int) {
	if !wholeUpTo(maxLevels)(settings[0]) || !wholeUpTo(maxRank)(settings[1]) {
		return 1, 1
	}
	return int(settings[0]), int(settings[1])
}

// initialLoadings makes the columns of W cosines, the first of them all ones.
// Columns that started equal, or at 0, would stay so in a fit.
func initialLoadings(settings []float64) (loadings []float64) {
	levels, rank := categoryShape(settings)
	for level := range levels {
		for r := range rank {
			loadings = append(loadings, math.Cos(math.Pi*float64(r)*(float64(level)+0.5)/float64(levels)))
		}
	}
	return loadings
}

func checkCodes(x points.Set) error {
	if err := oneColumn("category")(x); err != nil {
		return err
	}
	for i, code := range x.Column(0) {
		if code != math.Trunc(code) {
			return fault.InRows(ErrModel, "category needs whole numbers as codes, but x is %v in %v; choose the column of codes with select",
				code, fault.Row(i))
		}
	}
	return nil
}

// category holds W, row by row, and v. After the levels, both have an entry for a level never seen.
type category struct {
	levels, rank        int
	loadings, variances []float64
}

func newCategory(settings, values []float64) formula {
	levels, rank := categoryShape(settings)
	k := category{levels, rank, make([]float64, (levels+1)*rank), make([]float64, levels+1)}
	if len(values) != levels*(rank+1) { // Check will refuse it
		return k
	}
	copy(k.loadings, values[:levels*rank])
	copy(k.variances, values[levels*rank:])
	mean, share := k.row(levels), 1/float64(levels)
	for level := range levels {
		floats.AddScaled(mean, share, k.row(level))
	}
	for level := range levels {
		apart := floats.Distance(k.row(level), mean, 2)
		k.variances[levels] += share * (k.variances[level] + apart*apart)
	}
	return k
}

func (k category) row(level int) []float64 { return k.loadings[level*k.rank:][:k.rank] }

// level returns the entry for a code.
func (k category) level(code float64) int {
	if code >= 0 && code < float64(k.levels) {
		return int(code)
	}
	return k.levels
}

func (k category) Eval(x, y []float64) float64 {
	level := k.level(x[0])
	value := floats.Dot(k.row(level), k.row(k.level(y[0])))
	if x[0] == y[0] {
		value += k.variances[level]
	}
	return value
}

// gather returns the loadings of the tile's Y, with a row for each column of W.
func (k category) gather(t *tile.Tile) []float64 {
	gathered := t.Take(k.rank * t.Y.Len)
	for j, code := range t.Y.Column(0) {
		for r, loading := range k.row(k.level(code)) {
			gathered[r*t.Y.Len+j] = loading
		}
	}
	return gathered
}

func (k category) Fill(dst []float64, t tile.Tile) {
	right := k.gather(&t)
	same{}.Fill(dst, t)
	k.fromSame(dst, right, t)
}

// fromSame turns a tile of the kernel same into one of k.
func (k category) fromSame(dst, right []float64, t tile.Tile) {
	n := t.Y.Len
	for i, code := range t.X.Column(0) {
		row, level := dst[i*n:][:n], k.level(code)
		vecmath.Scale(row, row, k.variances[level])
		for r, loading := range k.row(level) {
			vecmath.Axpy(row, right[r*n:][:n], loading)
		}
	}
}

func (k category) Differentiate(dst []float64, t tile.Tile, w, grad []float64) {
	n := t.Y.Len
	right := k.gather(&t)
	same{}.Fill(dst, t)
	// The gradient by the entries of k, among them those for a level never seen.
	byLoading, byVariance, byRight := t.Take(len(k.loadings)), t.Take(len(k.variances)), t.Take(len(right))
	clear(byLoading)
	clear(byVariance)
	clear(byRight)
	for i, code := range t.X.Column(0) {
		weights, level := w[i*n:][:n], k.level(code)
		byVariance[level] += vecmath.Dot(weights, dst[i*n:][:n])
		for r, loading := range k.row(level) {
			byLoading[level*k.rank+r] += vecmath.Dot(weights, right[r*n:][:n])
			vecmath.Axpy(byRight[r*n:][:n], weights, loading)
		}
	}
	for j, code := range t.Y.Column(0) {
		for r := range k.rank {
			byLoading[k.level(code)*k.rank+r] += byRight[r*n+j]
		}
	}
	k.addGradient(grad, byLoading, byVariance)
	k.fromSame(dst, right, t)
}

// addGradient passes the gradient by the entries of k on to the parameters. The
// entries for a level never seen are means over the levels.
func (k category) addGradient(grad, byLoading, byVariance []float64) {
	count, share := k.levels*k.rank, 1/float64(k.levels)
	mean, byMean, byUnseen := k.row(k.levels), byLoading[count:], byVariance[k.levels]
	for level := range k.levels {
		grad[count+level] += byVariance[level] + share*byUnseen
		for r, loading := range k.row(level) {
			at := level*k.rank + r
			grad[at] += byLoading[at] + share*(byMean[r]+2*byUnseen*(loading-mean[r]))
		}
	}
}

// traits searches for each level's parameters around its own size B[x, x], so
// that outputs in very different units are fitted alike.
func (k category) traits() traits.Traits {
	var loadings, variances []traits.Param
	for level := range k.levels {
		size := floats.Dot(k.row(level), k.row(level)) + k.variances[level]
		if size == 0 {
			size = 1
		}
		loadings = append(loadings, slices.Repeat([]traits.Param{{Search: searchLoading(math.Sqrt(size))}}, k.rank)...)
		variances = append(variances, traits.Param{Search: traits.Within(size/100, size, size/1e8, size*1e8)})
	}
	cost := codeCost
	cost.Fixed += 1 + 0.5*float64(k.rank)
	return traits.Traits{Codes: true, Cost: cost, Params: append(loadings, variances...)}
}

func searchLoading(size float64) func(traits.Inputs) traits.Search {
	return traits.Within(-size, size, -1e4*size, 1e4*size)
}
