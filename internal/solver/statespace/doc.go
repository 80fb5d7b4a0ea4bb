// Package statespace solves problems on a series exactly, by Kalman filtering,
// in O(N·S²) time for S states.
//
// The kernel is multiplied out into a sum of terms (expand.go). A term is a
// Markov process in time, which is a product of Matérns, a random walk or a
// constant, times known functions of x (basis.go). Those are the sines and cosines
// of its waves (fourier.go), times its envelopes: linear factors and the sigmoids
// of change points, which may read other columns than the time. Each such function
// is a channel, with its own copy of the process. The waves thus turn in the
// observation vector and not in the state, and the transition (transition.go)
// touches only the rows of the Matérn states.
//
// The filter (kalman.go) keeps its state once per segment of rows. Everything
// else replays segments from those checkpoints:
//
//   - the backward pass (smoother.go), which inverts no covariance;
//   - the gradient, which is the same pass read as reverse-mode differentiation
//     (gradient.go, generator.go, adjoint.go);
//   - predictions, by a fixed-point smoother (predict.go, fixedpoint.go).
//
// Five things are there for speed alone. A lone Matérn has its recursions written
// out (unrolled.go). Beside it, terms that never change are taken out of the state
// and fitted as a regression (regression.go). Long passes are shared among the
// cores (pass.go). A fit of many states to a few thousand rows at even steps does
// without the filter (even.go), and so does a decomposition of the rows (summand.go).
package statespace
