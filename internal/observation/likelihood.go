package observation

import (
	"fmt"

	"example.com/covary/internal/fault"
	"example.com/covary/kernels"
)

// Likelihood is a distribution of y given f that is not Gaussian.
type Likelihood interface {
	// Name is that of its text form.
	Name() string
	Params() []kernels.Param

	with(params []kernels.Param) Likelihood
	check() error
	predictions(b beliefs) Predictions
}

// likelihoods lists them all, with the values that their text forms may leave out.
var likelihoods = []Likelihood{Bernoulli(), Classes(0), NegativeBinomial(5), Poisson(), StudentT(4)}

// outcome is what was seen in one row.
type outcome struct{ y, exposure float64 }

// row is the cavity and the site of each latent function in one row, with room to work in.
type row struct {
	cavities []normal
	sites    []site
	nodes    nodes
}

func newRow(functions int) *row {
	return &row{cavities: make([]normal, functions), sites: make([]site, functions)}
}

// discrete is a log-concave likelihood of counts or labels, which expectation
// propagation can take.
type discrete interface {
	Likelihood
	// functions returns the number of latent functions.
	functions() int
	checkRow(o outcome, row fault.Row) error
	// checkLevel refuses targets that would drive a level with a flat prior to infinity.
	checkLevel(y []float64) error
	// guess returns roughly what one row says of f.
	guess(o outcome) normal
	// match stores the sites that give cavity × site the mean and variance of
	// cavity × likelihood. It returns the logarithm of the latter's mass.
	match(o outcome, r *row) float64
}

// shaped is a discrete likelihood with one parameter.
type shaped interface {
	// byShape returns the derivative of what match returns.
	byShape(o outcome, r *row) float64
}

// plain supplies the methods of a likelihood that has one function and no parameters.
type plain struct{}

func (plain) Params() []kernels.Param { return nil }
func (plain) check() error            { return nil }
func (plain) functions() int          { return 1 }

func checkPositive(p kernels.Param) error {
	if !(p.Value > 0 && IsVariance(p.Value)) {
		return fmt.Errorf("%w: %s is %v; it must be positive and finite", fault.ErrModel, p.Name, p.Value)
	}
	if !withinBounds(p) {
		return fmt.Errorf("%w: %s is %v, outside its bounds %v and %v", fault.ErrModel, p.Name, p.Value, p.Min, p.Max)
	}
	return nil
}

// bounded returns a parameter with the usual bounds, widened to hold its value.
func bounded(name string, value, low, high float64) kernels.Param {
	if value > 0 && IsVariance(value) {
		low, high = min(low, value), max(high, value)
	}
	return kernels.Param{Name: name, Value: value, Min: low, Max: high}
}
