package experiment_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/experiment"
	"example.com/covary/frame"
	"example.com/covary/internal/numeric/parallel"
)

func read(t *testing.T, text string) *frame.Frame {
	t.Helper()
	header, _, _ := strings.Cut(text, "\n")
	f, err := frame.Read(t.Context(), strings.NewReader(text), &frame.Options{Names: strings.Split(header, ",")})
	require.NoError(t, err)
	return f
}

func suggest(t *testing.T, runs string, spec *experiment.Spec) *experiment.Report {
	t.Helper()
	r, err := experiment.Suggest(t.Context(), read(t, runs), spec)
	require.NoError(t, err)
	return r
}

// square is the spec of lowering y, with a and b from 0 to 1.
func square() *experiment.Spec {
	return &experiment.Spec{Minimize: []string{"y"}, Range: []experiment.Range{{Name: "a", High: 1}, {Name: "b", High: 1}}}
}

// loop does that many rounds of runs on the square, and returns their table and the report on it.
func loop(t *testing.T, runs string, spec *experiment.Spec, rounds int, results func(a, b float64) string) (string, *experiment.Report) {
	for range rounds {
		for _, next := range suggest(t, runs, spec).Next {
			a, b := next.Inputs.Number("a"), next.Inputs.Number("b")
			require.True(t, a >= 0 && a <= 1 && b >= 0 && b <= 1, "%v is outside the space", next.Inputs)
			runs += fmt.Sprintf("%v,%v,%s\n", a, b, results(a, b))
		}
	}
	return runs, suggest(t, runs, spec)
}

func bowl(a, b float64) float64    { return (a-0.3)*(a-0.3) + 2*(b-0.8)*(b-0.8) }
func bowlText(a, b float64) string { return fmt.Sprint(bowl(a, b)) }

func TestFindsTheOptimumAndSaysSo(t *testing.T) {
	_, early := loop(t, "a,b,y\n", square(), 3, bowlText)
	assert.Equal(t, experiment.Fill, early.Next[0].Reason)
	assert.True(t, math.IsNaN(float64(early.Next[0].Estimates[0].Mean)))
	assert.False(t, early.Outlook.Settled)

	_, r := loop(t, "a,b,y\n", square(), 25, bowlText)
	assert.Less(t, r.Best[0].Results.Number("y"), 1e-3)
	assert.InDelta(t, 0.3, r.Guess.Inputs.Number("a"), 0.02)
	assert.InDelta(t, 0.8, r.Guess.Inputs.Number("b"), 0.02)
	assert.True(t, r.Outlook.Settled)
	assert.Zero(t, r.Goals[0].Noise)
}

func TestMaximizingMirrorsMinimizing(t *testing.T) {
	spec := square()
	spec.Minimize, spec.Maximize = nil, []string{"y"}
	_, high := loop(t, "a,b,y\n", spec, 12, func(a, b float64) string { return fmt.Sprint(-bowl(a, b)) })
	_, low := loop(t, "a,b,y\n", square(), 12, bowlText)
	assert.Equal(t, low.Next[0].Inputs, high.Next[0].Inputs)
	assert.Equal(t, low.Next[0].Estimates[0].Lower, -high.Next[0].Estimates[0].Upper)
}

func TestSameRunsGiveTheSameSuggestionOnAnyCores(t *testing.T) {
	runs, want := loop(t, "a,b,y\n", square(), 12, bowlText)
	for _, ctx := range []context.Context{parallel.Serial(t.Context()), parallel.WithWorkers(t.Context(), 7)} {
		got, err := experiment.Suggest(ctx, read(t, runs), square())
		require.NoError(t, err)
		assert.Equal(t, want.Next[0].Prediction, got.Next[0].Prediction)
	}
}

func TestABatchIsSpreadAndIsWhatSingleCallsGive(t *testing.T) {
	for _, done := range []int{0, 10} {
		runs, _ := loop(t, "a,b,y\n", square(), done, bowlText)
		spec := square()
		spec.Count = 5
		batch := suggest(t, runs, spec).Next
		for i, next := range batch {
			assert.Equal(t, next.Inputs, suggest(t, runs, square()).Next[0].Inputs)
			runs += fmt.Sprintf("%s,%s,\n", next.Inputs.Text("a"), next.Inputs.Text("b"))
			for _, other := range batch[:i] {
				assert.Greater(t, math.Hypot(next.Inputs.Number("a")-other.Inputs.Number("a"), next.Inputs.Number("b")-other.Inputs.Number("b")), 0.01)
			}
		}
	}
}

func TestLearnsWhereRunsFail(t *testing.T) {
	_, r := loop(t, "a,b,y\n", square(), 30, func(a, b float64) string {
		if a > 0.5 {
			return "FAILED"
		}
		return bowlText(a, b)
	})
	assert.Less(t, r.Best[0].Results.Number("y"), 1e-3)
	assert.InDelta(t, 6, r.Failed, 4, "half of all random runs would fail")
}

func TestRunsThatFailAtRandomBarNoRegion(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	_, r := loop(t, "a,b,y\n", square(), 35, func(a, b float64) string {
		if rng.IntN(3) == 0 {
			return "failed"
		}
		return bowlText(a, b)
	})
	assert.Less(t, r.Best[0].Results.Number("y"), 1e-3)
}

