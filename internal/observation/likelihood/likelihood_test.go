package likelihood

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/covary/internal/numeric/special"
	"example.com/covary/internal/observation/predictive"
)

// bruteMoments integrates cavity × likelihood on a fine grid around the given centre.
func bruteMoments(logLikelihood func(f float64) float64, cavity predictive.Gaussian, centre, reach float64) (logMass float64, tilted predictive.Gaussian) {
	const steps = 20_000
	step := 2 * reach / steps
	logAt := func(f float64) float64 {
		return logLikelihood(f) + distuv.Normal{Mu: cavity.Mean, Sigma: math.Sqrt(cavity.Variance)}.LogProb(f)
	}
	var mass, first, second float64
	peak := logAt(centre)
	for node := range steps + 1 {
		offset := -reach + float64(node)*step
		weight := math.Exp(logAt(centre+offset) - peak)
		mass, first, second = mass+weight, first+weight*offset, second+weight*offset*offset
	}
	first /= mass
	return peak + math.Log(mass*step), predictive.Gaussian{Mean: centre + first, Variance: second/mass - first*first}
}

// times returns the moments of cavity × site.
func (s Site) times(cavity predictive.Gaussian) predictive.Gaussian {
	variance := 1 / (1/cavity.Variance + s.Precision)
	return predictive.Gaussian{Mean: cavity.Mean + variance*(s.Slope+s.Precision*(s.Center-cavity.Mean)), Variance: variance}
}

func TestSitesOfCountsMatchTheMomentsInEveryRegime(t *testing.T) {
	for _, c := range []Counting{poisson{}, NegativeBinomial(0.3).(negbin), NegativeBinomial(40).(negbin)} {
		for _, y := range []float64{0, 3, 2e6} {
			for _, cavity := range []predictive.Gaussian{{Mean: 0, Variance: 1e-6}, {Mean: 1, Variance: 0.5}, {Mean: 0.5, Variance: 0.035}, {Mean: 2, Variance: 0.02}, {Mean: -8, Variance: 300}, {Mean: 14, Variance: 0.01}, {Mean: 25, Variance: 4}} {
				matched, logMass := matchCount(c, Outcome{y, 2}, cavity, &Row{}, nil)
				got := matched.times(cavity)
				logLikelihood := func(f float64) float64 { return c.logMass(y, 2*math.Exp(f), f+math.Ln2) }
				wantLog, want := bruteMoments(logLikelihood, cavity, got.Mean, 40*math.Sqrt(got.Variance))
				name := fmt.Sprint(c, y, cavity)
				assert.InDelta(t, wantLog, logMass, 1e-7*max(1, math.Abs(wantLog)), name)
				assert.InDelta(t, want.Mean, got.Mean, 1e-6*math.Sqrt(want.Variance), name)
				assert.InEpsilon(t, want.Variance, got.Variance, 1e-6, name)
			}
		}
	}
}

func TestTailsOfACountAreTheSumsOfItsProbabilities(t *testing.T) {
	for _, c := range []Counting{poisson{}, NegativeBinomial(0.5).(negbin), NegativeBinomial(30).(negbin)} {
		for _, logRate := range []predictive.Gaussian{{Mean: -2, Variance: 1e-8}, {Mean: 1, Variance: 0.02}, {Mean: 1, Variance: 0.3}, {Mean: 2, Variance: 3}, {Mean: 5, Variance: 0.004}, {Mean: 5, Variance: 0.5}} {
			d, sum := count{c, logRate}, 0.0
			for y := 0.0; y <= 200; y++ {
				sum += math.Exp(d.LogDensity(y))
				if math.Mod(y, 13) == 0 {
					atMost, above := d.Tails(y)
					require.InDelta(t, sum, atMost, 1e-7, "%v at %v", d, y)
					require.InDelta(t, 1-sum, above, 1e-7)
				}
			}
			for _, z := range []float64{-2, 0, 3} {
				y := d.Value(z)
				before, _ := d.Tails(y - 1)
				upTo, _ := d.Tails(y)
				assert.True(t, predictive.IsCount(y) && before < special.NormalCDF(z) && upTo >= special.NormalCDF(z), "%v at z = %v", d, z)
			}
		}
	}
}

func TestTwoClassesAreAProbit(t *testing.T) {
	for _, pair := range [][]predictive.Gaussian{{{Mean: 0.3, Variance: 0.5}, {Mean: -1, Variance: 2}}, {{Mean: -30, Variance: 1}, {Mean: 20, Variance: 0.01}}, {{Mean: 5, Variance: 400}, {Mean: 0, Variance: 0}}} {
		spread := 2 + pair[0].Variance + pair[1].Variance
		z := (pair[0].Mean - pair[1].Mean) / math.Sqrt(spread)
		want, hazard := special.LogNormalCDF(z)
		r := &Row{Cavities: pair, Sites: make([]Site, 2)}
		sites := r.Sites
		assert.InDelta(t, want, classes{count: 2}.Match(Outcome{0, 1}, r), 1e-9*max(1, -want))
		wantSite := siteFromDerivatives(pair[0], hazard/math.Sqrt(spread), hazard*(z+hazard)/spread)
		assert.InEpsilon(t, wantSite.Slope, sites[0].Slope, 1e-8)
		assert.InEpsilon(t, -wantSite.Slope, sites[1].Slope, 1e-8)
		assert.InEpsilon(t, wantSite.Precision, sites[0].Precision, 1e-7)
	}
}

