package main

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAModelThatOutgrowsItsSolverHasAWayOut(t *testing.T) {
	curve := func(from, to int) string {
		text := "x,y\n"
		for i := from; i < to; i++ {
			x := math.Mod(float64(i)*math.Phi, 1)
			text += fmt.Sprintf("%g,%g\n", x, math.Sin(5*x)+0.1*math.Sin(float64(i*i)))
		}
		return text
	}
	model, _ := fitToFile(t, curve(0, 40), "--kernel", "rbf")
	refused := gpdemo(t, curve(40, 600), "update", model, "-", "--max-memory", "1MB")
	assert.Equal(t, exitFailure, refused.code)
	assert.Contains(t, refused.stderr, "--solver auto")

	switched := succeed(t, curve(40, 600), "update", model, "-", "--max-memory", "1MB", "--inducing", "20")
	assert.Regexp(t, `now has 600 rows(?s:.*)is now inducing`, switched.stdout)
	assert.InDelta(t, math.Sin(2.5), parseCSV(t, succeed(t, "x\n0.5\n", "predict", model, "-").stdout).numbers(t, "mean")[0], 0.03)
	assert.Contains(t, succeed(t, curve(600, 610), "update", model, "-", "--solver", "auto").stdout, "is now dense")
}
