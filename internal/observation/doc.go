// Package observation says how y relates to the latent function f: through
// Gaussian noise, on a log scale, as a count or a label, or with heavy tails.
//
// A [Model] owns its parameters, its check of y, the Gaussian problem that it
// hands down to package latent, its term of the evidence, and the distribution
// of a new y. Gaussian noise hands down one problem. Anything else is a loop over
// such problems, so it works with every solver:
//
//   - counts and labels by expectation propagation (propagation.go), which
//     changes each row's target and noise;
//   - heavy tails and varying noise by reweighting (reweighting.go), which
//     changes only the noise.
package observation