func TestTextFormsReadBack(t *testing.T) {
	for _, text := range []string{
		"gaussian", "bernoulli", "classes", "classes(count=3)", "poisson", "negbin(shape=2.5)", "negbin(shape=bounded(2, 1, inf))",
		"student(freedom=fixed(1))", "student(freedom=prior(3, 12, value=5))", "student(freedom=bounded(4, 3, 30))",
	} {
		l, err := Parse(text)
		require.NoError(t, err)
		assert.Equal(t, text, Format(l))
	}
	for text, want := range map[string]string{
		"poison": "poisson", "student(nu=3)": "freedom", "negbin(shape=-1)": "positive", "negbin(0)": "positive", "poisson(2)": "no arguments",
		"3": "likelihood", "student(rbf)": "positive number",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

// The sums run over each count's probability, by the ratio of one to the next.
func TestTailsOfLargeCounts(t *testing.T) {
	for _, c := range []struct{ rate, shape float64 }{{9e4, math.Inf(1)}, {9e5, math.Inf(1)}, {9e5, 1e5}, {1e9, math.Inf(1)}, {1e7, 1e5}, {2e6, 2000}, {2e4, 0.8}} {
		var counting Counting = poisson{}
		if !math.IsInf(c.shape, 1) {
			counting = NegativeBinomial(c.shape).(negbin)
		}
		sd := math.Sqrt(c.rate + c.rate*c.rate/c.shape)
		first := max(0, math.Floor(c.rate-12*sd))
		masses := []float64{1}
		for y := first; y < c.rate+45*sd; y++ {
			masses = append(masses, masses[len(masses)-1]*c.rate/(y+1)*(1+y/c.shape)/(1+c.rate/c.shape))
		}
		whole := floats.Sum(masses)
		for _, z := range []float64{-6, -0.5, 0, 2, 4.6, 9} {
			if y := math.Floor(c.rate + z*sd); y > 0 {
				atMost, above := counting.tails(y, c.rate)
				assert.InEpsilon(t, floats.Sum(masses[:int(y-first)+1])/whole, atMost, 1e-8, "%v at %v", c, z)
				assert.InEpsilon(t, floats.Sum(masses[int(y-first)+1:])/whole, above, 1e-8, "%v at %v", c, z)
			}
		}
	}
	// Far above its shape, a negative binomial is a gamma distribution.
	_, above := NegativeBinomial(2).(negbin).tails(3e11, 1e11)
	assert.InEpsilon(t, 7*math.Exp(-6), above, 1e-9)
}

func TestTheSeriesForNarrowCountsAgreesWithQuadrature(t *testing.T) {
	var taken int
	for _, rate := range []float64{0.01, 0.7, 4, 30, 500, 1e5} {
		for _, variance := range []float64{0, 1e-4, 0.01, 0.03, 0.06, 0.11, 2} {
			for _, y := range []float64{0, math.Round(rate), math.Round(rate + 3*math.Sqrt(rate) + 1)} {
				o, cavity := Outcome{y, 2}, predictive.Gaussian{Mean: math.Log(rate / 2), Variance: variance}
				b := &Block{[]Outcome{o}, Row{Cavities: []predictive.Gaussian{cavity}, Sites: make([]Site, 1)}}
				logMass, site := b.Match(poisson{}), b.Sites[0]
				want, wantLog := matchCount(poisson{}, o, cavity, &Row{}, nil)
				if site != want {
					taken++
				}
				assert.InDelta(t, wantLog, logMass, 5e-8*max(1, -wantLog), "%v %v", o, cavity)
				assert.InDelta(t, want.Slope+want.Precision*(want.Center-site.Center), site.Slope, 2e-7*max(1, math.Sqrt(rate), math.Abs(site.Slope)), "%v %v", o, cavity)
				assert.InEpsilon(t, want.Precision, site.Precision, 1e-6, "%v %v", o, cavity)
			}
		}
	}
	assert.Greater(t, taken, 60)
}

func TestRoughSitesHaveSixDigits(t *testing.T) {
	for _, l := range []Discrete{poisson{}, NegativeBinomial(0.5).(negbin), classes{count: 4}} {
		for _, variance := range []float64{0.2, 3, 50} {
			cavities := []predictive.Gaussian{{Mean: 1, Variance: variance}, {Mean: -2, Variance: 1}, {Mean: 0.5, Variance: variance}, {Variance: 4}}[:l.Functions()]
			fine, rough := &Row{Cavities: cavities, Sites: make([]Site, 4)}, &Row{Cavities: cavities, Sites: make([]Site, 4), Rough: true}
			assert.InDelta(t, l.Match(Outcome{2, 1}, fine), l.Match(Outcome{2, 1}, rough), 1e-6, "%v %v", l, variance)
			assert.InDelta(t, fine.Sites[0].Slope, rough.Sites[0].Slope, 1e-5, "%v %v", l, variance)
		}
	}
}
