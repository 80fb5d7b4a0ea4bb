package observation

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/latent"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
	"example.com/covary/internal/observation/noise"
	"example.com/covary/internal/solver"
	"example.com/covary/internal/solver/inducing"
	"example.com/covary/kernels"
)

// scoringNoise is the reciprocal of what one Gaussian residual tells of its own
// log variance: Fisher's information is ½.
const scoringNoise = 2

// scoringStep moves the pseudo-targets of g by Fisher scoring, given the
// derivative of the evidence by each gᵢ.
func scoringStep(next, targets, g, byG []float64) {
	// Where the noise is far too small, the true curvature is far above Fisher's,
	// by the mean squared residual over its variance.
	misfit := 1 + scoringNoise*vecmath.Sum(byG)/float64(len(byG))
	share := 1 / max(1, misfit/2)
	for i, target := range targets {
		next[i] = target + share*(g[i]+scoringNoise*byG[i]-target)
	}
}

// noiseDesign is the regression for g, as far as it depends on the inputs alone.
type noiseDesign struct {
	center, unit []float64 // of each column
	system       latent.System
	algorithm    solver.Solver
}

func newNoiseDesign(ctx context.Context, x points.Set, memory solver.Memory) (*noiseDesign, error) {
	d := &noiseDesign{}
	for c := range x.Dim {
		mean, sd := stat.PopMeanStdDev(x.Column(c), nil)
		d.center, d.unit = append(d.center, mean), append(d.unit, cmp.Or(sd, 1))
	}
	var err error
	d.system, err = latent.NewSystem(latent.Prior{Memory: memory}, latent.Targets{X: d.standardise(x), Y: make([]float64, x.Len)})
	if err != nil {
		return nil, err
	}
	// g is smooth, so a few inducing points carry it, at O(N) cost under any solver for f.
	count := min(x.Len, noisePointsPerInput*min(x.Dim, 3))
	spread, err := inducing.Choose(ctx, d.system.Problem(kernels.Matern12(float64(x.Dim)), scoringNoise, nil), count)
	d.algorithm = inducing.Solver{Points: spread}
	return d, err
}

func (d *noiseDesign) standardise(x points.Set) points.Set {
	scaled := points.New(x.Len, x.Dim)
	for c := range x.Dim {
		for i, v := range x.Column(c) {
			scaled.Column(c)[i] = (v - d.center[c]) / d.unit[c]
		}
	}
	return scaled
}

// problem returns the regression of g on its pseudo-targets.
func (d *noiseDesign) problem(n noise.Noise, targets []float64) solver.Problem {
	problem, _ := d.system.Pseudo(noise.KernelOf(n))
	copy(problem.Y.Column(0), targets)
	problem.Noise, problem.NoiseVar = scoringNoise, nil
	return problem
}

// smooth solves that regression, and returns its mean g at the rows.
// The term is ln p(g) − ½·ln det(I + K/2), which with ln p(y given g) makes
// Laplace's approximation to the evidence, under Fisher's curvature.
func (d *noiseDesign) smooth(ctx context.Context, w solver.Workspace, n noise.Noise, targets []float64) (fit latent.Fit, g []float64, term float64, err error) {
	fit, err = d.system.Evaluate(ctx, w, d.problem(n, targets), solver.Need{Residuals: true, Gradient: true})
	if err == nil {
		g, err = fit.Fitted(ctx)
	}
	if err != nil {
		return fit, nil, 0, err
	}
	misfit := floats.Distance(targets, g, 2)
	ofTargets := -(misfit*misfit/scoringNoise + float64(len(targets))*math.Log(2*math.Pi*scoringNoise)) / 2
	return fit, g, fit.Evidence.Log - ofTargets, nil
}

// multiply multiplies the noise at each point by the mean of exp(g) there.
func (d *noiseDesign) multiply(ctx context.Context, noise []float64, g *latent.Process, x points.Set) error {
	if x.Len == 0 {
		return nil
	}
	at, err := g.At(ctx, solver.Query{X: d.standardise(x), Detail: solver.Variances, Summand: solver.Whole})
	for i, mean := range at.Mean {
		noise[i] *= math.Exp(mean + at.Variance[i]/2)
	}
	return err
}

// leaveOneOut turns each row's noise into what the other rows say of it. Its own residual
// has drawn g toward itself, and would flatter varying noise beside even noise.
func (d *noiseDesign) leaveOneOut(ctx context.Context, rowNoise, known []float64, g *latent.Process) ([]float64, error) {
	var held latent.HeldOut
	if err := g.LeaveOneOut(ctx, &held); err != nil {
		return nil, err
	}
	noise := slices.Clone(rowNoise)
	for i, precision := range held.Precision {
		change := (scoringNoise*precision - 1) * held.Residual[i] // of the mean of g
		variance := 1/precision - scoringNoise + held.Missing[i]
		fitted := noise[i]
		if len(known) > 0 {
			fitted -= known[i]
		}
		noise[i] += fitted * math.Expm1(change+variance/2)
	}
	return noise, nil
}
