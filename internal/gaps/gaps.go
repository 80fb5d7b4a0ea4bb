// Package gaps fills in missing inputs, and says what else they might have been.
//
// A gap gets the value that a linear regression on the row's other inputs expects. The
// quantiles of that regression's residuals then give its plausible values.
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

// Draws is how many plausible values a gap has. Evenly spread quantiles, that many
// hold 92% of a normal's variance; each costs a prediction.
const Draws = 16

const (
	// mostPredictors bounds the cost of a regression. Further ones seldom add much.
	mostPredictors = 10
	// rowsPerPredictor is the usual rule by which a regression's residuals stay honest.
	rowsPerPredictor = 10
	// mostRows is enough to learn that many coefficients.
	mostRows = 4000
)

// Gap is a missing input, with its plausible values.
type Gap struct {
	Column int
	Draws  [Draws]float64
}

// Row is a row with gaps.
type Row struct {
	Index int
	Gaps  []Gap
}

// Filler learns from some rows how their inputs go together. It is not safe for concurrent use.
type Filler struct {
	columns     [][]float64
	scaled      map[int][]float64 // centred, with unit variance, and 0 in the gaps
	means, sds  []float64
	predictors  map[int][]int
	regressions map[string]*regression
}

// New returns the filler for some columns, which have NaN in their own gaps. A nil column is not used.
func New(columns [][]float64) *Filler {
	return &Filler{columns: columns, predictors: map[int][]int{}, regressions: map[string]*regression{}}
}

// Fill replaces each NaN of a point by its expected value, and returns those gaps.
func (f *Filler) Fill(point []float64) (gaps []Gap) {
	if !slices.ContainsFunc(point, math.IsNaN) {
		return nil
	}
	f.standardise()
	given := slices.Clone(point)
	for j, v := range given {
		if !math.IsNaN(v) {
			continue
		}
		r := f.regression(j, given)
		expected := f.means[j]
		for at, k := range r.on {
			expected += r.slopes[at] * (given[k] - f.means[k]) / f.sds[k]
		}
		point[j] = min(max(expected, r.low), r.high)
		gap := Gap{Column: j}
		for draw := range gap.Draws {
			// An odd stride visits every quantile, in another order for each gap, so that gaps vary independently.
			quantile := (draw*(6*len(gaps)+1) + 5*len(gaps)) % Draws
			gap.Draws[draw] = min(max(expected+r.residuals[quantile], r.low), r.high)
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

func (f *Filler) standardise() {
	if f.scaled != nil {
		return
	}
	f.scaled, f.means, f.sds = map[int][]float64{}, make([]float64, len(f.columns)), make([]float64, len(f.columns))
	for j, column := range f.columns {
		seen := slices.DeleteFunc(slices.Clone(column), math.IsNaN)
		if len(seen) == 0 {
			continue
		}
		f.means[j], f.sds[j] = stat.PopMeanStdDev(seen, nil)
		if !(f.sds[j] > 0) {
			continue
		}
		f.scaled[j] = make([]float64, len(column))
		for row, v := range column {
			if !math.IsNaN(v) {
				f.scaled[j][row] = (v - f.means[j]) / f.sds[j]
			}
		}
	}
}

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
	residuals [Draws]float64 // evenly spread quantiles
	low, high float64        // the column's range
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
	slices.Sort(residuals)
	for q := range r.residuals {
		r.residuals[q] = residuals[(2*q+1)*len(residuals)/(2*Draws)]
	}
	return r
}
