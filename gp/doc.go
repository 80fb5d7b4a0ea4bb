// Package gp conditions Gaussian-process models on data, and predicts.
//
// A [Model] is a kernel with optional noise, mean, trend and transform.
// [Model.Condition] turns it and some [Data] into a [Posterior]. With
// A = k(X, X) + noise, the posterior at x has
//
//	mean        m(x) + k(x, X)·A⁻¹·(y − m(X))
//	covariance  k(x, x′) − k(x, X)·A⁻¹·k(X, x′)
//
// and the log evidence is ln N(y; m(X), A). This package takes parameters as
// they are given; package optimize chooses them.
//
// # Results
//
// Every variance is either latent, of the function itself, or observed, of a
// new measurement with its noise. [Posterior.Predict] gives both point by
// point, and [Posterior.Joint] the latent covariance of all pairs. Take
// intervals and densities from the methods of [Marginals]: on a log scale, or
// for a [Mixture] of models, a prediction is not Gaussian.
//
// # Labels, counts and outliers
//
// With a [Likelihood], y is a label ([Bernoulli], [Classes]), a count ([Poisson],
// [NegativeBinomial]) or a measurement with outliers ([StudentT]) or limits ([Tobit]).
// [VaryingNoise] learns a noise that depends on x. A [Transform] sets the scale, and
// [Bounds] what predictions cannot pass. All work with every solver.
//
// # Questions
//
// [Slope], [Total] and [Effects] ask a [Predictor] how fast the function rises,
// what it adds up to, and which inputs matter.
//
// # Solvers
//
// [Dense] is exact for any model, in O(N³) time. [StateSpace] is exact in O(N)
// for most kernels of one input. [Inducing] approximates any model in O(NM²),
// and [Neighbors] in O(Nm³).
// Without a choice, the faster exact one is used.
//
// # Sharing and saving
//
// Inputs are copied, and a posterior never changes, so any number of goroutines
// may use one. [Posterior.Update] returns a new posterior with more rows.
// [Save] and [Load] write and read a self-contained file.
package gp
