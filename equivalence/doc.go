// Package equivalence does Bayesian linear regression on a finite basis, derives
// the Gaussian process that says the same, and measures how closely they agree.
//
// # Weight space
//
// A [Regression] is y = wᵀφ(x) + noise, with M basis functions φ and the prior
// w ~ N(m₀, S₀). For N rows with design matrix Φ and noise covariance C, its
// [Posterior] is N(m_N, S_N), where
//
//	S_N = (S₀⁻¹ + ΦᵀC⁻¹Φ)⁻¹    m_N = S_N(S₀⁻¹m₀ + ΦᵀC⁻¹y)
//
// In the simple case S₀ = I/α and C = I/β, and [Regression.Reestimate] finds α and
// β from the data. [Ridge] and [MaximumLikelihood] give point estimates to compare
// with. The notation is that of Bishop, Pattern Recognition and Machine Learning,
// chapter 3.
//
// # Function space
//
// Integrating the weights out leaves a Gaussian process with the kernel
// φ(x)ᵀS₀φ(x′): see [Kernel] and [Regression.Model]. The posterior has a kernel of its
// own, the equivalent kernel, whose values weight the targets in a prediction: see
// [Posterior.EquivalentKernel] and [Posterior.WeightSums]. [FourierFeatures], [ErfUnits]
// and [Nystrom] go the other way, from a kernel to a basis.
//
// # The comparison
//
// [Verify] computes both sides and reports the gaps. Weight space costs O(NM²)
// here, by QR factorisation; function space costs O(N³) in package gp, by Cholesky
// factorisation. They share no solver code.
//
// [Posterior.Slope] and [Regression.Propagate] are the weight-space sides of gp.Slope and
// of labels and counts. [Twins] measures those, and the kernels of categories and change points.
//
// Errors match the sentinel errors of package gp.
package equivalence
