package statespace

import (
	"math/cmplx"

	"example.com/covary/internal/kernel/traits"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// envelope is a factor s(x)·s(y) of a term, for a known function s of one column:
// a regressor, the time itself, or the sigmoid of a change point.
type envelope struct {
	column        int
	at            func(x float64) traits.Amplitude
	param, params int // its first parameter, and how many it has
}

func lineEnvelope(column int, center float64) envelope {
	return envelope{column: column, at: func(x float64) traits.Amplitude { return traits.Amplitude{Value: x - center, ByX: 1} }}
}

// basis holds the known functions of a term at some points. Each is the product
// of the term's envelopes with the cosine or the sine of one wave.
type basis struct {
	values     linalg.Matrix        // a row for each channel, a column for each point
	amplitudes [][]traits.Amplitude // for each envelope and point

	size     []float64        // the product of the envelopes
	powers   [][][]complex128 // exp(2πi·harmonic·time/period), for each cycle, harmonic and point
	phasors  []complex128
	sin, cos []float64
}

// evaluate fills b for the points x, whose times are given.
func (b *basis) evaluate(t *term, x points.Set, times []float64) {
	b.evaluateEnvelopes(t, x)
	b.evaluateHarmonics(t, times)
	b.values = reshaped(b.values, t.channels, x.Len)
	for k := range t.waves {
		w := &t.waves[k]
		cos := b.values.Row(w.channel)
		if w.steady() {
			copy(cos, b.size)
			continue
		}
		sin, size := b.values.Row(w.channel + 1)[:len(cos)], b.size[:len(cos)]
		for i, phasor := range b.phasorsOf(w)[:len(cos)] {
			cos[i], sin[i] = size[i]*real(phasor), size[i]*imag(phasor)
		}
	}
}

func (b *basis) evaluateEnvelopes(t *term, x points.Set) {
	b.size, b.amplitudes = sized(b.size, x.Len), sized(b.amplitudes, len(t.envelopes))
	vecmath.Fill(b.size, 1)
	for e, factor := range t.envelopes {
		amplitudes := sized(b.amplitudes[e], x.Len)
		for i, v := range x.Column(factor.column) {
			amplitudes[i] = factor.at(v)
			b.size[i] *= amplitudes[i].Value
		}
		b.amplitudes[e] = amplitudes
	}
}

// evaluateHarmonics takes one sine and cosine for each cycle and time, and gets
// the higher harmonics as powers.
func (b *basis) evaluateHarmonics(t *term, times []float64) {
	n := len(times)
	b.powers = sized(b.powers, len(t.cycles))
	for f, cycle := range t.cycles {
		b.sin, b.cos = sized(b.sin, n), sized(b.cos, n)
		vecmath.SinCosPi(b.sin, b.cos, times, cycle.period/2)
		powers := sized(b.powers[f], cycle.top+1)
		for j := 1; j <= cycle.top; j++ {
			power := sized(powers[j], n)
			if j == 1 {
				for i := range power {
					power[i] = complex(b.cos[i], b.sin[i])
				}
			} else {
				low, high := powers[j/2][:n], powers[j-j/2][:n]
				for i := range power {
					power[i] = low[i] * high[i]
				}
			}
			powers[j] = power
		}
		b.powers[f] = powers
	}
}

// phasorsOf returns cos + i·sin of a wave that is not steady, at each time.
func (b *basis) phasorsOf(w *wave) (phasors []complex128) {
	for f, harmonic := range w.harmonics {
		switch {
		case harmonic == 0:
		case phasors == nil: // the first harmonic that is not zero is positive
			phasors = b.powers[f][harmonic]
		default:
			b.phasors = sized(b.phasors, len(phasors))
			for i, power := range b.powers[f][max(harmonic, -harmonic)] {
				if harmonic < 0 {
					power = cmplx.Conj(power)
				}
				b.phasors[i] = phasors[i] * power
			}
			phasors = b.phasors
		}
	}
	return phasors
}

// addByEnvelopes adds to grad what acts through the term's envelopes at point i,
// given the derivative by the logarithm of their product there.
func (b *basis) addByEnvelopes(grad []float64, t *term, i int, byLogSize float64) {
	for e, factor := range t.envelopes {
		s := &b.amplitudes[e][i]
		for j := 0; j < factor.params && s.Value != 0; j++ {
			grad[factor.param+j] += byLogSize * (s.ByParams[j] / s.Value)
		}
	}
}
