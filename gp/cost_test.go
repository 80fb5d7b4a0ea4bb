package gp_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
)

func TestWithNoSolverTheFastestExactOneIsTaken(t *testing.T) {
	for _, c := range []struct {
		kernel         string
		rows           int
		noise          float64
		memory         int64
		once, whileFit gp.Solver
	}{
		{"matern52", 100, 0.01, 0, gp.StateSpace{}, gp.StateSpace{}},
		{"rbf", 100, 0.01, 0, gp.Dense{}, gp.Dense{}},
		{"matern32 + periodic", 20, 0.01, 0, gp.Dense{}, gp.Dense{}},
		{"matern32 + periodic", 2000, 0.01, 0, gp.StateSpace{}, gp.StateSpace{}},
		{"matern32 + periodic(3, 1)", 300, 0.01, 0, gp.StateSpace{}, gp.Dense{}},
		{"matern32 + periodic(fixed(3), 1)", 300, 0.01, 0, gp.StateSpace{}, gp.StateSpace{}},
		{"periodic(0.01, 1)", 300, 0.01, 0, gp.Dense{}, gp.Dense{}},
		{"matern52", 300, 0, 0, gp.Dense{}, gp.Dense{}},
		{"matern52", 300, 0, 400 << 10, gp.StateSpace{}, gp.StateSpace{}},
	} {
		m, d := gp.Model{Kernel: parse(t, c.kernel), Noise: gp.NoiseVariance(c.noise), MaxMemory: c.memory}, signal(c.rows, 0, 0.1)
		assert.Equal(t, c.once, condition(t, m, d).Solver(), c)
		assert.Equal(t, c.whileFit, must(m.Evaluator(t.Context(), d)).Solver(), c)
		assert.Equal(t, must(withSolver(m, c.once).Cost(d)), must(m.Cost(d)), c)
	}
}

func TestUpdateChoosesAgainWhenNewRowsNeedIt(t *testing.T) {
	p := condition(t, gp.Model{Kernel: parse(t, "matern32"), Noise: gp.NoiseVariance(0.01)}, signal(50, 0, 0.1))
	more := gp.Data{X: gp.Points(6, 7), Y: []float64{0, 1}, NoiseCov: mat.NewSymDense(2, []float64{1, 0.5, 0.5, 1})}
	assert.Equal(t, gp.StateSpace{}, p.Solver())
	assert.Equal(t, gp.Dense{}, must(p.Update(t.Context(), more)).Solver())
	for _, named := range []gp.Solver{gp.StateSpace{}, gp.Inducing{}} {
		_, err := condition(t, withSolver(p.Model(), named), p.Data()).Update(t.Context(), more)
		assert.ErrorIs(t, err, gp.ErrUnsupported)
	}
}

func TestCostFollowsEachSolversOrder(t *testing.T) {
	m := gp.Model{Kernel: parse(t, "matern32"), Noise: gp.NoiseVariance(0.01)}
	for solver, order := range map[gp.Solver]float64{gp.Dense{}: 3, gp.StateSpace{}: 1, gp.Inducing{Count: 50}: 1} {
		m.Solver = solver
		assert.InDelta(t, order, math.Log2(must(m.Cost(signal(20_000, 0, 1)))/must(m.Cost(signal(10_000, 0, 1)))), 0.05, solver)
	}
	assert.Zero(t, must(m.Cost(gp.Data{})))
}

