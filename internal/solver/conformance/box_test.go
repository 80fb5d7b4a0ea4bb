package conformance

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/dense"
	"example.com/covary/internal/solver/inducing"
	"example.com/covary/internal/solver/neighbors"
)

var boxDraws = flag.Int("box.draws", 12, "how many points of the box to try for each solver")

// inBox draws a value between two bounds, evenly in the logarithm, and half the
// time one of the bounds themselves.
func inBox(random *rand.Rand, low, high float64) float64 {
	share := min(1, max(0, 2*random.Float64()-0.5))
	return low * math.Pow(high/low, share)
}

// drawKernel draws parameters for inputs that span 1 and targets of variance 1.
// It returns the kernel's text and its variance.
func drawKernel(random *rand.Rand, summands []string, columns int) (text string, variance float64) {
	var parts []string
	for _, name := range summands {
		own := inBox(random, 1e-12, 1e8)
		part := fmt.Sprint(own)
		if name != "" {
			lengths := make([]string, columns)
			for d := range lengths {
				lengths[d] = fmt.Sprint(inBox(random, 1e-3, 1e4))
			}
			part += fmt.Sprintf("*%s(length=[%s])", name, strings.Join(lengths, ", "))
		}
		parts, variance = append(parts, part), variance+own
	}
	return strings.Join(parts, " + "), variance
}

// smoothTargets returns a smooth function of x, with noise of the given variance.
func smoothTargets(random *rand.Rand, x points.Set, noise float64) points.Set {
	y := points.New(x.Len, 1)
	for i := range y.Data {
		y.Data[i] = math.Sin(3*x.At(i, 0)) + x.At(i, x.Dim-1) + math.Sqrt(noise)*random.NormFloat64()
	}
	return y
}

func gradientByLogarithms(t *testing.T, s solver.Solver, p solver.Problem) []float64 {
	e, err := s.NewWorkspace().Solve(t.Context(), p, solver.Need{Gradient: true})
	require.NoError(t, err)
	gradient, err := e.Gradient(t.Context(), linalg.Wrap(1, 1, []float64{1}), nil)
	require.NoError(t, err)
	return floats.MulTo(gradient, gradient, valuesOf(p))
}

// The box is that of a default fit, cut off where the noise is 1e-12 of the
// kernel's variance. Rounding the kernel's values alone changes the gradient by
// ε times their ratio, in units of the rows plus the misfit, so no more is asked.
func TestGradientOverTheBoxOfAFit(t *testing.T) {
	const n = 16
	radial := [][]string{{"rbf"}, {"matern52"}, {"matern12", "rbf"}}
	series := [][]string{{"matern12"}, {"matern32"}, {"matern52"}, {"matern52", ""}, {"matern12", "matern52", ""}}
	for _, c := range []struct {
		name              string
		solver            func(points.Set) solver.Solver
		kernels           [][]string
		columns, inducing int
		rounding          float64 // in the kernel, as a share of its variance
	}{
		{"dense", always(dense.Solver{}), radial, 2, 0, 4e-15},
		{"neighbors", always(neighbors.Solver{Count: n}), radial, 2, 0, 4e-15},
		{"inducing", firstRows(n / 2), radial, 2, n / 2, 1e-13}, // it drops a point of which 1e-14 is left
		{"statespace", filter, series, 1, 0, 4e-15},
	} {
		t.Run(c.name, func(t *testing.T) {
			var worst float64
			for draw := range *boxDraws {
				random, summands := rand.New(rand.NewPCG(uint64(draw), 1)), c.kernels[draw%len(c.kernels)]
				text, variance := drawKernel(random, summands, c.columns)
				noise, x := max(inBox(random, 1e-10, 1e2), 1e-12*variance), uniform(uint64(draw), n, c.columns, 1)
				for i := range c.inducing { // span the data, as chosen points do
					x.Column(0)[i], x.Column(1)[i] = float64(i)/7, float64(3*i%8)/7
				}
				p := solver.Problem{Kernel: parse(t, text), X: x, Y: smoothTargets(random, x, noise), Noise: noise, Memory: 1 << 30}
				want, misfit := oracle{summands, x, p.Y.Data, c.inducing}.gradient(valuesOf(p))
				tolerance := (1e-10 + c.rounding*variance/noise) * (n + misfit)
				got := gradientByLogarithms(t, c.solver(x), p)
				assert.InDeltaSlice(t, want, got, tolerance, "%s, noise %g", text, noise)
				worst = max(worst, floats.Distance(want, got, math.Inf(1))/tolerance)
			}
			t.Logf("the worst error is %.2g of the tolerance", worst)
		})
	}
}

// The static states are kept out of the filter where Woodbury's identity is accurate.
// The reference is the same kernel with a second Matérn of variance 0, which keeps them in.
func TestStaticStatesThatAllButMakeUpAColumn(t *testing.T) {
	x := uniform(1, 2000, 1, 100)
	y := points.New(x.Len, 2)
	for i, time := range x.Data {
		y.Column(0)[i], y.Column(1)[i] = math.Sin(time)+1e-3*math.Sin(1000*time), 1
	}
	for _, static := range []string{"3000*periodic(100, 6.2832)", "1e3 + 1e-3*linear(center=-1e3)", "1 + 0*cosine(3) + 1e-9*cosine(5)"} {
		answers := func(text string) map[string][]float64 {
			p := solver.Problem{Kernel: parse(t, text), X: x, Y: y, Noise: 1e-3, Memory: 1 << 30}
			e, err := filter(x).NewWorkspace().Solve(t.Context(), p, everything)
			require.NoError(t, err)
			return ask(t, e, p, everything)
		}
		want, got := answers("0*matern12 + 0.01*matern32 + "+static), answers("0.01*matern32 + "+static)
		want["gradient"] = want["gradient"][2:]
		requireClose(t, want, got, 1e-8)
		assert.InEpsilon(t, want["quadratic"][3], got["quadratic"][3], 1e-10, "that of the constant column")
	}
}

// Or a fit could end at parameters that it cannot then condition on.
func TestAWorkspaceRefusesWhatASolveRefuses(t *testing.T) {
	p := solver.Problem{Kernel: parse(t, "1e13"), X: uniform(1, 20, 1, 1), Y: uniform(2, 20, 1, 1), Noise: 1e-3, Memory: 1 << 30}
	_, err := filter(p.X).Solve(t.Context(), p)
	require.ErrorIs(t, err, fault.ErrNotPositiveDefinite)
	_, err = filter(p.X).NewWorkspace().Solve(t.Context(), p, solver.Need{})
	assert.ErrorIs(t, err, fault.ErrNotPositiveDefinite)
}

// With many rows, errors that are alike in all of them add up.
func TestInducingGradientAtLongLengths(t *testing.T) {
	x := uniform(1, 600, 4, 1)
	p := solver.Problem{X: x, Y: smoothTargets(rand.New(rand.NewPCG(1, 1)), x, 0.0125), Noise: 0.0125, Memory: 1 << 30}
	for _, text := range []string{"2e6*matern52(length=[80, 1100, 1100, 170])", "2e6*rbf(length=[8, 1100, 1100, 17])"} {
		p.Kernel = parse(t, text)
		z, err := inducing.Choose(t.Context(), p, 200)
		require.NoError(t, err)
		assert.InDeltaSlice(t, gradientByLogarithms(t, dense.Solver{}, p), gradientByLogarithms(t, inducing.Solver{Points: z}, p), 0.01, text)
	}
}
