package equivalence_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/internal/testkit/reference"
	"example.com/covary/kernels/basis"
)

type referenceCase struct {
	Name, Basis             string
	Alpha, Noise, Tolerance float64
	X, Query                reference.Rows
	Y                       []float64
	PriorMean               []float64            `json:"prior_mean"`
	PriorCov                [][]float64          `json:"prior_covariance"`
	KnownNoise              reference.KnownNoise `json:"known_noise"`
	FlatBias                bool                 `json:"flat_bias"`
	Want                    map[string]any
}

func symmetric(rows [][]float64) *mat.SymDense {
	return mat.NewSymDense(len(rows), slices.Concat(rows...))
}

func flatten(value any) []float64 {
	if number, ok := value.(float64); ok {
		return []float64{number}
	}
	var all []float64
	for _, item := range value.([]any) {
		all = append(all, flatten(item)...)
	}
	return all
}

func (c referenceCase) problem() (equivalence.Regression, gp.Data) {
	r := equivalence.Regression{
		Basis: must(basis.Parse(c.Basis)), Prior: equivalence.Prior{Alpha: c.Alpha, Mean: c.PriorMean}, Noise: gp.NoiseVariance(c.Noise),
	}
	if c.PriorCov != nil {
		r.Prior.Cov = symmetric(c.PriorCov)
	}
	if c.FlatBias {
		r.Prior.Flat = []int{0}
	}
	return r, gp.Data{X: c.X.Matrix(), Y: c.Y, NoiseVar: c.KnownNoise.Var, NoiseCov: c.KnownNoise.Cov}
}

func (c referenceCase) match(t *testing.T, field string, got ...float64) {
	reference.Match(t, field, flatten(c.Want[field]), got, c.Tolerance)
}

func (c referenceCase) matchSide(t *testing.T, p interface {
	Evidence() gp.Evidence
	Joint(context.Context, mat.Matrix) (*gp.Joint, error)
	Weights(context.Context, mat.Matrix) (*mat.Dense, error)
}) {
	joint, weights := must(p.Joint(t.Context(), c.Query.Matrix())), must(p.Weights(t.Context(), c.Query.Matrix()))
	c.match(t, "log_evidence", p.Evidence().Log)
	c.match(t, "mean", joint.Mean...)
	c.match(t, "covariance", entries(joint.LatentCov)...)
	c.match(t, "equivalent_kernel", entries(weights)...)
	c.match(t, "weight_sums", entries(product(weights, column(ones(len(c.Y))...)))...)
}

func TestReferenceValuesOnBothSides(t *testing.T) {
	for _, c := range reference.Load[referenceCase](t, "weightspace.json") {
		t.Run(c.Name, func(t *testing.T) {
			r, d := c.problem()
			post := must(r.Condition(t.Context(), d))
			c.match(t, "weight_mean", post.WeightMean()...)
			c.match(t, "weight_covariance", entries(post.WeightCov())...)
			c.match(t, "effective_parameters", post.EffectiveParameters())
			c.match(t, "weight_sums", must(post.WeightSums(t.Context(), c.Query.Matrix()))...)
			c.matchSide(t, post)
			c.matchSide(t, must(r.Model().Condition(t.Context(), d)))

			report := must(equivalence.Verify(t.Context(), r, d, c.Query.Matrix()))
			assert.True(t, report.Passed, "%v", report)
			c.match(t, "weight_sums", report.ClosedForm...)
		})
	}
}
