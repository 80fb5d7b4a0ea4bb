// Package likelihood holds the distributions of y given f that are not Gaussian. Each says
// what one row tells of f, and what a belief about f predicts. The loops that put the rows
// together are in package observation.
package likelihood

import (
	"example.com/covary/internal/fault"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/observation/predictive"
	"example.com/covary/kernels"
)

// Likelihood is a distribution of y given f that is not Gaussian.
type Likelihood interface {
	// Name is that of its text form.
	Name() string
	Params() []kernels.Param

	With(params []kernels.Param) Likelihood
	Check() error
	Predictions(b predictive.Beliefs) predictive.Predictions
}

// likelihoods lists them all, with the values that their text forms may leave out.
var likelihoods = []Likelihood{Bernoulli(), Classes(0), Direction{}, NegativeBinomial(5), Poisson(), StudentT(4), Tobit{}}

// Outcome is what was seen in one row.
type Outcome struct{ Y, Exposure float64 }

// Row is the cavity and the site of each latent function in one row, with room to work in.
type Row struct {
	Cavities []predictive.Gaussian
	Sites    []Site
	// Rough asks for seven digits, as a search needs, and not ten.
	Rough bool
	nodes nodes
}

// Block is some rows. It has the cavities and sites of one row after another.
type Block struct {
	Outcomes []Outcome
	Row
}

// Sum adds up term over the rows.
func (b *Block) Sum(term func(Outcome, *Row) float64) (sum float64) {
	r, functions := &Row{Rough: b.Rough}, len(b.Cavities)/len(b.Outcomes)
	for i, o := range b.Outcomes {
		r.Cavities, r.Sites = b.Cavities[i*functions:][:functions], b.Sites[i*functions:][:functions]
		sum += term(o, r)
	}
	return sum
}

// Match is [Discrete.Match] for every row.
func (b *Block) Match(l Discrete) float64 {
	if batched, ok := l.(interface{ matchBlock(*Block) float64 }); ok {
		return batched.matchBlock(b)
	}
	return b.Sum(l.Match)
}

// BlockRows is the most rows in a Block.
const BlockRows = 256

// Discrete is a log-concave likelihood of counts or labels, which expectation
// propagation can take.
type Discrete interface {
	Likelihood
	// Functions returns the number of latent functions.
	Functions() int
	CheckRow(o Outcome, row fault.Row) error
	// CheckLevel refuses targets that would drive a level with a flat prior to infinity.
	CheckLevel(y []float64) error
	// Guess returns roughly what one row says of f.
	Guess(o Outcome) predictive.Gaussian
	// Match stores the sites that give cavity × site the mean and variance of
	// cavity × likelihood. It returns the logarithm of the latter's mass.
	Match(o Outcome, r *Row) float64
}

// Shaped is a discrete likelihood with one parameter.
type Shaped interface {
	// ByShape returns the derivative of what Match returns.
	ByShape(o Outcome, r *Row) float64
}

// Weighted is a likelihood that gives each row's noise a weight of its own, exp(−u).
type Weighted interface {
	Likelihood
	// NextLogScale improves a row's u, given the derivative of the Gaussian evidence by its log variance.
	NextLogScale(u, byLogVariance float64) float64
	// BoundTerm is what the weights add to the Gaussian evidence, and ByFreedom its derivative by the parameter.
	BoundTerm(u []float64) float64
	ByFreedom(u []float64) float64
}

// parameterless supplies the methods of a likelihood that has one function and no parameters.
type parameterless struct{}

func (parameterless) Params() []kernels.Param { return nil }
func (parameterless) Check() error            { return nil }
func (parameterless) Functions() int          { return 1 }

// bounded returns a parameter with the usual bounds, widened to hold its value.
func bounded(name string, value, low, high float64) kernels.Param {
	if value > 0 && noise.IsVariance(value) {
		low, high = min(low, value), max(high, value)
	}
	return kernels.Param{Name: name, Value: value, Min: low, Max: high}
}

// Site is a Gaussian stand-in for one row's likelihood. Its logarithm has the
// given slope at f = center, and the curvature −precision. Unlike a mean and a
// variance, that form keeps its digits whether the row says much or nothing.
type Site struct{ Center, Slope, Precision float64 }

// siteFromDerivatives returns the site for a likelihood whose ln Z has that slope
// and the curvature −bend, by the cavity's mean.
func siteFromDerivatives(cavity predictive.Gaussian, slope, bend float64) Site {
	return Site{Center: cavity.Mean + cavity.Variance*slope, Slope: slope, Precision: bend / (1 - cavity.Variance*bend)}
}
