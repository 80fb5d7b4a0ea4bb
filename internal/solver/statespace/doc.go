// Package statespace solves problems with one input column exactly, by Kalman
// filtering, in O(N·S²) time for S states.
//
// The kernel is multiplied out into a sum of terms (expand.go). A term is a
// Markov process, which is a product of Matérns, a random walk or a constant,
// times known functions of x: the sines and cosines of its waves (fourier.go),
// and any linear factors. Each such function is a channel with its own copy of
// the process. The waves thus turn in the observation and not in the state, and
// the transition touches only the rows of the Matérn states.
//
// The filter (filter.go) keeps its state once per segment of rows. Everything
// else replays segments from those checkpoints: the backward pass (smoother.go),
// which inverts no covariance; the gradient, which is the same pass read as
// reverse-mode differentiation (gradient.go); and predictions (fixedpoint.go).
// A lone Matérn has the filter and the gradient unrolled (unrolled.go), and
// long passes are shared among the cores (pass.go).
package statespace
