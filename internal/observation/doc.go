// Package observation infers the latent function f from y. A [Model] joins one part
// from each of the packages under this one: a noise, a scale and a likelihood.
// Package predictive gives the distributions of new observations.
//
// Gaussian noise hands one problem down to package latent. Anything else is a loop over
// such problems, so it works with every solver:
//
//   - counts and labels by expectation propagation (propagation.go), which
//     changes each row's target and noise, and censored rows likewise (censoring.go);
//   - heavy tails and varying noise by reweighting (reweighting.go), which
//     changes only the noise.
package observation
