package gaps

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/numeric/points"
)

// rowsWith returns up to mostRows of those that have column j, evenly spread.
func (f *Filler) rowsWith(j int) (rows []int) {
	for row, v := range f.columns[j] {
		if !math.IsNaN(v) {
			rows = append(rows, row)
		}
	}
	spread := make([]int, min(len(rows), mostRows))
	for i := range spread {
		spread[i] = rows[i*len(rows)/len(spread)]
	}
	return spread
}

// related returns the columns that are clearly correlated with column j, the closest first.
func (f *Filler) related(j int) []int {
	if known, ok := f.predictors[j]; ok || f.scaled[j] == nil {
		return known
	}
	rows := f.rowsWith(j)
	closeness := map[int]float64{}
	var related []int
	for k := range f.columns {
		if k == j || f.scaled[k] == nil {
			continue
		}
		closeness[k] = math.Abs(stat.Correlation(points.Pick(f.scaled[j], rows), points.Pick(f.scaled[k], rows), nil))
		if closeness[k] > 3/math.Sqrt(float64(len(rows))) { // three standard errors
			related = append(related, k)
		}
	}
	slices.SortStableFunc(related, func(a, b int) int { return cmp.Compare(closeness[b], closeness[a]) })
	f.predictors[j] = related[:min(len(related), mostPredictors, len(rows)/rowsPerPredictor)]
	return f.predictors[j]
}

// regression predicts one column from some standardised others.
type regression struct {
	on        []int
	slopes    []float64
	bands     []band
	low, high float64 // the column's range
}

// regression returns that of column j on the related columns that the point has.
func (f *Filler) regression(j int, point []float64) *regression {
	on := slices.DeleteFunc(slices.Clone(f.related(j)), func(k int) bool { return math.IsNaN(point[k]) })
	key := fmt.Sprint(j, on)
	if known := f.regressions[key]; known != nil {
		return known
	}
	r := &regression{on: on, slopes: make([]float64, len(on))}
	f.regressions[key] = r
	rows := f.rowsWith(j)
	if len(rows) == 0 {
		return r
	}
	residuals := points.Pick(f.columns[j], rows)
	r.low, r.high = floats.Min(residuals), floats.Max(residuals)
	floats.AddConst(-f.means[j], residuals)
	if len(on) > 0 {
		// Rows of the identity under the design are a slight ridge, which copes with columns that repeat each other.
		design := mat.NewDense(len(rows)+len(on), len(on), nil)
		for at, k := range on {
			design.SetCol(at, append(points.Pick(f.scaled[k], rows), make([]float64, len(on))...))
			design.Set(len(rows)+at, at, 0.1)
		}
		targets := mat.NewVecDense(len(rows)+len(on), append(slices.Clone(residuals), make([]float64, len(on))...))
		_ = mat.NewVecDense(len(on), r.slopes).SolveVec(design, targets) // the ridge gives it full rank
		for at, k := range on {
			floats.AddScaled(residuals, -r.slopes[at], points.Pick(f.scaled[k], rows))
		}
	}
	expected, order := points.Pick(f.columns[j], rows), make([]int, len(rows))
	floats.Sub(expected, residuals)
	floats.ArgsortStable(expected, order)
	count := 1
	if len(on) > 0 {
		count = min(max(len(rows)/(2*Draws), 1), mostBands)
	}
	for b := range count {
		from, to := b*len(rows)/count, (b+1)*len(rows)/count
		r.bands = append(r.bands, newBand(expected[(from+to)/2], points.Pick(residuals, order[from:to])))
	}
	return r
}

// band is the rows of which a regression expects about the same.
type band struct {
	expected  float64
	residuals [Draws]float64 // evenly spread quantiles
}

func newBand(expected float64, residuals []float64) band {
	b := band{expected: expected}
	slices.Sort(residuals)
	for q := range b.residuals {
		b.residuals[q] = residuals[(2*q+1)*len(residuals)/(2*Draws)]
	}
	return b
}

func (r *regression) residualsNear(expected float64) [Draws]float64 {
	if r.bands == nil {
		return [Draws]float64{}
	}
	return slices.MinFunc(r.bands, func(a, b band) int {
		return cmp.Compare(math.Abs(a.expected-expected), math.Abs(b.expected-expected))
	}).residuals
}
