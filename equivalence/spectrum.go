package equivalence

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/internal/fault"
)

// spectrum is a regression with an isotropic prior in the coordinates that
// decouple it, once the flat weights are integrated out: independent
// observations targetᵢ = √gainᵢ·wᵢ + noise, and others of noise alone. There the
// evidence costs O(M) for any α and β, where β multiplies the data's precision.
type spectrum struct {
	gain    []float64 // squared singular values of the design matrix, largest first
	target  []float64 // squares of the targets along them
	rest    float64   // the sum of squares that no weights can fit
	freedom float64   // rows less flat weights
	rounded float64   // a sum of squares this small may be rounding error alone
}

func newSpectrum(ctx context.Context, p *Posterior) (spectrum, error) {
	m, q := len(p.mean), len(p.prior.flat)
	proper := p.prior.proper(m)
	// Longest columns first: the SVD then keeps the small singular values too.
	length := columnLengths(p.summary)
	slices.SortStableFunc(proper, func(a, b int) int { return cmp.Compare(length[b], length[a]) })
	stack := pick(p.summary, slices.Concat(p.prior.flat, proper, []int{m}))
	for j, weight := range proper {
		floats.AddScaled(stack[m], -p.prior.meanOf(weight), stack[q+j])
	}
	r, err := stack.triangle(ctx)
	if err != nil {
		return spectrum{}, err
	}
	s := spectrum{rest: square(r.At(m, m)), freedom: float64(p.rows - q), rounded: square(64 * epsilon * length[m])}
	if q == m {
		return s, nil
	}
	var svd mat.SVD
	if !svd.Factorize(r.Slice(q, m, q, m), mat.SVDThinU) {
		return spectrum{}, fmt.Errorf("%w: the singular values of the design matrix did not converge; rescale x", fault.ErrData)
	}
	var u mat.Dense
	svd.UTo(&u)
	y := r.Slice(q, m, m, m+1).(*mat.Dense).ColView(0)
	for i, value := range svd.Values(nil) {
		along := square(mat.Dot(u.ColView(i), y))
		if i < p.rows-q && square(value) > 1e-200 {
			s.gain, s.target = append(s.gain, square(value)), append(s.target, along)
		} else {
			s.rest += along
		}
	}
	return s, nil
}

func columnLengths(a *mat.Dense) []float64 {
	rows, cols := a.Dims()
	lengths, column := make([]float64, cols), make([]float64, rows)
	for j := range lengths {
		lengths[j] = floats.Norm(mat.Col(column, j, a), 2)
	}
	return lengths
}

// logEvidence omits the terms that depend on neither α nor β.
func (s spectrum) logEvidence(alpha, beta float64) float64 {
	sum := beta*s.rest - (s.freedom-float64(len(s.gain)))*math.Log(beta)
	for i, gain := range s.gain {
		variance := gain/alpha + 1/beta
		sum += s.target[i]/variance + math.Log(variance)
	}
	return -sum / 2
}

// step returns the right-hand sides of α ← (γ − q)/‖m_N − m₀‖² and
// β ← (N − γ)/‖y − Φm_N‖², each summed so that nothing cancels.
func (s spectrum) step(alpha, beta float64) (nextAlpha, nextBeta float64) {
	var determined, weights float64
	left, residual := s.freedom-float64(len(s.gain)), s.rest
	for i, gain := range s.gain {
		total := alpha + beta*gain
		byData, byPrior := beta*gain/total, alpha/total
		determined += byData
		left += byPrior
		weights += square(byData) * s.target[i] / gain
		residual += square(byPrior) * s.target[i]
	}
	return determined / weights, left / residual
}

// bestBeta maximises the evidence over β at a given ridge λ = α/β.
func (s spectrum) bestBeta(ridge float64) float64 {
	sum := s.rest
	for i, gain := range s.gain {
		sum += s.target[i] * ridge / (ridge + gain)
	}
	return s.freedom / sum
}

// meanSquare is the noise variance if the targets hold no signal.
func (s spectrum) meanSquare() float64 {
	if total := s.rest + floats.Sum(s.target); total > s.rounded {
		return total / s.freedom
	}
	return max(s.rounded/epsilon, 1)
}

// betaBound limits β. While some residual is beyond every choice of weights, no
// fixed point lies above N/rest, and the bound is never met.
func (s spectrum) betaBound() float64 {
	if s.rest > max(s.rounded, 1e-24*floats.Sum(s.target)) {
		return 2 * s.freedom / s.rest
	}
	return 1e8 / s.meanSquare()
}
