// Package basis holds sets of basis functions φ(x), the raw material of a
// linear model f(x) = wᵀφ(x). One [Basis] serves as a kernel (kernels.Basis), as
// the trend of a Gaussian process (gp.Model) and as the features of a Bayesian
// linear regression (equivalence.Regression).
//
// The named bases have a text form, which [Parse] reads and [Format] writes:
//
//	polynomial(degree=3)
//	gaussian(count=9, min=0, max=1, width=0.125)
//	sigmoid(count=9, min=0, max=1, width=0.125)
//	fourier(harmonics=3, period=1)
//	radial(centers=[[0, 0], [1, 2]], width=1)
//	linear(columns=[0, 2])
//	onehot(column=1, levels=3, slopes=[0])
//	polynomial(degree=1) + fourier(harmonics=2, period=12, bias=false)
//
// Each but onehot starts with the constant 1, the bias, unless it is given
// bias=false ([WithoutBias] in Go). A plus sign is [Concat]. For functions of your own use
// [Func], or implement the interface.
//
// Constructors never fail; [Check] reports what is wrong with their settings.
package basis
