package main

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// saved conditions a fixed model on data, and returns its file.
func saved(t *testing.T, data, kernel string, flags ...string) string {
	t.Helper()
	path := tempPath(t, "model.json")
	succeed(t, data, append([]string{"fit", "-", "--no-optimize", "--kernel", kernel, "--noise", "0.1", "-o", path}, flags...)...)
	return path
}

const plane = "east,north,z\n0,0,1\n1,5,2\n3,1,4\n4,4,3\n"

func TestPredictedValues(t *testing.T) {
	model := saved(t, "x,y\n1,1\n1,3\n", "rbf", "--trend", "none")
	out := parseCSV(t, succeed(t, "x,y\n1,2\n", "predict", model, "-", "--level", "0.6826894921370859").stdout)
	mean, sd := 40.0/21, math.Sqrt(1.0/21+0.1)
	z := (2 - mean) / sd
	for name, want := range map[string]float64{
		"mean": mean, "latent_sd": math.Sqrt(1.0 / 21), "observed_sd": sd, "lower": mean - sd, "upper": mean + sd,
		"z": z, "log_density": -z*z/2 - math.Log(sd*math.Sqrt(2*math.Pi)),
	} {
		assert.InDelta(t, want, out.numbers(t, name)[0], 1e-12, name)
	}
}

func TestPointsAreMatchedByName(t *testing.T) {
	model := saved(t, plane, "rbf(2)")
	want := parseCSV(t, succeed(t, "", "predict", model, "--grid", "north=2:2:1", "--grid", "1.5:1.5:1").stdout)[1]

	o := succeed(t, "=note;NORTH ;z;east\n@home;2;;1,5\nlost;NA;7;1\nseen;2;2,5;1,5\n", "predict", model, "-")
	out := parseCSV(t, o.stdout)
	assert.Equal(t, strings.Fields("east north '=note given_z mean latent_sd observed_sd lower upper z log_density"), out[0])
	assert.Equal(t, []string{"1.5", "2", "'@home", "", want[2]}, out[1][:5])
	assert.Equal(t, []string{"1", "NA", "lost", "7"}, out[2][:4])
	assert.Greater(t, out.numbers(t, "observed_sd")[1], 0.0, "a row without an input is predicted too")
	assert.Equal(t, []string{"1.5", "2", "seen", "2.5", want[2]}, out[3][:5])
	assert.Contains(t, o.stderr, "line 3")

	o = succeed(t, "1.5 2\n", "predict", model, "-")
	assert.Equal(t, want, parseCSV(t, o.stdout)[1])
	assert.Contains(t, o.stderr, "taken in order as east, north")
	assert.Contains(t, gpdemo(t, "east,nord\n1,2\n", "predict", model, "-").stderr, `no column "north"`)
	assert.Contains(t, gpdemo(t, "east,north\n1,2020-01-01\n", "predict", model, "-").stderr, "holds dates")
}

func TestColumnsWithoutNamesKeepTheirPlaces(t *testing.T) {
	model := saved(t, "10 1\n20 2\n15 4\n", "rbf", "--x", "2", "--y", "1")
	whole := parseCSV(t, succeed(t, "20 2\n", "predict", model, "-").stdout)
	alone := parseCSV(t, succeed(t, "2\n", "predict", model, "-").stdout)
	assert.Equal(t, []string{"2", "20"}, whole[1][:2])
	assert.Equal(t, whole.column(t, "mean"), alone.column(t, "mean"))
}

func TestAheadAndGridsOfDates(t *testing.T) {
	model := saved(t, monthly(0, 24), "50*rbf(60)")
	dates := func(flags ...string) []string {
		return parseCSV(t, succeed(t, "", append([]string{"predict", model}, flags...)...).stdout).column(t, "month")
	}
	assert.Equal(t, []string{"2022-01-01", "2022-02-01", "2022-03-01"}, dates("--ahead", "3"))
	assert.Equal(t, []string{"2021-12-15"}, dates("--ahead", "1", "--step", "2w"))
	assert.Equal(t, []string{"2020-01-01", "2021-12-01"}, dates("--grid", "2"))
	assert.Equal(t, []string{"2020-03-01", "2020-03-03", "2020-03-05"}, dates("--grid", "Month=2020-03-01:2020-03-05:3"))

	assert.Empty(t, succeed(t, "", "predict", model, "--ahead", "1").stderr)
	assert.Contains(t, succeed(t, "", "predict", model, "--ahead", "24").stderr, "fallen back to its trend")
}

