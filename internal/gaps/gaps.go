// Package gaps fills in missing inputs, and says what else they might have been.
//
// A gap gets the value that a linear regression on the row's other inputs expects, their
// levels included. The quantiles of that regression's residuals, among rows of which it expects about the
// same, then give its plausible values.
package gaps

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Draws is how many plausible values a gap has. Evenly spread quantiles, that many
// hold 92% of a normal's variance; each costs a prediction.
const Draws = 16

const (
	// mostPredictors bounds the cost of a regression. Further ones seldom add much.
	mostPredictors = 10
	// rowsPerPredictor is the usual rule by which a regression's residuals stay honest.
	rowsPerPredictor = 10
	// mostLevels of a category can be predictors. mostBands is into how many groups the residuals fall,
	// each of at least twice Draws rows, as their spread may differ with the value.
	mostLevels, mostBands = 12, 8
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
	columns     [][]float64 // the inputs, with nil for a category, and then a column of 0 and 1 for each of levels
	levels      []level
	scaled      map[int][]float64 // centred, with unit variance, and 0 in the gaps
	means, sds  []float64
	predictors  map[int][]int
	regressions map[string]*regression
}

// Input is the values of one, with NaN in its own gaps.
type Input struct {
	Values   []float64
	Category bool
}

// level is one of a category.
type level struct {
	input int
	code  float64
}

// New returns the filler for some inputs.
func New(inputs []Input) *Filler {
	f := &Filler{columns: make([][]float64, len(inputs)), predictors: map[int][]int{}, regressions: map[string]*regression{}}
	for j, input := range inputs {
		if !input.Category {
			f.columns[j] = input.Values
			continue
		}
		codes := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(input.Values), math.IsNaN))))
		if len(codes) > mostLevels {
			continue
		}
		for _, code := range codes {
			has := make([]float64, len(input.Values))
			for row, v := range input.Values {
				has[row] = indicator(v == code)
			}
			f.columns, f.levels = append(f.columns, has), append(f.levels, level{j, code})
		}
	}
	return f
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// Fill replaces each NaN of a point by its expected value, and returns those gaps.
func (f *Filler) Fill(point []float64) (gaps []Gap) {
	if !slices.ContainsFunc(point, math.IsNaN) {
		return nil
	}
	f.standardise()
	given := slices.Clone(point[:len(f.columns)-len(f.levels)])
	for _, l := range f.levels {
		given = append(given, indicator(point[l.input] == l.code))
	}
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
		gap, residuals := Gap{Column: j}, r.residualsNear(expected)
		for draw := range gap.Draws {
			// An odd stride visits every quantile, in another order for each gap, so that gaps vary independently.
			quantile := (draw*(6*len(gaps)+1) + 5*len(gaps)) % Draws
			gap.Draws[draw] = min(max(expected+residuals[quantile], r.low), r.high)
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
