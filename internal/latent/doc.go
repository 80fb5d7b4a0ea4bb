// Package latent is Gaussian-process regression with a known noise in each row.
// It adds to a solver what all of them share, the known mean and the trend, and
// knows nothing of where its targets and their noise come from.
//
// A [System] is the data as a solver needs them. Solving one gives a [Fit],
// which answers for the rows themselves, or a [Process], which also predicts.
package latent
