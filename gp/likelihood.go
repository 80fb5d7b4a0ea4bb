package gp

import "example.com/covary/internal/observation/likelihood"

// Likelihood is the distribution of y given the latent f, where that is not
// Gaussian. Each works with every solver: it is a loop over Gaussian problems,
// of which conditioning takes some 10 to 30, and [Posterior.Update] conditions afresh.
//
// Counts and labels go by expectation propagation, whose evidence is a close
// approximation. They take no Noise and no Transform.
type Likelihood interface {
	// String returns the text that [ParseLikelihood] reads.
	String() string

	isLikelihood()
}

// Bernoulli returns the likelihood of labels that are 0 or 1. The probability of
// a 1 is Φ(f), and is what predictions have as their mean.
func Bernoulli() Likelihood { return anyLikelihood{likelihood.Bernoulli()} }

// Classes returns the likelihood of labels from 0 to count − 1, for up to 100
// classes. Each class has a latent function with the model's kernel, and the one
// that is highest, with standard normal noise added, gives the label. See
// [Marginals.Probabilities]. A prediction's mean is the most probable class, and
// a sample is the class whose drawn function is highest.
func Classes(count int) Likelihood { return anyLikelihood{likelihood.Classes(count)} }

// Poisson returns the likelihood of counts whose mean and variance are both the
// rate, Data.Exposure·exp(f).
func Poisson() Likelihood { return anyLikelihood{likelihood.Poisson()} }

// NegativeBinomial returns the likelihood of counts with the mean of [Poisson],
// and the larger variance rate + rate²/shape. The shape is the parameter
// "negbin.shape", which is fitted between 0.01 and 100,000.
func NegativeBinomial(shape float64) Likelihood {
	return anyLikelihood{likelihood.NegativeBinomial(shape)}
}

// StudentT returns the likelihood of measurements with outliers: the noise has
// Student's t distribution, whose squared scale is the model's noise variance,
// with any error bars. The degrees of freedom are the parameter "student.freedom",
// which is fitted between 2.1 and 100. The evidence is a lower bound. See
// [Posterior.RowWeights] for the rows that are set aside.
func StudentT(freedom float64) Likelihood { return anyLikelihood{likelihood.StudentT(freedom)} }

// Tobit returns the likelihood of measurements of which some are known only to lie below
// or above a limit: see Data.Censored. It takes a Transform, and any Noise but [VaryingNoise].
// Predictions are of the value itself, which no limit hides.
func Tobit() Likelihood { return anyLikelihood{likelihood.Tobit{}} }

// Direction returns the likelihood of degrees that go all round the circle. Their cosine and their
// sine are regressed with the model's kernel and noise, and the evidence is that of both. A prediction
// is a wrapped normal about the angle of the two, from 0 to 360 or, with the transform [Angle], about
// its center. It has no covariance, slope or total.
func Direction() Likelihood { return anyLikelihood{likelihood.Direction{}} }

// ParseLikelihood reads "bernoulli", "classes(count=3)", "poisson", "negbin", "tobit", "direction" or
// "student". Parameters are written as in kernels: "negbin(shape=2.5)",
// "student(freedom=fixed(4))". For "gaussian" it returns nil.
func ParseLikelihood(text string) (Likelihood, error) {
	inner, err := likelihood.Parse(text)
	if err != nil {
		return nil, err
	}
	return wrapLikelihood(inner), nil
}

// anyLikelihood is every Likelihood.
type anyLikelihood struct{ inner likelihood.Likelihood }

func (l anyLikelihood) String() string { return likelihood.Format(l.inner) }
func (anyLikelihood) isLikelihood()    {}

func wrapLikelihood(inner likelihood.Likelihood) Likelihood {
	if inner == nil {
		return nil
	}
	return anyLikelihood{inner}
}
