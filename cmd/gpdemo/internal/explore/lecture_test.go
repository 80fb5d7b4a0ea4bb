package explore

import (
	"encoding/json"
	"fmt"
	"go/format"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var families = []string{"gaussian", "sigmoid", "polynomial", "fourier", "kernel"}

func lessonOn(t testing.TB, sample int, family string) lesson {
	all, err := samples(t.Context(), struct{}{})
	require.NoError(t, err)
	return lesson{X: all[sample].X, Y: all[sample].Y, Family: family, Size: 9, Width: 1, Kernel: "rbf(length=0.15)", Alpha: 1, Beta: 25, Pointer: 0.3}
}

func mustTeach(t testing.TB, l lesson) *lecture {
	t.Helper()
	v, err := teach(t.Context(), l)
	require.NoError(t, err, "%+v", l)
	_, err = json.Marshal(v)
	require.NoError(t, err, "%+v", l)
	return v
}

func TestBothSpacesAgreeOnAnyNumberOfPoints(t *testing.T) {
	for _, family := range families {
		for _, points := range []int{0, 1, 3, 14} {
			for switches := range 4 {
				l := lessonOn(t, 0, family)
				l.X, l.Y, l.FlatBias, l.Evidence = l.X[:points], l.Y[:points], switches&1 != 0, switches&2 != 0
				v := mustTeach(t, l)
				own := v.BySize[l.Size-1]
				assert.InDelta(t, own.Total, own.Fit+own.Factor, 1e-6)
				if l.FlatBias && points > 0 {
					assert.InDelta(t, 1, v.Sum, 1e-6)
				}
				if family != "kernel" && (!l.Evidence || points != 3) { // three points can be fitted with no noise
					assert.Less(t, v.Difference, 1e-6, "%+v", l)
					assert.InDelta(t, own.Total, v.LogEvidence, 1e-6)
				}
			}
		}
	}
}

func TestLandmarksCloseInOnAKernel(t *testing.T) {
	l := lessonOn(t, 0, "kernel")
	l.Size = 4
	assert.Greater(t, mustTeach(t, l).Difference, 0.05)
	l.Size = maxSize
	assert.Less(t, mustTeach(t, l).Difference, 1e-5)
}

func TestTheEvidenceSetsValuesThatCanBeKept(t *testing.T) {
	for _, kernel := range []string{"", "rbf(length=0.15)", "2*matern32(length=fixed(0.3))", "linear(center=0.5) + 0.1*rbf(length=0.1)", "linear(center=0.5)", "constant"} {
		l := lessonOn(t, 0, map[bool]string{true: "gaussian", false: "kernel"}[kernel == ""])
		l.Kernel = kernel
		before := mustTeach(t, l)
		l.Evidence = true
		best := mustTeach(t, l)
		assert.Greater(t, best.LogEvidence, before.LogEvidence, kernel)

		l.Evidence, l.Alpha, l.Beta, l.Width, l.Params = false, best.Alpha, best.Beta, best.Width, map[string]float64{}
		for _, p := range best.Params {
			l.Params[p.Name] = p.Value
		}
		assert.InDelta(t, best.LogEvidence, mustTeach(t, l).LogEvidence, 1e-9, kernel)
	}
}

func TestTheProgramIsFormattedGo(t *testing.T) {
	for _, family := range families {
		l := lessonOn(t, 0, family)
		l.FlatBias = true
		program := mustTeach(t, l).Program
		formatted, err := format.Source([]byte(program))
		require.NoError(t, err)
		assert.Equal(t, string(formatted), program)
	}
}

func BenchmarkTeach(b *testing.B) {
	for _, family := range []string{"gaussian", "kernel"} {
		for _, evidence := range []bool{false, true} {
			l := lessonOn(b, 4, family)
			l.Evidence = evidence
			b.Run(fmt.Sprint(family, "/evidence=", evidence), func(b *testing.B) {
				for b.Loop() {
					mustTeach(b, l)
				}
			})
		}
	}
}
