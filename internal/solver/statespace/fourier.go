package statespace

import (
	"math"
	"slices"

	"example.com/covary/internal/kernel/traits"
)

// negligibleShare is the share of a term's variance below which a frequency is
// dropped. All of them together stay far below 1e-12. A looser cut would show
// in posterior variances, which many rows make much smaller than the noise.
const negligibleShare = 1e-16

// cycle is a periodic or cosine factor.
type cycle struct {
	period float64
	param  int // the period's
	top    int // the highest harmonic
}

// addByFrequency adds to grad what a derivative by the angular frequency 2π/period comes to.
func (c cycle) addByFrequency(grad []float64, by float64) {
	grad[c.param] -= by * 2 * math.Pi / c.period / c.period
}

// wave is one frequency of a term: a harmonic of each of its cycles, added up.
type wave struct {
	harmonics []int
	share     float64 // of the term's variance
	variance  float64
	slopes    []slope // of the variance
	channel   int     // the cosine's; the sine's is the next, unless the wave is steady
}

type slope struct {
	param int
	value float64
}

func (w *wave) steady() bool { return w.sign() == 0 }

// sign is that of the first harmonic that is not zero.
func (w *wave) sign() int {
	for _, harmonic := range w.harmonics {
		if harmonic != 0 {
			return harmonic
		}
	}
	return 0
}

// line is a coefficient of a factor's two-sided Fourier series, with its
// derivative by the factor's first parameter.
type line struct {
	harmonic            int
	share, value, slope float64
}

// modulate multiplies two series. A factor that is no cycle has only harmonic 0.
func modulate(waves []wave, lines []line, param int, isCycle bool) []wave {
	product := make([]wave, 0, min(len(waves)*len(lines), maxStates))
	for _, w := range waves {
		for _, l := range lines {
			if w.share*l.share < negligibleShare {
				continue
			}
			next := wave{harmonics: w.harmonics, share: w.share * l.share, variance: w.variance * l.value}
			if isCycle {
				next.harmonics = with(w.harmonics, l.harmonic)
			}
			next.slopes = with(w.slopes, slope{param, w.variance * l.slope})
			for i := range w.slopes {
				next.slopes[i].value *= l.value
			}
			product = append(product, next)
		}
	}
	return product
}

// fold joins each frequency with its negative into a cosine and a sine, numbers
// their channels, and returns the variance of each channel.
func fold(twoSided []wave) (waves []wave, variances []float64) {
	waves, variances = make([]wave, 0, len(twoSided)/2+1), make([]float64, 0, len(twoSided))
	for _, w := range twoSided {
		w.channel = len(variances)
		switch {
		case w.steady():
			variances = append(variances, w.variance)
		case w.sign() > 0:
			w.slopes = slices.Clone(w.slopes)
			for i := range w.slopes {
				w.slopes[i].value *= 2
			}
			variances = append(variances, 2*w.variance, 2*w.variance)
		default:
			continue
		}
		waves = append(waves, w)
	}
	return waves, variances
}

// periodicLines returns the series of the periodic kernel, whose coefficients
// are e⁻ᵃ·Iⱼ(a) with a = 1/length². The ratios of the Bessel functions come from
// their recurrence, run downwards, and the scale from the sum being 1.
func periodicLines(length float64) ([]line, error) {
	// The coefficients fall like exp(−(j·length)²/2), so few are left beyond 14/length.
	if 1/length > maxStates/8 {
		return nil, errTooManyStates
	}
	a := 1 / (length * length)
	c := make([]float64, 30+int(14/length))
	for j := len(c) - 2; j > 0; j-- {
		c[j] = a / (2*float64(j) + a*c[j+1])
	}
	c[0] = 1
	total, top := 1.0, 0
	for j := 1; j < len(c); j++ {
		c[j] *= c[j-1]
		total += 2 * c[j]
	}
	for c[top+1] >= negligibleShare*total {
		top++
	}
	at := func(j int) float64 { return c[int(math.Abs(float64(j)))] / total }
	lines := make([]line, 0, 2*top+1)
	for j := -top; j <= top; j++ {
		byA := (at(j-1)+at(j+1))/2 - at(j)
		lines = append(lines, line{harmonic: j, share: at(j), value: at(j), slope: -2 * a / length * byA})
	}
	return lines, nil
}

// harmonicLines returns the two-sided series of a kernel that lists its harmonics.
func harmonicLines(form traits.StateSpace) (lines []line) {
	for j, weight := range form.Weights {
		for _, sign := range []int{-1, 1} {
			lines = append(lines, line{harmonic: sign * (j + 1), share: weight / 2, value: weight / 2, slope: form.Slopes[j] / 2})
		}
	}
	return lines
}
