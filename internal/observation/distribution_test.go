package observation

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"
)

// bruteMoments integrates cavity × likelihood on a fine grid around the given centre.
func bruteMoments(logLikelihood func(f float64) float64, cavity normal, centre, reach float64) (logMass float64, tilted normal) {
	const steps = 20_000
	step := 2 * reach / steps
	logAt := func(f float64) float64 {
		return logLikelihood(f) + distuv.Normal{Mu: cavity.mean, Sigma: math.Sqrt(cavity.variance)}.LogProb(f)
	}
	var mass, first, second float64
	peak := logAt(centre)
	for node := range steps + 1 {
		offset := -reach + float64(node)*step
		weight := math.Exp(logAt(centre+offset) - peak)
		mass, first, second = mass+weight, first+weight*offset, second+weight*offset*offset
	}
	first /= mass
	return peak + math.Log(mass*step), normal{centre + first, second/mass - first*first}
}

// times returns the moments of cavity × site.
func (s site) times(cavity normal) normal {
	variance := 1 / (1/cavity.variance + s.precision)
	return normal{cavity.mean + variance*(s.slope+s.precision*(s.center-cavity.mean)), variance}
}

func TestSitesOfCountsMatchTheMomentsInEveryRegime(t *testing.T) {
	for _, c := range []counting{poisson{}, NegativeBinomial(0.3).(negbin), NegativeBinomial(40).(negbin)} {
		for _, y := range []float64{0, 3, 2e6} {
			for _, cavity := range []normal{{0, 1e-6}, {1, 0.5}, {0.5, 0.035}, {2, 0.02}, {-8, 300}, {14, 0.01}, {25, 4}} {
				matched, logMass := matchCount(c, outcome{y, 2}, cavity, &nodes{}, nil)
				got := matched.times(cavity)
				logLikelihood := func(f float64) float64 { return c.logMass(y, 2*math.Exp(f), f+math.Ln2) }
				wantLog, want := bruteMoments(logLikelihood, cavity, got.mean, 40*math.Sqrt(got.variance))
				name := fmt.Sprint(c, y, cavity)
				assert.InDelta(t, wantLog, logMass, 1e-7*max(1, math.Abs(wantLog)), name)
				assert.InDelta(t, want.mean, got.mean, 1e-6*math.Sqrt(want.variance), name)
				assert.InEpsilon(t, want.variance, got.variance, 1e-6, name)
			}
		}
	}
}

func TestTailsOfACountAreTheSumsOfItsProbabilities(t *testing.T) {
	for _, c := range []counting{poisson{}, NegativeBinomial(0.5).(negbin), NegativeBinomial(30).(negbin)} {
		for _, logRate := range []normal{{-2, 1e-8}, {1, 0.02}, {1, 0.3}, {2, 3}, {5, 0.004}, {5, 0.5}} {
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
				assert.True(t, isCount(y) && before < normalCDF(z) && upTo >= normalCDF(z), "%v at z = %v", d, z)
			}
		}
	}
}

func TestTwoClassesAreAProbit(t *testing.T) {
	for _, pair := range [][]normal{{{0.3, 0.5}, {-1, 2}}, {{-30, 1}, {20, 0.01}}, {{5, 400}, {0, 0}}} {
		spread := 2 + pair[0].variance + pair[1].variance
		z := (pair[0].mean - pair[1].mean) / math.Sqrt(spread)
		want, hazard := logNormalCDF(z)
		r := &row{cavities: pair, sites: make([]site, 2)}
		sites := r.sites
		assert.InDelta(t, want, classes{count: 2}.match(outcome{0, 1}, r), 1e-9*max(1, -want))
		wantSite := siteFromDerivatives(pair[0], hazard/math.Sqrt(spread), hazard*(z+hazard)/spread)
		assert.InEpsilon(t, wantSite.slope, sites[0].slope, 1e-8)
		assert.InEpsilon(t, -wantSite.slope, sites[1].slope, 1e-8)
		assert.InEpsilon(t, wantSite.precision, sites[0].precision, 1e-7)
	}
}

func TestLogNormalCDFIsContinuousIntoTheTail(t *testing.T) {
	logCDF, hazard := logNormalCDF(-30)
	assert.InEpsilon(t, math.Log(normalCDF(-30)), logCDF, 1e-14)
	assert.InEpsilon(t, distuv.UnitNormal.Prob(-30)/normalCDF(-30), hazard, 1e-12)
}

func TestBlurredTWithoutBlurIsStudents(t *testing.T) {
	for _, freedom := range []float64{1, 2.1, 4, 100} {
		d, want := blurredT{normal{1, 0}, 4, freedom, Plain}, distuv.StudentsT{Mu: 1, Sigma: 2, Nu: freedom}
		for _, y := range []float64{1, -3, 30, 1e6} {
			assert.InDelta(t, want.LogProb(y), d.LogDensity(y), 1e-6, "%v at %v", freedom, y)
			_, above := d.Tails(y)
			assert.InDelta(t, want.Survival(y), above, 1e-7)
		}
		assert.InEpsilon(t, want.Quantile(0.975), d.Value(distuv.UnitNormal.Quantile(0.975)), 1e-6)
	}
}

func TestTextFormsReadBack(t *testing.T) {
	for _, text := range []string{
		"gaussian", "bernoulli", "classes", "classes(count=3)", "poisson", "negbin(shape=2.5)", "negbin(shape=bounded(2, 1, inf))",
		"student(freedom=fixed(1))", "student(freedom=bounded(4, 3, 30))",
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

func TestTheTableOfLogNormalCDF(t *testing.T) {
	for z := -10.0; z < 10; z += 0.0137 {
		wantLog, wantHazard := logNormalCDF(z)
		logCDF, hazard := quickLogNormalCDF(z)
		require.InDelta(t, wantLog, logCDF, 1e-12, z)
		require.InDelta(t, wantHazard, hazard, 1e-12, z)
	}
}
