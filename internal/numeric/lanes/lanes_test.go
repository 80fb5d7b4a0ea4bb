package lanes

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// entry is that of a positive definite matrix in every lane but the last, which is singular.
func entry(i, j, lane int) float64 {
	return math.Exp(-math.Abs(float64(i-j)) * float64(Count-1-lane) / 4)
}

func TestEachLaneSolvesItsOwnSystem(t *testing.T) {
	defer func(was bool) { useAssembly = was }(useAssembly)
	for _, useAssembly = range []bool{useAssembly, false} {
		for n := range 12 {
			l, x := make(Lower, Entries(n)), make([]Number, n)
			for i := range n {
				for lane := range Count {
					x[i][lane] = math.Sin(float64(i + lane))
					for j := range i + 1 {
						l.Row(i)[j][lane] = entry(i, j, lane)
					}
				}
			}
			assert.Equal(t, [Count]bool{Count - 1: n > 1}, l.Cholesky(n))
			squares := l.Forward(x)
			l.Backward(x)
			for lane := range Count - 1 {
				var quadratic float64
				for i := range n {
					var product float64
					for j := range n {
						product += entry(i, j, lane) * x[j][lane]
					}
					assert.InDelta(t, math.Sin(float64(i+lane)), product, 1e-13)
					quadratic += product * x[i][lane]
				}
				assert.InDelta(t, quadratic, squares[lane], 1e-12)
			}
		}
	}
}
