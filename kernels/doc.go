// Package kernels provides covariance functions, their algebra, their
// parameters and their text form. It depends on gonum alone, and is useful
// without the rest of Covary.
//
// # Building a kernel
//
// The stationary kernels are [RBF], [Matern12], [Matern32], [Matern52],
// [Matern], [RQ], [Periodic] and [Cosine]. All have variance 1: [Scale] gives
// them another. The rest are [Constant], [Linear], [Polynomial], [Arcsine],
// [Brownian] and [Basis]; [After] and [Before] for change points; and [Same],
// [Hamming] and [Category] for categories. [Sum], [Product] and [Select] combine any of them.
// [Parse] builds the same from text, and [Format] writes that text:
//
//	2.5*rbf(length=[1, 3]) + periodic(period=fixed(365.25))*matern32(length=400)
//
// Constructors never fail. [Check] reports bad parameters, and inputs that a
// kernel cannot take; [Gram], [Cross], [Diag] and [Gradient] call it.
// Noise is not a kernel: it belongs to the model, in package gp.
//
// # Distances
//
// In the formulas, r² = Σ_d ((x_d − y_d)/length_d)². A kernel takes one length
// for all columns or one per column, in the units of the inputs. With no length
// given, it is 1.
//
// # Parameters
//
// [Params] lists a kernel's parameters from left to right. Kernels are
// immutable and safe to share between goroutines, so [WithParams], [Fix] and
// [Bound] return changed copies. [Describe] reads a kernel as a tree.
//
// # Your own kernels
//
// Any type with an Eval method is a [Kernel], and [Func] and [Custom] make one
// from a closure. [Tunable] gives a type parameters to fit; [Blocker] and
// [Differentiable] make it faster. Package kerneltest checks the result.
package kernels
