package predictive

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/observation/scale"
)

func TestBlurredTWithoutBlurIsStudents(t *testing.T) {
	for _, freedom := range []float64{1, 2.1, 4, 100} {
		d, want := blurredT{Gaussian{1, 0}, 4, freedom, scale.Plain}, distuv.StudentsT{Mu: 1, Sigma: 2, Nu: freedom}
		for _, y := range []float64{1, -3, 30, 1e6} {
			assert.InDelta(t, want.LogProb(y), d.LogDensity(y), 1e-6, "%v at %v", freedom, y)
			_, above := d.Tails(y)
			assert.InDelta(t, want.Survival(y), above, 1e-7)
		}
		assert.InEpsilon(t, want.Quantile(0.975), d.Value(distuv.UnitNormal.Quantile(0.975)), 1e-6)
	}
}
