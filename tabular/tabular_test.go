package tabular_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/tabular"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// simulate returns a frame as if read from a file with that header, and that many rows.
func simulate(t *testing.T, seed uint64, header string, rows int, row func(i int, rng *rand.Rand) []any) *frame.Frame {
	rng := rand.New(rand.NewPCG(seed, 1))
	text := header + "\n"
	for i := range rows {
		var cells []string
		for _, cell := range row(i, rng) {
			cells = append(cells, fmt.Sprint(cell))
		}
		text += strings.Join(cells, ",") + "\n"
	}
	return read(t, text)
}

func read(t *testing.T, text string) *frame.Frame {
	return must(frame.Read(t.Context(), strings.NewReader(text), nil))
}

func fit(t *testing.T, data *frame.Frame, spec *tabular.Spec) *tabular.Model {
	t.Helper()
	m, err := tabular.Fit(t.Context(), data, spec)
	require.NoError(t, err)
	return m
}

// judge returns the RMSE and the coverage of the chosen rows.
func judge(at *tabular.Predictions, y []float64, chosen func(row int) bool) (rmse, coverage float64) {
	var n float64
	for i, v := range y {
		if !chosen(i) {
			continue
		}
		n++
		rmse += (at.Mean[i] - v) * (at.Mean[i] - v)
		if lower, upper := at.Interval(i, 0.95); lower <= v && v <= upper {
			coverage++
		}
	}
	return math.Sqrt(rmse / n), coverage / n
}

func kinds(warnings []gp.Warning) (found []gp.WarningKind) {
	for _, w := range warnings {
		found = append(found, w.Kind)
	}
	return found
}

func TestWordsAreCategoriesAndIdentifiersAreLeftOut(t *testing.T) {
	row := func(i int, rng *rand.Rand) []any {
		town, area := rng.IntN(3), 50+100*rng.Float64()
		return []any{5001 + i, fmt.Sprintf("street %c%c", 'a'+i%26, 'a'+i/26), []string{"north", "south", ""}[town], area, area + 40*float64(town) + rng.NormFloat64()}
	}
	m := fit(t, simulate(t, 1, "listing,address,town,area,price", 90, row), nil)
	assert.Equal(t, []string{"town", "area"}, m.Report.Inputs)
	assert.Equal(t, 90, m.Report.Rows)
	assert.Len(t, m.Report.LeftOut, 2)

	at := must(m.Predict(t.Context(), read(t, "AREA,town\n100,North \n100,\n100,nroth\n100,ｎｏｒｔｈ\n100,north.\n")))
	assert.Equal(t, []float64{at.Mean[0], at.Mean[0]}, at.Mean[3:])
	assert.InDelta(t, 100, at.Mean[0], 2)
	assert.InDelta(t, 180, at.Mean[1], 2, "missing is a level")
	assert.Greater(t, at.ObservedVar[2], 25*at.ObservedVar[0])
	require.Contains(t, kinds(at.Warnings), tabular.NewLevel)
	assert.Contains(t, fmt.Sprint(at.Warnings), `"nroth"`)
}

func gapped(share float64) func(int, *rand.Rand) []any {
	return func(_ int, rng *rand.Rand) []any {
		a, b := 4*rng.Float64(), 4*rng.Float64()
		row := []any{a, b, math.Sin(a) + 0.5*b + 0.1*rng.NormFloat64()}
		if rng.Float64() < share {
			row[1] = ""
		}
		return row
	}
}

func TestIntervalsAllowForAMissingInput(t *testing.T) {
	test := simulate(t, 2, "a,b,y", 600, gapped(0.5))
	b, y := test.Columns()[1], test.Columns()[2].Values()
	isEmpty := func(row int) bool { return math.IsNaN(b.Value(row)) }
	for name, c := range map[string]struct {
		share  float64
		kernel string
	}{"many gaps": {0.3, ""}, "no gaps to learn from": {0, ""}, "a written kernel": {0.3, "matern52"}} {
		m := fit(t, simulate(t, 3, "a,b,y", 160, gapped(c.share)), &tabular.Spec{Kernel: c.kernel})
		assert.Equal(t, 160, m.Predictor.Len(), name)
		at := must(m.Predict(t.Context(), test))

		rmse, coverage := judge(at, y, isEmpty)
		assert.Less(t, rmse, 0.66, "%s: b alone leaves 0.58", name)
		assert.Greater(t, coverage, 0.9, name)
		rmse, coverage = judge(at, y, func(row int) bool { return !isEmpty(row) })
		assert.Less(t, rmse, 0.125, name)
		assert.InDelta(t, 0.945, coverage, 0.05, name)

		var file bytes.Buffer
		require.NoError(t, m.Save(&file))
		again := must(must(tabular.Load(t.Context(), &file)).Predict(t.Context(), test))
		assert.InDeltaSlice(t, at.ObservedVar, again.ObservedVar, 1e-6, name)
		assert.Equal(t, 200, must(m.Update(t.Context(), simulate(t, 4, "a,b,y", 40, gapped(0.5)), nil)).Predictor.Len(), name)
	}
}

