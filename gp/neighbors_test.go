package gp_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
)

// field returns a noisy surface at n random places.
func field(seed uint64, n int) gp.Data {
	random := rand.New(rand.NewPCG(seed, 0))
	x, y := mat.NewDense(n, 2, nil), make([]float64, n)
	for i := range y {
		x.SetRow(i, []float64{random.Float64(), random.Float64()})
		y[i] = math.Sin(5*x.At(i, 0)) + x.At(i, 1) + 0.1*random.NormFloat64()
	}
	return gp.Data{X: x, Y: y}
}

func fieldModel(t *testing.T, s gp.Solver) gp.Model {
	return gp.Model{Kernel: parse(t, "0.5*matern32(length=[0.3, 0.9])"), Noise: gp.NoiseVariance(0.01), Trend: gp.LinearTrend(), Solver: s}
}

func TestNeighborsMatchReference(t *testing.T) {
	for _, c := range reference.Load[struct {
		regressionCase
		Neighbors int
	}](t, "neighbors.json") {
		m := gp.Model{
			Kernel: parse(t, c.Kernel), Noise: gp.NoiseVariance(c.Noise), Trend: trends[c.Trend],
			Solver: gp.Neighbors{Count: c.Neighbors, KeepOrder: true},
		}
		p := condition(t, m, gp.Data{X: c.X.Matrix(), Y: c.Y})
		assert.InEpsilon(t, c.Want.LogEvidence, p.Evidence().Log, 1e-10, c.Name)
		assert.True(t, p.Evidence().Approximate && !p.Evidence().LowerBound)
		grad := must(p.Gradient(t.Context()))
		reference.Match(t, c.Name, c.Want.Gradient, floats.MulTo(grad, grad, valuesOf(m)), c.Tolerance)
	}
}

func TestNeighborsAreExactWhenEveryEarlierRowIsOne(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(r *rapid.T) {
		n, seed := rapid.IntRange(5, 40).Draw(r, "rows"), rapid.Uint64().Draw(r, "seed")
		d, query := field(seed, n), field(seed+1, 5).X
		switch rapid.IntRange(0, 2).Draw(r, "known noise") {
		case 1:
			d.NoiseVar = floats.Span(make([]float64, n), 0, 1)
		case 2:
			var cov mat.SymDense
			cov.SymOuterK(0.05, d.X)
			d.NoiseCov = &cov
		}
		kernel := rapid.SampledFrom([]string{
			"2*matern12(length=[0.3, 2])", "rbf(0.2) + 0.5*linear*select([1], periodic(1, 0.4))", "earth(matern52(40)) + 0.3*arcsine",
		}).Draw(r, "kernel")
		m := gp.Model{Kernel: parse(t, kernel), Noise: gp.NoiseVariance(0.02), Solver: gp.Dense{}}
		m.Trend = trends[rapid.SampledFrom([]string{"none", "constant", "linear"}).Draw(r, "trend")]
		answers := func(p *gp.Posterior) [][]float64 {
			joint, loo, part := must(p.Joint(ctx, query)), must(p.LeaveOneOut(ctx)), must(p.Components(ctx, query))[0]
			assert.False(r, p.Evidence().Approximate)
			return [][]float64{
				{p.Evidence().Log, 1}, must(p.Gradient(ctx)), joint.Mean, reference.Flat(joint.LatentCov),
				loo.Mean, loo.ObservedVar, reference.Flat(must(p.Weights(ctx, query))), part.Mean, part.LatentVar,
			}
		}
		want := answers(condition(t, m, d))
		m.Solver = gp.Neighbors{Count: n - 1, KeepOrder: rapid.Bool().Draw(r, "keep order")}
		for i, got := range answers(condition(t, m, d)) {
			reference.Match(r, "answer", want[i], got, 1e-7)
		}
	})
}

func TestNeighborsWeightsGiveTheMean(t *testing.T) {
	d, far := field(1, 300), mat.NewDense(2, 2, []float64{0.5, 0.5, 3, -2})
	p := condition(t, fieldModel(t, gp.Neighbors{Count: 5}), d)
	var mean mat.VecDense
	mean.MulVec(must(p.Weights(t.Context(), far)), mat.NewVecDense(len(d.Y), d.Y))
	assert.InDeltaSlice(t, must(p.Mean(t.Context(), far)), mean.RawVector().Data, 1e-10)
}

func TestNeighborsSaveLoadAndUpdateAsInOneProcess(t *testing.T) {
	ctx, all, query := t.Context(), field(1, 200), field(2, 5).X
	rows := func(from, to int) gp.Data {
		return gp.Data{X: all.X.(*mat.Dense).Slice(from, to, 0, 2), Y: all.Y[from:to]}
	}
	for _, s := range []gp.Neighbors{{Count: 8}, {Count: 8, KeepOrder: true}} {
		var file bytes.Buffer
		require.NoError(t, gp.Save(&file, condition(t, fieldModel(t, s), rows(0, 150))))
		updated, whole := must(gp.Update(ctx, must(gp.Load(ctx, &file, nil)), rows(150, 200))), condition(t, fieldModel(t, s), all)
		assert.Equal(t, s, updated.Members()[0].Posterior.Solver())
		assert.InDelta(t, whole.Evidence().Log, updated.Members()[0].Posterior.Evidence().Log, 1e-9)
		assert.InDeltaSlice(t, must(whole.Mean(ctx, query)), must(updated.Mean(ctx, query)), 1e-10)
	}
}

func TestNeighborsSampleMorePointsThanACovarianceCouldHold(t *testing.T) {
	m := fieldModel(t, gp.Neighbors{Count: 10})
	m.MaxMemory = 10 << 20
	p, grid := condition(t, m, field(1, 100)), mat.DenseCopyOf(field(2, 2000).X)
	grid.SetRow(0, []float64{5, 5}) // where the trend's uncertainty dominates
	_, err := p.Joint(t.Context(), grid)
	require.ErrorIs(t, err, gp.ErrTooLarge)
	draws, marginals := must(p.Sample(t.Context(), grid, 500, 1)), must(p.Predict(t.Context(), grid))
	for i := 0; i < 2000; i += 100 {
		mean, sd := stat.MeanStdDev(draws.RawRowView(i), nil)
		assert.InDelta(t, marginals.Mean[i], mean, 0.2*sd)
		assert.InEpsilon(t, math.Sqrt(marginals.LatentVar[i]), sd, 0.15)
	}
}

func TestNeighborsNameWhatIsWrong(t *testing.T) {
	for want, m := range map[string]gp.Model{
		"Neighbors.Count is -1": fieldModel(t, gp.Neighbors{Count: -1}),
		"use fewer neighbors":   {Kernel: parse(t, "rbf"), Noise: gp.NoiseVariance(1), Solver: gp.Neighbors{Count: 1000}, MaxMemory: 1 << 20},
		"has no variance":       {Kernel: parse(t, "0"), Solver: gp.Neighbors{}},
		"the kernel is":         {Kernel: parse(t, "1e300*polynomial(degree=9, offset=1e9)"), Solver: gp.Neighbors{}},
	} {
		_, err := m.Condition(t.Context(), field(1, 300))
		assert.ErrorContains(t, err, want)
	}
}
