package main

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// workload is some work on a model and its data.
type workload struct {
	work   func(context.Context, gp.Model, gp.Data) (job, error)
	kernel string
	data   func(n int) gp.Data
	solver gp.Solver
}

// job is a workload made ready. Only run is timed; reset, if any, precedes each run.
type job struct {
	reset func()
	run   func() (value float64, err error)
}

var workloads = map[string]workload{
	"evidence":    {evidence, cubeKernel, cube, gp.Dense{}},
	"gradient":    {gradient, cubeKernel, cube, gp.Dense{}},
	"predict":     {predictMany, cubeKernel, cube, gp.Dense{}},
	"predict-one": {predictOne, cubeKernel, cube, gp.Dense{}},
	"co2":         {fit, co2Kernel, centredCO2, gp.Dense{}},
	"fit-step":    {fitStep, cubeKernel, cube, gp.Dense{}},

	"posterior-gradient": {posteriorGradient, cubeKernel, cube, gp.Dense{}},

	"cholesky":       {cholesky(linalg.Cholesky), cubeKernel, cube, nil},
	"cholesky-gonum": {cholesky(gonumCholesky), cubeKernel, cube, nil},

	"gradient-matern12": {gradient, "1*matern12(" + cubeLengths + ")", cube, gp.Dense{}},
	"gradient-matern32": {gradient, "1*matern32(" + cubeLengths + ")", cube, gp.Dense{}},
	"gradient-matern52": {gradient, "1*matern52(" + cubeLengths + ")", cube, gp.Dense{}},
	"gradient-rq":       {gradient, "1*rq(" + cubeLengths + ", alpha=1)", cube, gp.Dense{}},
	"gradient-periodic": {gradient, "1*periodic(length=1, period=6.3)", series, gp.Dense{}},
	"gradient-co2":      {gradient, co2Kernel, series, gp.Dense{}},
	// Typical entries are near 1e-180, so that their products underflow.
	"gradient-short": {gradient, "1*rbf(length=[0.04, 0.04, 0.04, 0.04, 0.04, 0.04, 0.04, 0.04])", cube, gp.Dense{}},

	"series":          {evidence, "1*matern32(length=2)", series, gp.StateSpace{}},
	"series-gradient": {posteriorGradient, "1*matern32(length=2)", series, gp.StateSpace{}},
	"sparse":          {posteriorGradient, cubeKernel, cube, gp.Inducing{Points: cube(500).X}},
	"field":           {posteriorGradient, "1*matern32(length=0.2)", plane, gp.Neighbors{Count: 30, KeepOrder: true}},
	"field-maximin":   {posteriorGradient, "1*matern32(length=0.2)", plane, gp.Neighbors{Count: 30}},

	"labels":           {fitLabels, "1*rbf", labels, nil},
	"series-poisson":   {countEvidence, "1*matern32(length=2)", countSeries, gp.StateSpace{}},
	"ascent":           {ascent(nil, gp.NoiseVariance(0.01)), cubeKernel, cube, gp.Dense{}},
	"ascent-bernoulli": {ascent(gp.Bernoulli(), nil), cubeKernel, labels, gp.Dense{}},
	"ascent-student":   {ascent(gp.StudentT(4), gp.NoiseVariance(noise)), cubeKernel, cube, gp.Dense{}},
}

func (w workload) prepare(ctx context.Context, n int) (job, error) {
	k, err := kernels.Parse(w.kernel)
	if err != nil {
		return job{}, err
	}
	return w.work(ctx, gp.Model{Kernel: k, Noise: gp.NoiseVariance(noise), Solver: w.solver}, w.data(n))
}

func evidence(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
	return job{run: func() (float64, error) {
		p, err := m.Condition(ctx, d)
		if err != nil {
			return 0, err
		}
		return p.Evidence().Log, nil
	}}, nil
}

// gradient keeps no posterior, so the inverse can take the factor's place. Like
// evidence, it starts from the raw inputs.
func gradient(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
	return job{run: func() (float64, error) {
		step, err := fitStep(ctx, m, d)
		if err != nil {
			return 0, err
		}
		return step.run()
	}}, nil
}

