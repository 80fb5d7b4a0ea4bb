package gp

// Evidence is the probability density of the targets under a model, also known
// as the marginal likelihood.
type Evidence struct {
	// Log is its natural logarithm, summed over the rows and with all constants.
	Log float64
	// ChiSquare is the misfit in it, rᵀA⁻¹r for the residuals r from the mean
	// and the trend. If the model's variances have the right overall size, it
	// is near Freedom: the number of rows less the number of trend functions.
	ChiSquare float64
	Freedom   int
	// Restricted says that a trend's flat prior was integrated out, with
	// density 1, as in restricted maximum likelihood (REML). Log then compares
	// only with models that have the same trend.
	Restricted bool
	// LowerBound says that Log is a lower bound, from [Inducing]. Unexplained
	// is then the share of the prior variance at the rows that the inducing
	// points miss. If that is not small beside the noise, use more points.
	LowerBound  bool
	Unexplained float64
	// Approximate says that Log is neither exact nor a bound, as under
	// [Neighbors] or expectation propagation.
	Approximate bool
	// Discrete says that Log is that of a probability, of counts or labels. It
	// never compares with that of a density.
	Discrete bool
}