func TestCovarianceSamplesAndPlot(t *testing.T) {
	covariance, picture := tempPath(t, "cov.csv"), tempPath(t, "map.svg")
	args := []string{"predict", saved(t, plane, "rbf(2)"), "--grid", "3", "--samples", "2", "--covariance", covariance, "--plot", picture}
	o := succeed(t, "", args...)
	out := parseCSV(t, o.stdout)
	assert.Equal(t, []string{"upper", "sample_1", "sample_2"}, out[0][6:])
	matrix := append(sheet{strings.Fields("a b c d e f g h i")}, parseCSV(t, contentOf(t, covariance))...)
	require.Len(t, matrix, 10)
	assert.InDelta(t, out.numbers(t, "latent_sd")[1], math.Sqrt(matrix.numbers(t, "b")[1]), 1e-12)
	assert.Contains(t, contentOf(t, picture), ">north<")
	assert.Equal(t, o, succeed(t, "", args...), "the same seed")
}

func TestUpdateEqualsFittingAllRows(t *testing.T) {
	const kernel = "50*rbf(60)"
	ahead := func(model string) []float64 {
		return parseCSV(t, succeed(t, "", "predict", model, "--grid", "2020:2023:9").stdout).numbers(t, "mean")
	}
	model, recent := saved(t, monthly(0, 24), kernel), tempPath(t, "recent.json")
	succeed(t, monthly(24, 30), "update", model, "-", "--keep-last", "10", "-o", recent)
	assert.InDeltaSlice(t, ahead(saved(t, monthly(20, 30), kernel)), ahead(recent), 1e-9)

	o := succeed(t, monthly(24, 30), "update", model, "-")
	assert.Contains(t, o.stdout, "now has 30 rows (it had 24)")
	assert.Empty(t, o.stderr)
	assert.InDeltaSlice(t, ahead(saved(t, monthly(0, 30), kernel)), ahead(model), 1e-9)
	assert.Contains(t, succeed(t, monthly(28, 31), "update", model, "-").stderr, "already has 2 of the 3 new rows")
}

func TestASavedModelPredictsTheSameBitsInANewProcess(t *testing.T) {
	p, err := gp.Model{Kernel: kernels.Matern52(0.7), Noise: gp.NoiseVariance(0.03), Trend: gp.ConstantTrend()}.
		Condition(t.Context(), gp.Series([]float64{0.1, 0.9, 1.3, 2.2, 3.1}, []float64{1.0 / 3, 2, 1.7, -0.4, 0.8}))
	require.NoError(t, err)
	want, err := p.Predict(t.Context(), gp.Points(0.5, 2.5))
	require.NoError(t, err)
	var file strings.Builder
	require.NoError(t, gp.Save(&file, p))

	cmd := program(t, "predict", "-", "--grid", "0.5:2.5:2")
	cmd.Stdin, cmd.Stderr = strings.NewReader(file.String()), os.Stderr
	text, err := cmd.Output()
	require.NoError(t, err)
	out := parseCSV(t, string(text))
	assert.Equal(t, want.Mean, out.numbers(t, "mean"))
	assert.Equal(t, []float64{math.Sqrt(want.LatentVar[0]), math.Sqrt(want.LatentVar[1])}, out.numbers(t, "latent_sd"))
}

func TestPointsMayBeWordsAlone(t *testing.T) {
	model := saved(t, "soil,yield\nclay,3\nsand,1\nclay,3.2\nsand,1.2\n", "same")
	assert.Equal(t, []string{"sand"}, parseCSV(t, succeed(t, "soil\nsand\n", "predict", model, "-").stdout).column(t, "soil"))
}

func TestABadFirstPointIsABadCell(t *testing.T) {
	assert.Contains(t, gpdemo(t, "east,north\nabout 1,2\n3,4\n", "predict", saved(t, plane, "rbf"), "-").stderr, `line 2, column "east": "about 1" is not a number`)
}

func TestLongWholeNumbersComeBackAsWritten(t *testing.T) {
	const data = "ns,y\n1700000000000000001,1\n1700000001000000008,2\n1700000002000000003,4\n"
	out := parseCSV(t, succeed(t, data, "predict", saved(t, data, "rbf(1e9)"), "-").stdout)
	assert.Equal(t, parseCSV(t, data).column(t, "ns"), out.column(t, "ns"))
}