func TestSolversSayWhatTheyCannotDo(t *testing.T) {
	series, table, correlated := waves(40, 1, 1), waves(40, 2, 1), waves(2, 1, 1)
	correlated.NoiseCov = mat.NewSymDense(2, []float64{1, 0, 0, 1})
	for _, c := range []struct {
		solver gp.Solver
		kernel string
		data   gp.Data
		change func(*gp.Model)
		kind   error
		says   string
	}{
		{gp.StateSpace{}, "matern32 + rbf", series, nil, gp.ErrUnsupported, "no form for the rbf kernel"},
		{gp.StateSpace{}, "matern(2)", series, nil, gp.ErrUnsupported, "no form for the matern kernel"},
		{gp.StateSpace{}, "matern32", table, nil, gp.ErrUnsupported, "one input column, not 2"},
		{gp.StateSpace{}, "matern32", correlated, nil, gp.ErrUnsupported, "noise covariance"},
		{gp.StateSpace{}, "matern12*brownian", series, nil, gp.ErrUnsupported, "multiply brownian"},
		{gp.StateSpace{}, "brownian*brownian", series, nil, gp.ErrUnsupported, "multiply brownian"},
		{gp.StateSpace{}, "periodic(0.05, 1)", series, nil, gp.ErrUnsupported, "256 states"},
		{gp.StateSpace{}, "periodic(1e-300, 1)", series, nil, gp.ErrUnsupported, "256 states"},
		{gp.StateSpace{}, strings.Repeat("(1 + matern52)*", 99) + "1", series, nil, gp.ErrUnsupported, "256 states"},
		{gp.StateSpace{}, "periodic", series, func(m *gp.Model) { m.MaxMemory = 1000 }, gp.ErrTooLarge, "fewer states"},
		{gp.Inducing{}, "rbf", series, func(m *gp.Model) { m.Noise = nil }, gp.ErrUnsupported, "noise in every row"},
		{gp.Inducing{}, "rbf", correlated, nil, gp.ErrUnsupported, "noise covariance"},
		{gp.Inducing{}, "rbf", series, func(m *gp.Model) { m.MaxMemory = 1000 }, gp.ErrTooLarge, "fewer points"},
		{gp.Inducing{Count: -1}, "rbf", series, nil, gp.ErrModel, "Count is -1"},
		{gp.Inducing{Points: gp.Points(1, 2)}, "rbf", table, nil, gp.ErrData, "1 columns and the data 2"},
		{gp.Inducing{Points: gp.Points(1, math.NaN())}, "rbf", series, nil, gp.ErrData, "in the inducing points"},
		{gp.Inducing{Points: gp.Points(-1)}, "brownian", series, nil, gp.ErrModel, "in the inducing points"},
		{gp.Dense{}, "rbf", series, func(m *gp.Model) { m.MaxMemory = 1000 }, gp.ErrTooLarge, "inducing"},
	} {
		m := gp.Model{Kernel: parse(t, c.kernel), Noise: gp.NoiseVariance(0.01), Solver: c.solver}
		if c.change != nil {
			c.change(&m)
		}
		_, conditionErr := m.Condition(t.Context(), c.data)
		_, costErr := m.Cost(c.data)
		for _, err := range []error{conditionErr, costErr} {
			require.ErrorIs(t, err, c.kind, c.says)
			assert.ErrorContains(t, err, c.says)
		}
	}
}

func TestScalableSolversRefuseWhatRoundingHides(t *testing.T) {
	d := waves(40, 1, 1)
	for _, c := range []struct {
		solver gp.Solver
		kernel string
		noise  float64
		kind   error
	}{
		{gp.StateSpace{}, "cosine", 0, gp.ErrNotPositiveDefinite},
		{gp.StateSpace{}, "matern52(1e9)", 0, gp.ErrNotPositiveDefinite},
		{gp.StateSpace{}, "0*matern32", 0, gp.ErrNotPositiveDefinite},
		{gp.StateSpace{}, "1e300*1e300*matern32", 1, gp.ErrModel},
		{gp.Inducing{}, "1e300*1e300*matern32", 1, gp.ErrModel},
	} {
		_, err := gp.Model{Kernel: parse(t, c.kernel), Noise: gp.NoiseVariance(c.noise), Solver: c.solver}.Condition(t.Context(), d)
		assert.ErrorIs(t, err, c.kind, c.kernel)
	}
}

func TestTooManyStatesRejectsOneStepOfAFit(t *testing.T) {
	m := gp.Model{Kernel: parse(t, "periodic"), Noise: gp.NoiseVariance(0.01), Solver: gp.StateSpace{}}
	d := waves(40, 1, 1)
	e := must(m.Evaluator(t.Context(), d))
	_, _, err := e.Gradient(t.Context(), []float64{0.01, 1, 0.01})
	require.ErrorIs(t, err, gp.ErrUnsupported)
	assert.Equal(t, condition(t, m, d).Evidence(), must(e.Evidence(t.Context(), valuesOf(m))))
}
