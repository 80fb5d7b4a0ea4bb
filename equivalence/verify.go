package equivalence

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/points"
)

// Verify conditions r on d in weight space, and r.Model() in function space with
// the dense solver and no jitter, and compares them at the Q rows of x (nil: the
// data's inputs). Disagreement is not an error: see Report.Passed. It takes
// O(N³ + QN² + Q²N) time.
func Verify(ctx context.Context, r Regression, d gp.Data, x mat.Matrix) (*Report, error) {
	return VerifyModel(ctx, r, r.Model(), d, x)
}

// VerifyModel is Verify with a Gaussian process of your own in place of r.Model():
// a test of a kernel that was derived by hand. The model's solver is ignored.
func VerifyModel(ctx context.Context, r Regression, m gp.Model, d gp.Data, x mat.Matrix) (*Report, error) {
	if x == nil {
		x = d.X
	}
	if rows, _ := points.Dims(x); rows == 0 {
		return nil, fmt.Errorf("%w: there are no points to compare at; give some in x", fault.ErrData)
	}
	p, err := r.Condition(ctx, d)
	if err != nil {
		return nil, err
	}
	q, err := p.at(ctx, x)
	if err != nil {
		return nil, err
	}
	weightSpace, err := answer(ctx, q.Posterior, x)
	if err != nil {
		return nil, err
	}
	report, err := q.newReport(ctx, weightSpace)
	if err != nil {
		return nil, err
	}
	functionSpace, err := answerInFunctionSpace(ctx, m, d, x)
	switch {
	case err == nil:
		report.measure(weightSpace, functionSpace)
	case errors.Is(err, fault.ErrNotPositiveDefinite), errors.Is(err, fault.ErrData) && report.IllConditioned:
		report.Failure = err
	default:
		return nil, err
	}
	return report, nil
}

// answers holds what the two sides must agree on.
type answers struct {
	mean        []float64
	cov         mat.Matrix
	logEvidence float64
	weights     *mat.Dense // empty if there are no rows of data
	sums        []float64
}

// side is a posterior of either kind.
type side interface {
	Evidence() gp.Evidence
	Joint(ctx context.Context, x mat.Matrix) (*gp.Joint, error)
	Weights(ctx context.Context, x mat.Matrix) (*mat.Dense, error)
}

func answerInFunctionSpace(ctx context.Context, m gp.Model, d gp.Data, x mat.Matrix) (answers, error) {
	m.Solver = gp.Dense{NoJitter: true}
	p, err := m.Condition(ctx, d)
	if err != nil {
		return answers{}, err
	}
	return answer(ctx, p, x)
}

func answer(ctx context.Context, p side, x mat.Matrix) (answers, error) {
	joint, err := p.Joint(ctx, x)
	if err != nil {
		return answers{}, err
	}
	a := answers{mean: joint.Mean, cov: joint.LatentCov, logEvidence: p.Evidence().Log, sums: make([]float64, len(joint.Mean))}
	a.weights, err = p.Weights(ctx, x)
	if err != nil {
		return answers{}, err
	}
	rows, _ := a.weights.Dims()
	for i := range rows {
		a.sums[i] = floats.Sum(a.weights.RawRowView(i))
	}
	return a, nil
}

// scales holds what each gap is relative to: the quantity's largest magnitude in
// weight space, but no less than its natural unit, since it may be zero.
type scales struct{ mean, cov, logEvidence, weights, sd float64 }

func (a answers) scales() scales {
	_, n := a.weights.Dims()
	rows := float64(max(n, 1))
	variance := max(largest(a.cov), 0x1p-1000)
	return scales{
		mean:        max(largest(asMatrix(a.mean)), math.Sqrt(variance)),
		cov:         variance,
		logEvidence: max(math.Abs(a.logEvidence), rows),
		weights:     max(largest(a.weights), 1/rows),
		sd:          math.Sqrt(variance),
	}
}

// measure fills in the gaps and the verdict.
func (r *Report) measure(weightSpace, functionSpace answers) {
	scale := weightSpace.scales()
	r.Mean.Measured = distance(asMatrix(weightSpace.mean), asMatrix(functionSpace.mean)) / scale.mean
	r.Covariance.Measured = distance(weightSpace.cov, functionSpace.cov) / scale.cov
	r.LogEvidence.Measured = math.Abs(weightSpace.logEvidence-functionSpace.logEvidence) / scale.logEvidence
	r.EquivalentKernel.Measured = distance(weightSpace.weights, functionSpace.weights) / scale.weights
	expected := asMatrix(weightSpace.sums)
	if r.ClosedForm != nil {
		expected = asMatrix(r.ClosedForm)
	}
	r.Sums.Measured = max(distance(expected, asMatrix(weightSpace.sums)), distance(expected, asMatrix(functionSpace.sums)))
	r.Passed = !r.IllConditioned
	for _, gap := range r.gaps() {
		r.Passed = r.Passed && gap.within()
	}
}

func asMatrix(v []float64) mat.Matrix { return mat.NewVecDense(len(v), v) }

// largest returns the greatest magnitude in a, or NaN if a holds one.
func largest(a mat.Matrix) float64 { return maxOver(a, a.At) }

func distance(a, b mat.Matrix) float64 {
	return maxOver(a, func(i, j int) float64 { return a.At(i, j) - b.At(i, j) })
}

func maxOver(shape mat.Matrix, at func(i, j int) float64) float64 {
	rows, cols := shape.Dims()
	var most float64
	for i := range rows {
		for j := range cols {
			most = max(most, math.Abs(at(i, j)))
		}
	}
	return most
}