func posteriorGradient(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
	return job{run: func() (float64, error) {
		p, err := m.Condition(ctx, d)
		if err != nil {
			return 0, err
		}
		_, err = p.Gradient(ctx)
		return p.Evidence().Log, err
	}}, nil
}

func predictMany(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
	return predict(ctx, m, d, len(d.Y))
}

func predictOne(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
	return predict(ctx, m, d, 1)
}

// predict sums the latent variances at the rows of the cube that follow d.
func predict(ctx context.Context, m gp.Model, d gp.Data, count int) (job, error) {
	p, err := m.Condition(ctx, d)
	query := cubeFrom(len(d.Y)+1, count).X
	return job{run: func() (float64, error) {
		marginals, err := p.Predict(ctx, query)
		if err != nil {
			return 0, err
		}
		return floats.Sum(marginals.LatentVar), nil
	}}, err
}

func fit(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
	return job{run: func() (float64, error) {
		result, err := optimize.Fit(ctx, m, d, &optimize.Settings{Starts: 1})
		if err != nil {
			return 0, err
		}
		return result.Posterior.Evidence().Log, nil
	}}, nil
}

// fitLabels is a whole fit with the default settings, and a length for each column.
func fitLabels(ctx context.Context, _ gp.Model, d gp.Data) (job, error) {
	return job{run: func() (float64, error) {
		m, err := optimize.CompleteWith("matern52", gp.Model{Trend: gp.ConstantTrend(), Likelihood: gp.Bernoulli()}, d)
		if err != nil {
			return 0, err
		}
		result, err := optimize.Fit(ctx, m, d, nil)
		if err != nil {
			return 0, err
		}
		return result.Posterior.Evidence().Log, nil
	}}, nil
}

func countEvidence(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
	m.Likelihood, m.Noise = gp.Poisson(), nil
	return evidence(ctx, m, d)
}

// fitStep is the evidence and its gradient as an optimiser asks for them.
func fitStep(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
	e, err := m.Evaluator(ctx, d)
	var values []float64
	for _, p := range m.Params() {
		values = append(values, p.Value)
	}
	return job{run: func() (float64, error) {
		evidence, _, err := e.Gradient(ctx, values)
		return evidence.Log, err
	}}, err
}

// ascent is the gradients of a fit under a likelihood, each warmed by the last. So that every
// likelihood goes the same way, the path is fixed: from a factor of e away, a quarter nearer each step.
func ascent(likelihood gp.Likelihood, noise gp.Noise) func(context.Context, gp.Model, gp.Data) (job, error) {
	const steps = 20
	return func(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
		m.Likelihood, m.Noise = likelihood, noise
		e, err := m.Evaluator(ctx, d)
		return job{run: func() (last float64, _ error) {
			warm := e.Warm()
			for step := range steps {
				var values []float64
				for _, p := range m.Params() {
					values = append(values, p.Value*math.Exp(math.Pow(0.75, float64(step))))
				}
				evidence, _, err := warm.Gradient(ctx, values)
				if err != nil {
					return 0, err
				}
				last = evidence.Log
			}
			return last, nil
		}}, err
	}
}

// cholesky is the factorisation alone. Its value is the factor's last entry.
func cholesky(factorise func(context.Context, linalg.Matrix) error) func(context.Context, gp.Model, gp.Data) (job, error) {
	return func(ctx context.Context, m gp.Model, d gp.Data) (job, error) {
		gram, err := kernels.Gram(m.Kernel, d.X)
		n := len(d.Y)
		a := linalg.New(n, n)
		return job{
			reset: func() {
				raw := gram.RawSymmetric()
				for i := range n {
					copy(a.Row(i), raw.Data[i*raw.Stride:])
					a.Row(i)[i] += noise
				}
			},
			run: func() (float64, error) {
				err := factorise(ctx, a)
				return a.At(n-1, n-1), err
			},
		}, err
	}
}

// gonumCholesky factors the upper triangle, as gonum's mat.Cholesky does.
func gonumCholesky(_ context.Context, a linalg.Matrix) error {
	if _, ok := lapack64.Potrf(blas64.Symmetric{N: a.Rows, Stride: a.Stride, Data: a.Data, Uplo: blas.Upper}); !ok {
		return errors.New("gonum found the matrix not positive definite")
	}
	return nil
}
