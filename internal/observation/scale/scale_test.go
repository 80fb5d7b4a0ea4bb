package scale

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// samples has a row for each scale: a value of y, what the scale makes of it, and its name.
var samples = map[string]struct {
	y, t float64
	name string
}{
	"none":                              {3, 3, "y"},
	"log":                               {math.E, 1, "ln y"},
	"boxcox(power=0, low=-1)":           {0, 0, "ln (y + 1)"},
	"boxcox(power=0.5, low=2)":          {11, 6, "(y − 2)^0.5/0.5"},
	"boxcox_below(power=0.25, high=20)": {4, -8, "−(20 − y)^0.25/0.25"},
	"logit(low=0, high=100)":            {80, math.Log(4), "logit of y"},
	"angle(center=0)":                   {-10, -10, "y"},
}

func TestEachScaleIsInvertedAndHasItsSlope(t *testing.T) {
	for text, sample := range samples {
		s, err := Parse(text)
		require.NoError(t, err)
		assert.Equal(t, text, Format(s))
		assert.Equal(t, sample.name, s.Name("y"))
		assert.InDelta(t, sample.t, s.Apply(sample.y), 1e-14, text)
		assert.InDelta(t, sample.y, s.Invert(sample.t), 1e-13, text)
		const step = 1e-5
		slope := (s.Apply(sample.y+step) - s.Apply(sample.y-step)) / (2 * step)
		assert.InDelta(t, math.Log(slope), s.LogSlope(sample.y), 1e-8, text)
		low, high := s.Range()
		assert.Equal(t, []float64{low, high}, []float64{s.Invert(math.Inf(-1)), s.Invert(math.Inf(1))}, text)
	}
	assert.Equal(t, -10.0, Angle{0}.Apply(350))
}

func TestBadScalesAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"logg": "log", "boxcox(2)": "from 0 to 1", "logit(1, 0)": "lower one first", "boxcox(shift=1)": "low", "angle(inf)": "degrees", "log(2)": "no arguments",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}
