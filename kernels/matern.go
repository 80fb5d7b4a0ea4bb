package kernels

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/tile"
	"example.com/covary/internal/numeric/vecmath"
)

// Matern returns the kernel 2^(1−ν)/Γ(ν)·z^ν·K_ν(z), with z = √(2ν)·r, for any
// smoothness ν from 0.001 up; ν is not fitted. Its absolute error is about
// 1e-15. It costs up to a hundred exponentials a pair, so prefer [Matern12],
// [Matern32] and [Matern52] for those values of ν.
func Matern(nu float64, length ...float64) Kernel { return maternForm.new([]float64{nu}, length) }

var maternForm = define(form{
	name: "matern", formula: "2^(1−ν)/Γ(ν)·z^ν·K_ν(z), z = √(2ν)·r", use: "any smoothness ν, which is not fitted",
	settings: []setting{{name: "nu", initial: 2.5, valid: validNu, rule: "a finite number of at least 0.001"}},
	slots:    []slot{lengthSlot, angleSlot},
	build:    func(nu, lengths []float64) formula { return radial{lengths, matern{newMixture(nu[0]), nu[0]}} },
	words:    traits.Words{Manner: "over"},
})

func validNu(nu float64) bool { return nu >= 1e-3 && nu <= farthest }

type matern struct {
	mixture
	nu float64
}

// withDerivative has a closed form at 0, where the narrow bumps that the mixture
// leaves out would still count.
func (p matern) withDerivative(r2 float64) (value, derivative float64) {
	if r2 == 0 && p.nu <= 1 {
		return 1, math.Inf(-1)
	}
	if r2 == 0 {
		return 1, -p.nu / (p.nu - 1) / 2
	}
	for _, b := range p.within(r2) {
		height := b.weight * math.Exp(-b.precision/2*r2)
		value += height
		derivative -= height * b.precision / 2
	}
	return value, derivative
}

func (p matern) traits() profileTraits {
	t := maternTraits(p.nu)
	t.slowdown = 297
	return t
}

// maternTraits are those of every Matérn profile, however it is computed.
func maternTraits(nu float64) profileTraits {
	return profileTraits{
		precision: func(random *rand.Rand) float64 { return 1 / unitGamma(nu, random) },
		states:    1 + slices.Index([]float64{0.5, 1.5, 2.5}, nu),
	}
}

// mixture is a sum of squared exponentials, widest first.
//
// The Matérn profile is the mean of exp(−r²/2v) over v ~ Gamma(shape ν, rate ν).
// In t = ln v the integrand is analytic and decays fast, so the trapezoid rule
// reaches rounding error. Unlike z^ν·K_ν(z) the sum cannot overflow at large ν,
// and, its weights being positive, it is itself exactly a valid kernel.
type mixture []bump

type bump struct{ weight, precision float64 }

func newMixture(nu float64) mixture {
	if !validNu(nu) {
		return nil
	}
	if nu > 1e20 { // the profile is within 1/ν of rbf's
		return mixture{{1, 1}}
	}
	const negligible, lowest = 1e-19, -690
	step := 0.6 / math.Sqrt(nu+8)
	density := func(i int) float64 {
		t := float64(i) * step
		return math.Exp(nu * (t - math.Expm1(t)))
	}
	i := 0
	for density(i+1) > negligible {
		i++
	}
	var m mixture
	for ; density(i) > negligible && float64(i)*step > lowest; i-- {
		m = append(m, bump{density(i), math.Exp(-float64(i) * step)})
	}
	// Bumps too narrow to represent still count at r = 0; their weights fall geometrically.
	total := density(i) / -math.Expm1(-nu*step)
	if density(i) <= negligible {
		total = 0
	}
	for _, b := range slices.Backward(m) {
		total += b.weight
	}
	for j := range m {
		m[j].weight /= total
	}
	return m
}

// within returns the bumps that have not underflowed at r².
func (m mixture) within(r2 float64) mixture {
	const underflow = 2 * 746
	if i := slices.IndexFunc(m, func(b bump) bool { return b.precision*r2 > underflow }); i >= 0 {
		return m[:i]
	}
	return m
}

func (m mixture) at(r2 float64) float64 {
	if r2 == 0 {
		return 1
	}
	var sum float64
	for _, b := range m.within(r2) {
		sum += b.weight * math.Exp(-b.precision/2*r2)
	}
	return min(sum, 1)
}

func (m mixture) fill(value, slope, r2 []float64, t tile.Tile) {
	nearest := farthest
	for _, v := range r2 {
		if v > 0 && v < nearest {
			nearest = v
		}
	}
	clear(value)
	clear(slope)
	one := t.Buffer()
	for _, b := range m.within(nearest) {
		vecmath.Exp(one, r2, -b.precision/2)
		vecmath.Axpy(value, one, b.weight)
		if slope != nil {
			vecmath.Axpy(slope, one, b.weight*b.precision)
		}
	}
	for i, v := range r2 {
		if v == 0 || value[i] > 1 {
			value[i] = 1
		}
	}
}
