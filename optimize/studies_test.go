//go:build studies

package optimize_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/optimize"
)

// sets returns how many data sets a study uses: fewer with -short, as in CI. Their seeds are the same.
func sets(full, quick uint64) uint64 {
	if testing.Short() {
		return quick
	}
	return full
}

func TestStudyQuadrature(t *testing.T) {
	for _, c := range []struct {
		expr  string
		nodes int
	}{{"fixed(1)*rbf", 200}, {"rbf", 56}} {
		var worstEvidence, worstSD float64
		for seed := range sets(10, 1) {
			evidenceError, sdError := againstQuadrature(c.expr, []int{10, 25}[seed%2], seed, c.nodes)
			worstEvidence, worstSD = max(worstEvidence, evidenceError), max(worstSD, sdError)
		}
		fmt.Printf("%s against quadrature, worst of %d: log evidence %.3f, sd %.1f%%\n", c.expr, sets(10, 1), worstEvidence, 100*worstSD)
		assert.Less(t, worstEvidence, 0.1)
		assert.Less(t, worstSD, 0.03)
	}
}

func TestStudyCompareFindsTheTrueKernel(t *testing.T) {
	names := []string{"rbf", "matern12", "periodic + linear", "0"}
	for i, truth := range []string{"rbf(1)", "matern12(1)", "periodic(1, 2) + linear", "0"} {
		right, tried := 0, sets(20, 2)
		for seed := range tried {
			d := simulate(truth, 0.01, 150, 1, seed)
			if must(optimize.Compare(t.Context(), candidates(d, names...), d, nil)).Ranking[0].Name == names[i] {
				right++
			}
		}
		fmt.Printf("data from %s: ranked first in %d of %d\n", truth, right, tried)
		assert.GreaterOrEqual(t, float64(right), 0.8*float64(tried))
	}
}

func TestStudySearchInventsNoPeriod(t *testing.T) {
	periods, anything, tried := 0, 0, sets(20, 4)
	for seed := range tried {
		found := must(optimize.Search(t.Context(), usual, simulate("0", 0.01, 150, 1, seed), nil))
		periods += min(1, len(periodsOf(found.Fit.Posterior.Model())))
		anything += min(1, len(found.Steps)-1)
	}
	fmt.Printf("pure noise: a period in %d of %d, any structure in %d\n", periods, tried, anything)
	assert.LessOrEqual(t, float64(periods), 0.1*float64(tried))
}

func TestStudyCoverageWithTenRows(t *testing.T) {
	const known, fresh = 10, 20
	tried := sets(300, 20)
	var covered [2]float64
	for seed := range tried {
		all := simulate("rbf(1)", 0.01, known+fresh, 1, seed)
		d := must(all.Rows([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}))
		r := must(optimize.Marginalize(t.Context(), must(optimize.Complete("rbf", d)), d, nil))
		for at, p := range []gp.Predictor{r.Fit.Posterior, r.Predictor} {
			prediction := must(p.Predict(t.Context(), all.X))
			for i := known; i < known+fresh; i++ {
				if lower, upper := prediction.Interval(i, 0.95); lower <= all.Y[i] && all.Y[i] <= upper {
					covered[at] += 100 / float64(tried*fresh)
				}
			}
		}
	}
	fmt.Printf("95%% intervals from 10 rows cover: type-II %.1f%%, fully Bayesian %.1f%%\n", covered[0], covered[1])
	assert.Less(t, math.Abs(covered[1]-95), math.Abs(covered[0]-95))
}

// cleanData returns some rows of a smooth function with Gaussian noise, all above 0, and fresh rows of the same.
func cleanData(rows, columns int, seed uint64) (seen, fresh gp.Data) {
	const freshRows = 200
	truth := []string{"select(0, rbf(2))", fmt.Sprintf("matern52(%g)", 4*math.Sqrt(float64(columns))), "0.03*linear + select(0, matern32(3))"}[seed%3]
	all := simulate(truth, []float64{0.01, 0.1}[seed/3%2], rows+freshRows, columns, seed)
	floats.AddConst(2-floats.Min(all.Y), all.Y)
	indices := points.UpTo(rows + freshRows)
	return must(all.Rows(indices[:rows])), must(all.Rows(indices[rows:]))
}

func TestStudyCoverageWithFewRows(t *testing.T) {
	const tried = 12
	lengths, widths := []int{10, 20, 35, 60}, []int{1, 3, 10, 40}
	if testing.Short() {
		lengths, widths = []int{20}, []int{10}
	}
	for _, rows := range lengths {
		for _, columns := range widths {
			var coverage float64
			for seed := range uint64(tried) {
				seen, fresh := cleanData(rows, columns, seed)
				coverage += scoreOn(t, auto(t, seen, nil), fresh).Coverage / tried
			}
			fmt.Printf("%d rows, %d columns: 95%% intervals cover %.2f\n", rows, columns, coverage)
			assert.InDelta(t, 0.935, coverage, 0.055, "%d rows, %d columns", rows, columns)
		}
	}
}

func TestStudyTheCostOfChoosing(t *testing.T) {
	const tried = 12 // with fewer, chance moves the ratio by more than the margin
	for _, columns := range []int{1, 2, 5, 10} {
		var logRatio float64
		for seed := range uint64(tried) {
			seen, fresh := cleanData(200, columns, seed)
			logRatio += math.Log(scoreOn(t, auto(t, seen, nil), fresh).RMSE/scoreOn(t, auto(t, seen, plainSpec), fresh).RMSE) / tried
		}
		fmt.Printf("200 clean rows, %d columns: the chosen model has %.3f of the error of matern52\n", columns, math.Exp(logRatio))
		assert.Less(t, math.Exp(logRatio), 1.02)
	}
}
