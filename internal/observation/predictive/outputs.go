package predictive

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/observation/scale"
)

// outputs are the predictions of several outputs, each on its own scale. Each point is sent to its output's.
type outputs struct {
	Beliefs
	points [][]int // of each output
	places []place // of each point
	parts  []part
}

// place is the part that has a point, and its index there.
type place struct{ part, index int }

// part is the predictions of one output.
type part struct {
	measured
	series warped // the same in the form that has a covariance with any other scale
}

// measured is what the predictions of every measurement are.
type measured interface {
	Predictions
	Response
	asWarped() warped
}

func newPart(p Predictions) part { return part{p.(measured), p.(measured).asWarped()} }

// ByOutput returns the predictions of measurements at points with the given codes. Those of
// each output are made by predict, from the beliefs at its points.
func ByOutput(b Beliefs, codes []float64, predict func(code float64, own Beliefs) Predictions) Predictions {
	distinct := slices.Compact(slices.Sorted(slices.Values(codes)))
	if len(distinct) == 1 {
		return predict(distinct[0], b)
	}
	b.Scale = scale.Plain // only the parts have one
	o := outputs{Beliefs: b, points: make([][]int, len(distinct))}
	for i, code := range codes {
		k, _ := slices.BinarySearch(distinct, code)
		o.places = append(o.places, place{k, len(o.points[k])})
		o.points[k] = append(o.points[k], i)
	}
	for k, own := range o.points {
		mean, variance := points.Pick(b.Mean[0], own), points.Pick(b.Variance[0], own)
		picked := Beliefs{Mean: [][]float64{mean}, Variance: [][]float64{variance}, ObservedVar: points.Pick(b.ObservedVar, own)}
		o.parts = append(o.parts, newPart(predict(distinct[k], picked)))
	}
	return o
}

// CircularAt reports whether y is in degrees on a circle at point i.
func CircularAt(p Predictions, i int) bool {
	if o, ok := p.(outputs); ok {
		p, _ = o.at(i)
	}
	return p.Circular()
}

func (o outputs) at(i int) (*part, int) { return &o.parts[o.places[i].part], o.places[i].index }

func (o outputs) Moments(i int) (mean, latentVar, observedVar float64) {
	p, at := o.at(i)
	return p.Moments(at)
}

func (o outputs) Observed(i int) Distribution {
	p, at := o.at(i)
	return p.Observed(at)
}

func (o outputs) Latent(i int) Distribution {
	p, at := o.at(i)
	return p.Latent(at)
}

func (o outputs) Function(i int, f []float64) float64 {
	p, at := o.at(i)
	return p.Function(at, f)
}

func (o outputs) Expected(i int) float64 {
	p, at := o.at(i)
	return p.Expected(at)
}

func (o outputs) LatentMean(k, i int) float64 {
	p, at := o.at(i)
	return p.LatentMean(k, at)
}

func (o outputs) Sensitivities(dst []float64, i int) {
	p, at := o.at(i)
	p.Sensitivities(dst, at)
}

func (o outputs) Slope(i int, f []LocalLine) (mean, variance float64) {
	p, at := o.at(i)
	return p.Slope(at, f)
}

// Tabulated is that of the point's output, if it has one.
func (o outputs) Tabulated(i int) func(f []float64) float64 {
	p, at := o.at(i)
	return Quick(p.measured, at)
}

func (o outputs) Covariance(i, j int, c float64) float64 {
	p, a := o.at(i)
	q, b := o.at(j)
	if p == q {
		return p.Covariance(a, b, c)
	}
	return p.series.expansions()[a].covariance(&q.series.expansions()[b], c)
}

func (o outputs) WithNoise(variances []float64) (Predictions, error) {
	o.parts = slices.Clone(o.parts)
	for k, p := range o.parts {
		noisy, err := p.WithNoise(points.Pick(variances, o.points[k]))
		if err != nil {
			return nil, err
		}
		o.parts[k] = newPart(noisy)
	}
	return o, nil
}

// SumOf takes the scatter of several points, which may be of unlike outputs, to be Gaussian.
func (o outputs) SumOf(points []int, drawn int) SumSampler {
	if len(points) == 1 {
		p, at := o.at(drawn)
		return p.SumOf([]int{at}, at)
	}
	var variance float64
	for _, i := range points {
		_, latentVar, observedVar := o.Moments(i)
		variance += max(observedVar-latentVar, 0)
	}
	return func(expected float64, _ []float64, random *rand.Rand) float64 {
		return expected + math.Sqrt(variance)*random.NormFloat64()
	}
}
