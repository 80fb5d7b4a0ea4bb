// Package importance integrates a likelihood over a standard normal prior, by
// adaptive importance sampling from quasi-random points, and thins the weighted
// sample to a few points that keep its averages.
package importance

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/samplemv"

	"example.com/covary/internal/numeric/parallel"
)

// Mode is a peak of likelihood × prior with its Laplace approximation.
type Mode struct {
	Normal
	LogMass float64
}

// LogPrior returns the log density of the standard normal prior.
func LogPrior(z []float64) float64 {
	return -(floats.Dot(z, z) + float64(len(z))*math.Log(2*math.Pi)) / 2
}

// Likelihood returns the log likelihood at z, which is sample number i, or −Inf
// where there is none. It is called from several goroutines at once.
type Likelihood func(ctx context.Context, i int, z []float64) float64

// Sample is a weighted sample of the posterior.
type Sample struct {
	Points  [][]float64
	Weights []float64 // they add up to 1
	// LogIntegral is ln ∫ likelihood × prior, and Effective the number of
	// independent draws that the sample is worth.
	LogIntegral, Effective float64

	logTargets []float64
	proposals  []student
}

// ErrNoSupport says that the likelihood failed at every point.
var ErrNoSupport = errors.New("the likelihood could not be evaluated at any sampled point")

// Integrate draws count points in rounds. The first come from the modes and
// the prior, and the later ones from fits to the sample so far. Each is weighted
// against the mixture of all the proposals (Cornuet et al., 2012).
func Integrate(ctx context.Context, f Likelihood, modes []Mode, count int, seed uint64) (*Sample, error) {
	const rounds = 4
	s, rng := &Sample{}, rand.NewPCG(seed, 0)
	masses := make([]float64, len(modes))
	for i, mode := range modes {
		masses[i] = mode.LogMass
	}
	for round := range rounds {
		left := count*(round+1)/rounds - len(s.Points)
		var next []student
		if round == 0 {
			next = []student{{standard(make([]float64, len(modes[0].Mean))), left / 6}}
			left -= left / 6
		} else {
			modes, masses = s.refit(modes)
		}
		for i, share := range apportion(masses, left) {
			next = append(next, student{modes[i].Normal, share})
		}
		if err := s.draw(ctx, f, next, rng); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// apportion shares out count by the square roots of the masses, so that a light
// mode still gets enough points to be weighed.
func apportion(logMasses []float64, count int) []int {
	roots := floats.ScaleTo(make([]float64, len(logMasses)), 0.5, logMasses)
	total, shares, left := floats.LogSumExp(roots), make([]int, len(roots)), count
	for i, root := range roots {
		shares[i] = int(float64(count) * math.Exp(root-total))
		left -= shares[i]
	}
	shares[floats.MaxIdx(roots)] += left
	return shares
}

func (s *Sample) draw(ctx context.Context, f Likelihood, proposals []student, rng rand.Source) error {
	first := len(s.Points)
	for _, proposal := range proposals {
		if proposal.count == 0 {
			continue
		}
		dims := len(proposal.Mean) + freedom/2
		cube := mat.NewDense(proposal.count, dims, nil)
		samplemv.Halton{Kind: samplemv.Owen, Q: distmv.NewUnitUniform(dims, nil), Src: rng}.Sample(cube)
		for i := range proposal.count {
			s.Points = append(s.Points, proposal.at(cube.RawRowView(i)))
		}
		s.proposals = append(s.proposals, proposal)
	}
	s.logTargets = append(s.logTargets, make([]float64, len(s.Points)-first)...)
	err := parallel.For(ctx, len(s.Points)-first, func(ctx context.Context, i int) error {
		z := s.Points[first+i]
		s.logTargets[first+i] = f(ctx, first+i, z) + LogPrior(z)
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	return s.reweigh()
}

func (s *Sample) reweigh() error {
	s.Weights = make([]float64, len(s.Points))
	terms := make([]float64, len(s.proposals))
	for i, z := range s.Points {
		for j, proposal := range s.proposals {
			terms[j] = math.Log(float64(proposal.count)) + proposal.logDensity(z)
		}
		s.Weights[i] = s.logTargets[i] - floats.LogSumExp(terms)
	}
	s.LogIntegral = floats.LogSumExp(s.Weights)
	if math.IsInf(s.LogIntegral, 0) || math.IsNaN(s.LogIntegral) {
		return ErrNoSupport
	}
	for i, w := range s.Weights {
		s.Weights[i] = math.Exp(w - s.LogIntegral)
	}
	s.Effective = 1 / floats.Dot(s.Weights, s.Weights)
	return nil
}

// refit gives each point to its nearest mode, and moves each mode to the moments
// of its points, the further the more of them count.
func (s *Sample) refit(modes []Mode) (fitted []Mode, logMasses []float64) {
	weights := make([][]float64, len(modes))
	for m := range modes {
		weights[m] = make([]float64, len(s.Points))
	}
	claims := make([]float64, len(modes))
	for i, z := range s.Points {
		for m, mode := range modes {
			claims[m] = mode.LogMass + student{Normal: mode.Normal}.logDensity(z)
		}
		weights[floats.MaxIdx(claims)][i] = s.Weights[i]
	}
	for m, mode := range modes {
		if mass := floats.Sum(weights[m]); mass > 1e-100 {
			floats.Scale(1/mass, weights[m])
			fitted = append(fitted, Mode{s.blend(mode.Normal, weights[m]), math.Log(mass)})
			logMasses = append(logMasses, math.Log(mass))
		}
	}
	return fitted, logMasses
}

func (s *Sample) blend(old Normal, weights []float64) Normal {
	dims := len(old.Mean)
	effective := 1 / floats.Dot(weights, weights)
	trust := effective / (effective + 3*float64(dims))
	mean := floats.ScaleTo(make([]float64, dims), 1-trust, old.Mean)
	for i, z := range s.Points {
		floats.AddScaled(mean, trust*weights[i], z)
	}
	cov := mat.NewSymDense(dims, nil)
	for j, axis := range old.axes {
		cov.SymRankOne(cov, (1-trust)*old.sds[j]*old.sds[j], mat.NewVecDense(dims, axis))
	}
	offset := make([]float64, dims)
	for i, z := range s.Points {
		cov.SymRankOne(cov, trust*weights[i], mat.NewVecDense(dims, floats.SubTo(offset, z, mean)))
	}
	narrowest := floats.Min(old.sds) / 10
	return fromEigen(mean, cov, func(value float64) float64 { return math.Sqrt(max(value, narrowest*narrowest)) })
}

// Quantile returns the given quantile of one coordinate.
func (s *Sample) Quantile(coordinate int, probability float64) float64 {
	values, weights := make([]float64, len(s.Points)), slices.Clone(s.Weights)
	for i, z := range s.Points {
		values[i] = z[coordinate]
	}
	stat.SortWeighted(values, weights)
	return stat.Quantile(probability, stat.Empirical, values, weights)
}
