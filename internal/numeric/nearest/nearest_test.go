package nearest

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/covary/internal/numeric/points"
)

// layouts are point sets full of ties and of empty space.
func layouts(n int) map[string]points.Set {
	random := rand.New(rand.NewPCG(1, 2))
	sets := map[string]points.Set{}
	for name, coordinate := range map[string]func(i, d int) float64{
		"grid":     func(i, d int) float64 { return float64([]int{i % 20, i / 20}[d]) },
		"line":     func(i, d int) float64 { return float64(i * d) },
		"one site": func(int, int) float64 { return 3 },
		"clusters": func(i, _ int) float64 { return float64(i%3) + 1e-9*random.Float64() },
	} {
		x := points.New(n, 2)
		for i := range x.Data {
			x.Data[i] = coordinate(i%n, i/n)
		}
		sets[name] = x
	}
	return sets
}

func between(x points.Set, i, j int) float64 {
	return squaredDistance(x.Point(make([]float64, x.Dim), i), x.Point(make([]float64, x.Dim), j))
}

func TestNearestAgreesWithSorting(t *testing.T) {
	for name, x := range layouts(300) {
		tree, search := NewTree(x), Search{}
		for i := 1; i < x.Len; i += 7 {
			var all []Neighbor
			for j := range i {
				all = append(all, Neighbor{between(x, i, j), int32(j)})
			}
			slices.SortStableFunc(all, func(a, b Neighbor) int { return cmp.Compare(a.Squared, b.Squared) })
			require.Equal(t, all[:min(i, 10)], search.Nearest(tree, x.Point(make([]float64, 2), i), 10, i), name)
		}
	}
}

func TestMaximinTakesTheFarthestPoint(t *testing.T) {
	for name, x := range layouts(300) {
		order, err := Maximin(t.Context(), x)
		require.NoError(t, err)
		gaps := slices.Repeat([]float64{math.Inf(1)}, x.Len)
		for _, i := range order {
			require.Equal(t, slices.Max(gaps), gaps[i], name)
			for j := range gaps {
				gaps[j] = min(gaps[j], between(x, i, j))
			}
			gaps[i] = -1
		}
		require.Equal(t, -1.0, slices.Max(gaps), "%s: every point is taken", name)
	}
}
