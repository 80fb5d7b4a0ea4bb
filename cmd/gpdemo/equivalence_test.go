package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
)

func TestEquivalenceOnTheSinusoid(t *testing.T) {
	picture := tempPath(t, "both.SVG")
	o := succeed(t, "", "equivalence", "--plot", picture)
	assert.Empty(t, o.stderr)
	for _, want := range []string{"(re-estimated)", "joint covariance", "function space agree", "would be exactly one", "one-hot basis", "counts: the same"} {
		assert.Contains(t, o.stdout, want)
	}
	assert.Contains(t, contentOf(t, picture), "Their difference")
	assert.Contains(t, succeed(t, "", "equivalence", "--flat-bias").stdout, "sums to one (within")
}

// A lone bias with α = 2 and β = 4 on the targets 1 and 3: the posterior precision is
// 10, the mean 16/10 and the weights 4/10 each; A is ½·ones + ¼·I, with determinant 5/16.
func TestEquivalenceJSON(t *testing.T) {
	got := succeed(t, "x,y\n0,1\n1,3\n", "equivalence", "-", "--basis", "polynomial(0)", "--alpha", "2", "--beta", "4", "--json").json(t)
	assert.Equal(t, []any{true, 2.0, 4.0}, []any{got["passed"], got["alpha"], got["beta"]})
	assert.InDeltaSlice(t, []float64{1.6}, got["weight_mean"], 1e-14)
	assert.InDeltaSlice(t, []float64{math.Sqrt(0.1)}, got["weight_sd"], 1e-14)
	assert.InDeltaSlice(t, []float64{0.8, 0.8}, got["weight_sums"], 1e-14)
	assert.Equal(t, true, got["twins"].(map[string]any)["bernoulli"].(map[string]any)["passed"])
	assert.InDelta(t, -14.4/2-math.Log(5.0/16)/2-math.Log(2*math.Pi), got["log_evidence"], 1e-13)
	for _, name := range []string{"mean", "covariance", "log_evidence", "equivalent_kernel"} {
		assert.Less(t, got["gaps"].(map[string]any)[name], 1e-14, name)
	}
}

func TestEquivalenceShowsTheWeightsFirst(t *testing.T) {
	o := succeed(t, "x,y\n0,1\n1,3\n", "equivalence", "-", "--basis", "polynomial(0)", "--alpha", "2", "--beta", "4")
	assert.Regexp(t, `(?s)posterior mean +sd\s+w0 +1.6 +0.3162\n.*Alpha`, o.stdout)
}

func TestEquivalenceKeepsWhatIsGiven(t *testing.T) {
	both := succeed(t, "", "equivalence", "--json").json(t)
	for given, other := range map[string]string{"alpha": "beta", "beta": "alpha"} {
		got := succeed(t, "", "equivalence", "--json", "--"+given, fmt.Sprint(both[given])).json(t)
		assert.Equal(t, both[given], got[given])
		assert.InEpsilon(t, both[other], got[other], 1e-9)
	}
}

func TestEquivalenceCompletesTheBasis(t *testing.T) {
	got := succeed(t, "x,y\n10,1\n12,2.2\n14,2.9\n18,5\n", "equivalence", "-", "--basis", "sigmoid(3)", "--json").json(t)
	assert.Equal(t, "sigmoid(count=3, min=10, max=18, width=4)", got["basis"])
	got = succeed(t, "a,b,y\n0,1,1\n1,3,2.2\n2,2,2.9\n3,7,5\n5,1,4\n", "equivalence", "-", "--json").json(t)
	assert.Equal(t, "polynomial(degree=1)", got["basis"])
}

func TestEquivalenceReportsDivergence(t *testing.T) {
	o := succeed(t, "x,y\n0,1\n1,-1\n2,-1\n3,1\n", "equivalence", "-", "--basis", "polynomial(1)", "--json")
	assert.Contains(t, o.stderr, "warning: alpha diverges")
	assert.Equal(t, true, o.json(t)["alpha_diverged"])
}

func TestEquivalenceWithoutDigitsFails(t *testing.T) {
	picture := tempPath(t, "both.png")
	o := gpdemo(t, monthly(0, 30), "equivalence", "-", "--basis", "polynomial(4)", "--alpha", "1", "--json", "--plot", picture)
	assert.Equal(t, exitFailure, o.code)
	assert.Contains(t, o.stderr, "too ill-conditioned")
	assert.Equal(t, []any{false, true}, []any{o.json(t)["passed"], o.json(t)["ill_conditioned"]})
	assert.NoFileExists(t, picture)
}

func TestEquivalenceAndFiguresRefuseWrongUsage(t *testing.T) {
	for want, args := range map[string][]string{
		"positive, finite":        {"equivalence", "--alpha", "0"},
		`"NaN" for "--beta"`:      {"equivalence", "--beta", "NaN"},
		`did you mean "gaussian"`: {"equivalence", "--basis", "gausian"},
		"remove bias=false":       {"equivalence", "--basis", "gaussian(bias=false)", "--flat-bias"},
		"one input column, not 2": {"equivalence", "-", "--basis", "gaussian"},
		"choose one with --x":     {"equivalence", "-", "--plot", tempPath(t, "a.png")},
		`no figure "F11"`:         {"figures", t.TempDir(), "--only", "F11"},
		"png, svg, pdf":           {"figures", t.TempDir(), "--format", "gif"},
		"DIR is missing":          {"figures"},
	} {
		o := gpdemo(t, "a,b,y\n0,1,1\n1,3,2\n5,2,4\n", args...)
		assert.Equal(t, exitUsage, o.code, want)
		assert.Contains(t, o.stderr, want)
	}
}

func TestSpreadKeepsBothEnds(t *testing.T) {
	x := []float64{0, 1, 2, 3, 4, 5, 6}
	d, err := spread(gp.Series(x, x), 3)
	require.NoError(t, err)
	assert.Equal(t, []float64{0, 3, 6}, d.Y)
}

func TestDemoEndsWithTheEquivalence(t *testing.T) {
	var r report
	require.NoError(t, demoEquivalence(t.Context(), &r))
	assert.Regexp(t, `differ by \de-1\d in the\s+mean`, r.text.String())
}

func TestFigures(t *testing.T) {
	dir := tempPath(t, "new/slides")
	paths := strings.Fields(succeed(t, monthly(0, 12), "figures", dir, "--only", "F9,7", "--format", "svg", "--data", "-", "--beta", "0.5").stdout)
	require.Equal(t, []string{filepath.Join(dir, "f07-evidence.svg"), filepath.Join(dir, "f09-two-spaces.svg")}, paths)
	for _, want := range []string{"sales", "β = 0.5"} {
		assert.Contains(t, contentOf(t, paths[0]), want)
	}
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, files, 2)

	o := gpdemo(t, "", "figures", paths[0])
	assert.Equal(t, exitFailure, o.code)
	assert.Contains(t, o.stderr, "cannot make the folder")
}

func TestFiguresThinManyRows(t *testing.T) {
	var rows strings.Builder
	for i := range mostDrawnRows + 1 {
		fmt.Fprintf(&rows, "%d,%.3f\n", 2*i, math.Sin(float64(i)/300)+math.Sin(float64(i*i))/9)
	}
	o := succeed(t, rows.String(), "figures", t.TempDir(), "--only", "F1", "--format", "svg", "--data", "-")
	assert.Contains(t, o.stderr, "the figures use "+strconv.Itoa(mostDrawnRows)+" of the")
}