func TestALabelIsUnsureWithoutItsInput(t *testing.T) {
	m := fit(t, simulate(t, 5, "a,b,kind", 80, func(_ int, rng *rand.Rand) []any {
		a := rng.NormFloat64()
		return []any{a, rng.Float64(), map[bool]string{true: "yes", false: "no"}[a > -0.7]}
	}), &tabular.Spec{Y: []string{"kind"}})
	at := must(m.Predict(t.Context(), read(t, "a,b\n0,0.5\n,0.5\n")))
	assert.Greater(t, at.Mean[0], 0.93)
	assert.InDelta(t, 0.76, at.Mean[1], 0.12, "the share of a above −0.7")
}

func TestNinesAreMissingValues(t *testing.T) {
	m := fit(t, simulate(t, 6, "x,y", 60, func(i int, rng *rand.Rand) []any {
		return []any{float64(i) / 6, map[bool]float64{true: -999, false: 10 + math.Sin(float64(i)/6) + 0.1*rng.NormFloat64()}[i%20 == 3]}
	}), nil)
	assert.Equal(t, 57, m.Report.Rows)
	assert.Less(t, m.Report.LeaveOneOut.RMSE, 0.15)
	assert.Contains(t, fmt.Sprint(m.Report.Notes), "took -999 for a missing value")
}

func TestAModelWithAHoldoutHasAllTheRows(t *testing.T) {
	data := simulate(t, 7, "x,y", 40, func(i int, rng *rand.Rand) []any { return []any{i, float64(i) + rng.NormFloat64()} })
	m, whole := fit(t, data, &tabular.Spec{Holdout: 8, Kernel: "rbf"}), fit(t, data, &tabular.Spec{Kernel: "rbf"})
	assert.Equal(t, 8, m.Report.Holdout.Rows)
	assert.Equal(t, 32, m.Holdout().Model.Predictor.Len())
	assert.Equal(t, whole.Report.Kernel, m.Report.Kernel)
	assert.Equal(t, 40.0, must(m.Ahead(1, "")).Columns()[0].Value(0))
}

func TestATargetIsNotScoredWithoutItsExposure(t *testing.T) {
	m := fit(t, simulate(t, 8, "x,people,cases", 30, func(i int, rng *rand.Rand) []any { return []any{float64(i) / 3, 1000, 45 + rng.IntN(11)} }),
		&tabular.Spec{Exposure: "people"})
	for text, scored := range map[string][]bool{"x,cases\n2,50\n": {false}, "x,people,cases\n2,,50\n2,1000,50\n": {false, true}} {
		at := must(m.Predict(t.Context(), read(t, text)))
		table, _, err := at.Table(t.Context(), nil)
		require.NoError(t, err)
		for row, want := range scored {
			assert.Equal(t, want, math.Abs(must(table.Column("z")).Value(row)) < 1, text)
			assert.Equal(t, !want, math.IsNaN(must(table.Column("z")).Value(row)), text)
		}
		assert.Contains(t, kinds(at.Warnings), tabular.MissingInput)
	}
}

func TestTimesFromGoMeetTheModelsClock(t *testing.T) {
	east := time.FixedZone("", 2*3600)
	start := time.Date(2024, 6, 1, 0, 0, 0, 0, east)
	m := fit(t, simulate(t, 9, "time,load", 48, func(i int, _ *rand.Rand) []any {
		return []any{start.Add(time.Duration(i) * time.Hour).Format(time.RFC3339), i}
	}), &tabular.Spec{Kernel: "linear"})
	noon := start.Add(12 * time.Hour)
	at := must(m.Predict(t.Context(), must(frame.New(frame.Times("time", []time.Time{noon.UTC(), noon.UTC().Add(time.Hour)})))))
	assert.InDeltaSlice(t, []float64{12, 13}, at.Mean, 1e-3)

	daily := fit(t, read(t, "day,y\n2024-06-01,1\n2024-06-02,2\n2024-06-03,3\n2024-06-04,4\n"), &tabular.Spec{Kernel: "linear"})
	at = must(daily.Predict(t.Context(), must(frame.New(frame.Times("day", []time.Time{start.AddDate(0, 0, 1)})))))
	assert.InDelta(t, 2, at.Mean[0], 1e-3, "a local midnight is its date")
}