func TestMeetsALimitThatNoRunHas(t *testing.T) {
	spec := square()
	spec.SubjectTo = []experiment.Limit{experiment.AtLeast("c", -0.01)} // a disc of radius 0.1
	results := func(a, b float64) string { return fmt.Sprint(a, ",", -(a-0.85)*(a-0.85)-(b-0.15)*(b-0.15)) }
	runs := "a,b,y,c\n"
	for i := range 8 {
		a, b := float64(i%4)/5, 0.4+float64(i/4)/2
		runs += fmt.Sprintf("%v,%v,%s\n", a, b, results(a, b))
	}
	first := suggest(t, runs, spec)
	assert.Equal(t, experiment.Seek, first.Next[0].Reason)
	assert.Empty(t, first.Best)

	_, r := loop(t, runs, spec, 15, results)
	assert.InDelta(t, 0.755, r.Best[0].Results.Number("y"), 0.005)
	assert.GreaterOrEqual(t, r.Best[0].Results.Number("c"), -0.01)
}

func TestSpreadsAlongTheFront(t *testing.T) {
	spec := square()
	spec.Maximize = []string{"z"}
	_, r := loop(t, "a,b,y,z\n", spec, 25, func(a, b float64) string { return fmt.Sprint(a, ",", math.Sqrt(a)-(b-0.7)*(b-0.7)) })
	reached := 0.0
	for _, run := range r.Best {
		assert.Less(t, run.Results.Number("y")-reached, 0.2, "the front has a gap")
		reached = run.Results.Number("y")
		assert.InDelta(t, math.Sqrt(reached), run.Results.Number("z"), 0.05)
	}
	assert.Greater(t, reached, 0.9)
	table, _, err := r.Table()
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "y_mean", "y_lower", "y_upper", "z_mean", "z_lower", "z_upper"}, frame.Names(table.Columns()))
}

func TestTheBestOfNoisyRunsIsNotTheLuckiest(t *testing.T) {
	rng, runs := rand.New(rand.NewPCG(1, 1)), "a,y\n0.7,-0.35\n" // line 2 is lucky
	for i := range 66 {
		a := float64(i%11) / 10 // each is repeated
		runs += fmt.Sprintf("%v,%v\n", a, max(-0.3, 2*(a-0.3)*(a-0.3)+0.2*rng.NormFloat64()))
	}
	r := suggest(t, runs, &experiment.Spec{Minimize: []string{"y"}})
	assert.InDelta(t, 0.3, r.Best[0].Inputs.Number("a"), 0.11)
	assert.InDelta(t, 0.2, float64(r.Goals[0].Noise), 0.05)
}

// A few runs cannot tell noise from a function that varies quickly, and the most probable fit passes through the luckiest.
func TestIntervalsAllowForUnknownNoise(t *testing.T) {
	const studies = 40
	var guesses, bests, nexts int
	for _, noise := range []float64{0, 0.1, 0.4} {
		for seed := range studies {
			rng, runs := rand.New(rand.NewPCG(uint64(seed), 7)), "a,b,y\n"
			for range 12 {
				a, b := rng.Float64(), rng.Float64()
				runs += fmt.Sprintf("%v,%v,%v\n", a, b, bowl(a, b)+noise*rng.NormFloat64())
			}
			misses := func(p experiment.Prediction, luck float64) int {
				truth := frame.Float(bowl(p.Inputs.Number("a"), p.Inputs.Number("b")) + luck)
				return map[bool]int{false: 1}[p.Estimates[0].Lower <= truth && truth <= p.Estimates[0].Upper]
			}
			r := suggest(t, runs, square())
			guesses += misses(*r.Guess, 0)
			bests += misses(r.Best[0].Prediction, 0)
			nexts += misses(r.Next[0].Prediction, noise*rng.NormFloat64())
		}
	}
	assert.LessOrEqual(t, max(guesses, bests, nexts), 3*studies/10, "%d, %d and %d misses", guesses, bests, nexts)
}

func TestAWildResultMisleadsNoOne(t *testing.T) {
	for _, typo := range []string{"5000", "-40"} {
		runs, _ := loop(t, "a,b,y\n0.9,0.1,"+typo+"\n", square(), 28, bowlText)
		r := suggest(t, runs, square())
		assert.InDelta(t, 0, r.Best[0].Results.Number("y"), 2e-3, typo)
	}
}

func TestOldRunsInformButAreNeverBest(t *testing.T) {
	runs, _ := loop(t, "a,b,y\n", square(), 15, bowlText)
	spec := square()
	spec.Range[0].Low, spec.Range[0].High = 0.61, 0.62
	r := suggest(t, runs, spec)
	assert.Equal(t, 15, r.Outside)
	assert.Empty(t, r.Best)
	assert.InDelta(t, 0.615, r.Next[0].Inputs.Number("a"), 0.00501)
	assert.InDelta(t, 0.8, r.Next[0].Inputs.Number("b"), 0.1)
}

func TestLongTablesAndFlatResults(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var long, flat strings.Builder
	for range 400 {
		a, b := rng.Float64(), rng.Float64()
		fmt.Fprintf(&long, "%v,%v,%v\n", a, b, 1e12+1e6*bowl(a, b))
		fmt.Fprintf(&flat, "%v,%v,0\n", a, b)
	}
	assert.InDelta(t, 0.3, suggest(t, "a,b,y\n"+long.String(), square()).Guess.Inputs.Number("a"), 0.005)
	assert.Equal(t, experiment.Fill, suggest(t, "a,b,y\n"+flat.String(), square()).Next[0].Reason)
}

func TestCancelling(t *testing.T) {
	runs, _ := loop(t, "a,b,y\n", square(), 10, bowlText)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := experiment.Suggest(ctx, read(t, runs), square())
	assert.ErrorIs(t, err, context.Canceled)
}
