package likelihood

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/observation/predictive"
)

// tieVariance is that of the noise with which a gap between two classes is seen to be zero.
const tieVariance = 4

// nearTies draws the latent values by importance sampling. A chance has a slope only
// where its class nearly ties with the leading rival, which plain draws may never show.
type nearTies struct {
	class int
	f     []predictive.LocalLine
	picks []float64 // the probability of tying with each rival
}

func newNearTies(class int, f []predictive.LocalLine) nearTies {
	t := nearTies{class: class, f: f, picks: make([]float64, len(f))}
	leader := (class + 1) % len(f)
	for rival := range f {
		if rival != class && f[rival].Value.Mean > f[leader].Value.Mean {
			leader = rival
		}
	}
	for rival := range f {
		gap := t.gap(leader, rival)
		t.picks[rival] = math.Exp(-gap.Mean * gap.Mean / gap.Variance / 2)
	}
	t.picks[class] = 0
	floats.Scale(1/floats.Sum(t.picks), t.picks)
	return t
}

// gap returns the distribution of the noisy difference of two values.
func (t nearTies) gap(a, b int) predictive.Gaussian {
	return predictive.Gaussian{Mean: t.f[a].Value.Mean - t.f[b].Value.Mean, Variance: t.f[a].Value.Variance + t.f[b].Value.Variance + tieVariance}
}

// draw picks a rival, and draws the values given that the noisy gap to it is zero.
// It returns the draw's weight.
func (t nearTies) draw(values []float64, random *rand.Rand) float64 {
	for k, line := range t.f {
		values[k] = line.Value.Mean + math.Sqrt(line.Value.Variance)*random.NormFloat64()
	}
	rival := floats.MaxIdx(t.picks)
	for k, left := 0, random.Float64(); k < len(t.picks) && left >= 0; k++ {
		left -= t.picks[k]
		if left < 0 {
			rival = k
		}
	}
	pull := (values[t.class] - values[rival] + math.Sqrt(tieVariance)*random.NormFloat64()) / t.gap(t.class, rival).Variance
	values[t.class] -= pull * t.f[t.class].Value.Variance
	values[rival] += pull * t.f[rival].Value.Variance

	var ratio float64 // of the density drawn from to the true one, by Bayes' rule
	for k, pick := range t.picks {
		if pick > 0 {
			before, now := t.gap(t.class, k), values[t.class]-values[k]
			ratio += pick * math.Sqrt(before.Variance/tieVariance) * math.Exp((before.Mean*before.Mean/before.Variance-now*now/tieVariance)/2)
		}
	}
	return 1 / ratio
}
