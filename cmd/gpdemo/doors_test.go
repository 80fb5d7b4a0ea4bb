package main

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/tabular"
)

// mixed is a small table with a column of every kind. With gaps, some of its inputs are empty.
func mixed(gaps bool) string {
	text := "x,day,soil,lon,lat,hours,y,y2,count,sick,grade,lead\n"
	for i := range 36 {
		x, wobble := float64(i)/6, math.Sin(float64(1000*i*i))
		y := 3 + math.Sin(x) + 0.2*wobble
		cell, lead := fmt.Sprint(x), fmt.Sprint(y)
		if gaps && i%5 == 2 {
			cell = ""
		}
		if y < 2.4 {
			lead = "<2.4"
		}
		text += fmt.Sprintf("%s,2024-%02d-%02d,%s,%v,%v,%d,%v,%v,%d,%s,%s,%s\n", cell, 1+i/28, 1+i%28, []string{"clay", "sand"}[i%2], x, 50+wobble, 1+i%3,
			y, 2*y+0.3*math.Cos(float64(77*i*i)), int(y*y/2+2*wobble+1), map[bool]string{true: "yes", false: "no"}[y+wobble > 3],
			[]string{"low", "mid", "high"}[min(2, max(0, int(1.5*(y-2))))], lead)
	}
	return text
}

func TestGoAndTheCommandLineGiveOneAnswer(t *testing.T) {
	list := func(names string) []string { return []string{names} }
	path, points := writeTemp(t, "mixed.csv", mixed(true)), writeTemp(t, "points.csv", strings.Replace(mixed(true), "clay", "caly", 1))
	for flags, spec := range map[string]*tabular.Spec{
		"--x x,soil --y y":                                     {X: list("x,soil"), Y: list("y")},
		"--x day --y y --holdout 4":                            {X: list("day"), Y: list("y"), Holdout: 4},
		"--x day --y y --kernel rbf --transform log":           {X: list("day"), Y: list("y"), Kernel: "rbf", Transform: "log"},
		"--x lon --y y,y2 --marginalize=false":                 {X: list("lon"), Y: list("y,y2"), Marginalize: new(bool)},
		"--x lon --y sick":                                     {X: list("lon"), Y: list("sick")},
		"--x lon --y grade":                                    {X: list("lon"), Y: list("grade")},
		"--x lon --y lead":                                     {X: list("lon"), Y: list("lead")},
		"--x lon --y count --exposure-column hours":            {X: list("lon"), Y: list("count"), Exposure: "hours"},
		"--x lon --y y --likelihood student --kernel rbf":      {X: list("lon"), Y: list("y"), Likelihood: "student", Kernel: "rbf"},
		"--x lon,lat --y y --lonlat lon,lat --neighbors 8":     {X: list("lon,lat"), Y: list("y"), LonLat: list("lon,lat"), Solver: gp.Neighbors{Count: 8}},
		"--x lon --y y --noise-sd-column hours --bounds 0:10":  {X: list("lon"), Y: list("y"), NoiseSD: "hours", Bounds: "0:10"},
		"--x lon --y y --kernel rbf --noise 0.1 --no-optimize": {X: list("lon"), Y: list("y"), Kernel: "rbf", Noise: "0.1", NoOptimize: true},
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			file := tempPath(t, "model.json")
			fitted := succeed(t, "", append([]string{"fit", path, "--json", "-o", file}, strings.Fields(flags)...)...)
			predicted := succeed(t, "", "predict", file, points)

			data, err := frame.ReadFile(t.Context(), path, nil)
			require.NoError(t, err)
			m, err := tabular.Fit(t.Context(), data, spec)
			require.NoError(t, err)
			var saved, table strings.Builder
			require.NoError(t, m.Save(&saved))
			assert.True(t, contentOf(t, file) == saved.String(), "the model files differ")
			respell(reflect.ValueOf(m.Report))
			report, err := json.Marshal(m.Report)
			require.NoError(t, err)
			assert.JSONEq(t, fitted.stdout, string(report))

			data, err = frame.ReadFile(t.Context(), points, nil)
			require.NoError(t, err)
			at, err := m.Predict(t.Context(), data)
			require.NoError(t, err)
			results, _, err := at.Table(t.Context(), nil)
			require.NoError(t, err)
			require.NoError(t, results.WriteCSV(t.Context(), &table))
			assert.True(t, predicted.stdout == table.String(), "the predictions differ")
			for _, w := range at.Warnings {
				assert.Contains(t, predicted.stderr, say(w))
			}
			assert.Equal(t, len(at.Warnings), strings.Count(predicted.stderr, "warning:"))
		})
	}
}
