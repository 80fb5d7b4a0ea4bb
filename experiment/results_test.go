package experiment_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/experiment"
)

// scattered returns a table of 14 runs at random points of the square.
func scattered(header string, cells func(a, b float64) string) string {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 14 {
		a, b := rng.Float64(), rng.Float64()
		header += fmt.Sprintf("\n%v,%v,%s", a, b, cells(a, b))
	}
	return header + "\n"
}

func TestWordsAndCodesSayThatARunFailed(t *testing.T) {
	for _, cell := range []string{"FAIL", "Error", "timeout", "-999", "-99", "9999"} {
		r := suggest(t, "a,b,y\n0.1,0.2,3\n0.4,0.9,2.5\n0.8,0.3,"+cell+"\n0.6,0.5,4\n", square())
		assert.Equal(t, "3 finished, 1 failed", r.Tally(), cell)
		assert.Equal(t, "line 3", r.Best[0].Place, cell)
	}
	assert.Zero(t, suggest(t, "a,b,y\n0.1,0.2,3\n0.4,0.9,2.5\n0.8,0.3,99.9\n0.6,0.5,4\n", square()).Failed)
}

func TestAResultThatIsOnlyABoundCounts(t *testing.T) {
	r := suggest(t, "a,b,y\n0.1,0.2,3\n0.4,0.9,<0.1\n0.8,0.3,failed\n0.6,0.5,>5\n0.2,0.6,2\n", square())
	assert.Equal(t, "4 finished, 1 failed", r.Tally())
	assert.Equal(t, 0.1, r.Best[0].Results.Number("y"))
	assert.Contains(t, r.Warnings[0].Message, "is only a bound")
}

func TestAResultOfZeroOrOneStaysWithinThem(t *testing.T) {
	passes := func(a, b float64) string { return map[bool]string{true: "1", false: "0"}[bowl(a, b) < 0.25] }
	r := suggest(t, scattered("a,b,ok", passes), &experiment.Spec{Maximize: []string{"ok"}})
	assert.Equal(t, "1", passes(r.Guess.Inputs.Number("a"), r.Guess.Inputs.Number("b")))
	for _, e := range []experiment.Estimate{r.Guess.Estimates[0], r.Next[0].Estimates[0]} {
		assert.True(t, 0 <= e.Lower && e.Lower <= e.Mean && e.Mean <= e.Upper && e.Upper <= 1, e)
	}
	assert.True(t, math.IsNaN(float64(r.Next[0].ChanceBetter)))

	spec := square()
	spec.SubjectTo = []experiment.Limit{experiment.AtLeast("ok", 1)}
	r = suggest(t, scattered("a,b,y,ok", func(a, b float64) string { return bowlText(a, b) + "," + passes(a, b) }), spec)
	assert.Greater(t, float64(r.Next[0].ChanceAllowed), 0.7)
}

func TestALimitOnWhatIsSetPointsToARange(t *testing.T) {
	runs := scattered("a,b,cost,y", func(a, b float64) string { return fmt.Sprint(a+b, ",", bowl(a, b)) })
	spec := &experiment.Spec{Minimize: lowerY, SubjectTo: []experiment.Limit{experiment.AtMost("cost", 1)}}
	assert.Empty(t, suggest(t, runs, spec).Warnings)

	spec.SubjectTo[0].Name, spec.Exclude = "b", []string{"cost"}
	_, err := experiment.Suggest(t.Context(), read(t, runs), spec)
	assert.ErrorContains(t, err, `hardly predict "b"`)
}

func TestSharesKeepTheirTotal(t *testing.T) {
	runs := "a,heat,b,c,y\n20,5,30,50,5\n60.5,9,20,19.5,4\n10,1,80,10,9\n"
	spec := &experiment.Spec{Minimize: lowerY, Range: []experiment.Range{{Name: "a", High: 100}, {Name: "b", High: 100}, {Name: "c", High: 100}}}
	for range 18 {
		x := suggest(t, runs, spec).Next[0].Inputs
		a, b, c := x.Number("a"), x.Number("b"), x.Number("c")
		require.InDelta(t, 100, a+b+c, 1e-6)
		runs += fmt.Sprintf("%v,%v,%v,%v,%v\n", a, x.Number("heat"), b, c, bowl(a/100, b/100))
	}
	r := suggest(t, runs, spec)
	assert.InDelta(t, bowl(0.4, 0.6), float64(r.Slices()[0].Estimates[40].Mean), 0.02, "b makes room for a")
	guess := r.Guess.Inputs // the bowl's own centre would need 110
	assert.InDelta(t, 23.3, guess.Number("a"), 2)
	assert.InDelta(t, 0, guess.Number("c"), 1)

	rounded := scattered("p,q,a,b,c,y", func(p, q float64) string {
		return fmt.Sprintf("%.2f,%.2f,%.2f,%v", p/(p+q+1), q/(p+q+1), 1/(p+q+1), bowl(p, q))
	})
	x := suggest(t, rounded, &experiment.Spec{Minimize: lowerY, Exclude: []string{"p,q"}}).Next[0].Inputs
	assert.InDelta(t, 1, x.Number("a")+x.Number("b")+x.Number("c"), 1e-6)
}

func TestAnotherMeasurementIsNoSilentInput(t *testing.T) {
	runs := "a,b,y,cost\n0.1,0.2,3,1.5\n0.4,0.9,2,2.5\n0.6,0.5,4,1.1\n"
	assert.Contains(t, suggest(t, runs, square()).Warnings[0].Message, `"cost" is taken for an input`)
	r := suggest(t, runs+"0.8,0.3,failed,\n", square())
	assert.Equal(t, "3 finished, 1 failed", r.Tally())
	assert.Len(t, r.Space, 2)
}

func TestANilTableHasNoRuns(t *testing.T) {
	r, err := experiment.Suggest(t.Context(), nil, square())
	require.NoError(t, err)
	assert.Equal(t, suggest(t, "a,b,y\n", square()).Next[0].Inputs, r.Next[0].Inputs)

	r, err = experiment.Suggest(t.Context(), nil, &experiment.Spec{Minimize: lowerY, From: read(t, "size,metal\n1,Fe\n2,Cu\n4,Fe\n")})
	require.NoError(t, err)
	assert.Len(t, r.Next[0].Inputs, 2)

	_, err = experiment.Suggest(t.Context(), nil, &experiment.Spec{Minimize: lowerY})
	assert.ErrorContains(t, err, "has no input")
}

func TestSweptAndWidelySpreadColumnsAreInputs(t *testing.T) {
	runs := "threads,ACID,rate,y\n"
	for i := 1; i <= 12; i++ {
		runs += fmt.Sprintf("%d,%d,%v,%v\n", i, i*37%89, math.Pow10(-i*5%6), 100/float64(i)+2*float64(i))
	}
	r := suggest(t, runs, &experiment.Spec{Minimize: lowerY})
	assert.Equal(t, "[threads (1 to 12, whole) ACID (7 to 88, whole) rate (1e-05 to 1, log)]", fmt.Sprint(r.Space))
}

func TestARowWithoutInputsTellsNothingOfTheColumns(t *testing.T) {
	for _, row := range []string{"-,-,-,", "15,,,failed"} {
		r := suggest(t, "run,a,b,y\n"+row+"\n16,0.1,0.2,3\n17,0.4,0.9,2.5\n18,0.6,0.5,4\n", &experiment.Spec{Minimize: []string{"y"}, Exclude: []string{"run"}})
		assert.Len(t, r.Inputs, 2, row)
	}
}