func TestCensoredValuesAreBounds(t *testing.T) {
	data := simulate(t, 10, "x,lead", 70, func(i int, rng *rand.Rand) []any {
		x := float64(i) / 10
		if v := 0.2 + 8*math.Exp(-(x-6)*(x-6)) + 0.05*rng.NormFloat64(); v >= 0.5 {
			return []any{x, v}
		}
		return []any{x, "<0.5"}
	})
	at := must(fit(t, data, nil).Predict(t.Context(), read(t, "x\n1\n6\n")))
	assert.Less(t, at.Quantile(0, 0.5), 0.45)
	assert.InDelta(t, 8.2, at.Mean[1], 0.5)
}

func TestAnglesWrap(t *testing.T) {
	m := fit(t, simulate(t, 11, "wind,y", 60, func(_ int, rng *rand.Rand) []any {
		degrees := 20 + 320*rng.Float64()
		return []any{degrees, math.Cos(degrees*math.Pi/180) + 0.05*rng.NormFloat64()}
	}), &tabular.Spec{Angles: []string{"wind"}})
	at := must(m.Predict(t.Context(), read(t, "wind\n0\n360\n-90\n270\n")))
	assert.InDeltaSlice(t, []float64{1, 1, 0, 0}, at.Mean, 0.1)
	assert.InDelta(t, at.Mean[0], at.Mean[1], 1e-9)

	bearing := func(i int, rng *rand.Rand) []any {
		return []any{float64(i) / 2, math.Mod(345+float64(i)/2+2*rng.NormFloat64(), 360)}
	}
	at = must(fit(t, simulate(t, 12, "x,bearing", 60, bearing), &tabular.Spec{Angles: []string{"bearing"}}).Predict(t.Context(), read(t, "x\n5\n15\n25\n")))
	for i, want := range []float64{-10, 0, 10} {
		assert.InDelta(t, 0, math.Remainder(at.Mean[i]-want, 360), 2)
	}
}

func TestTheWholeGlobeIsNotTakenAsFlat(t *testing.T) {
	m := fit(t, simulate(t, 13, "lon,lat,y", 80, func(_ int, rng *rand.Rand) []any {
		lon, lat := 360*rng.Float64()-180, 120*rng.Float64()-60
		return []any{lon, lat, math.Sin(lon*math.Pi/180)*math.Cos(lat*math.Pi/180) + 0.05*rng.NormFloat64()}
	}), nil)
	at := must(m.Predict(t.Context(), read(t, "lon,lat\n180,10\n-180,10\n")))
	assert.InDelta(t, at.Mean[0], at.Mean[1], 1e-9)
}

func TestBadCallsAreRefused(t *testing.T) {
	data := read(t, "x,y\n1,2\n2,3\n3,5\n")
	for want, spec := range map[string]*tabular.Spec{
		"Trend": {Trend: "cubic"}, "Noise": {Noise: "-1"}, "Bounds": {Bounds: "3"}, "Holdout": {Holdout: 2}, "LonLat": {LonLat: []string{"x"}},
	} {
		_, err := tabular.Fit(t.Context(), data, spec)
		assert.ErrorIs(t, err, gp.ErrSetting, want)
		assert.Equal(t, want, gp.Remedies(err)[0].Setting)
	}
	_, err := tabular.Fit(t.Context(), nil, nil)
	assert.ErrorIs(t, err, gp.ErrData)
}

func TestNewValuesOnABoundAreCensoredLikeTheOld(t *testing.T) {
	m := fit(t, simulate(t, 14, "x,rain", 60, func(i int, rng *rand.Rand) []any {
		return []any{float64(i) / 6, max(0, float64(i)/6-5+0.5*rng.NormFloat64())}
	}), nil)
	updated := must(m.Update(t.Context(), read(t, "x,rain\n1.1,0\n8.1,3\n"), nil))
	assert.Equal(t, []gp.Censoring{gp.Below, gp.Measured}, updated.Predictor.Data().Censored[60:])
}

func TestNoAdviceToAddASeasonThatWasChosen(t *testing.T) {
	growing := simulate(t, 1, "t,y", 240, func(i int, rng *rand.Rand) []any {
		return []any{i, (2+float64(i)/200)*math.Sin(2*math.Pi*float64(i)/4) + 0.2*rng.NormFloat64()}
	})
	m := fit(t, growing, nil)
	assert.Contains(t, fmt.Sprint(m.Report.Choices), "4-long season")
	assert.Contains(t, kinds(m.Report.Warnings), tabular.MissedSeason)
	assert.NotContains(t, fmt.Sprint(m.Report.Warnings), "add seasonal")
}
