package explore

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/equivalence"
	"example.com/covary/gp"
	"example.com/covary/kernels"
)

const (
	level     = 0.95 // of every band
	drawCount = 4
	// fewestToFit is the number of points below which the evidence says nothing of α and β.
	fewestToFit = 3
)

// Where the curves and the covariances are taken.
var (
	curveGrid = floats.Span(make([]float64, 121), 0, 1)
	heatGrid  = floats.Span(make([]float64, 41), 0, 1)
)

// lecture is all that the page shows of a lesson. Curves have single precision, which halves their text.
type lecture struct {
	Alpha  float64 `json:"alpha"`
	Beta   float64 `json:"beta"`
	Width  float64 `json:"width"`
	Params []param `json:"params"`

	WeightSpace   space `json:"weightSpace"`
	FunctionSpace space `json:"functionSpace"`
	// Difference is the largest between the two spaces, in the mean or the standard deviation.
	Difference float64 `json:"difference"`

	Basis        [][]float32 `json:"basis"`
	WeightMean   []float32   `json:"weightMean"`
	WeightSD     []float32   `json:"weightSD"`
	PriorCov     [][]float32 `json:"priorCov"`
	PosteriorCov [][]float32 `json:"posteriorCov"`

	// Equivalent is the equivalent kernel at the pointer, and RowWeights the same at the points, from function space.
	Pointer    float64   `json:"pointer"`
	Equivalent []float32 `json:"equivalent"`
	RowWeights []float32 `json:"rowWeights"`
	Sum        float64   `json:"sum"`

	LogEvidence float64 `json:"logEvidence"` // from function space
	BySize      []occam `json:"bySize"`      // from weight space, for sizes from 1

	Command string `json:"command"`
	Program string `json:"program"`
}

type param struct {
	Name   string  `json:"name"`
	Value  float64 `json:"value"`
	Signed bool    `json:"signed"`
}

// space is the posterior of the function, as one side computes it.
type space struct {
	Mean  []float32   `json:"mean"`
	Lower []float32   `json:"lower"`
	Upper []float32   `json:"upper"`
	Draws [][]float32 `json:"draws"`
}

// occam is a log evidence, and its two parts.
type occam struct {
	Total  float64 `json:"total"`
	Fit    float64 `json:"fit"`
	Factor float64 `json:"factor"`
}

// teach computes a lesson in both spaces.
func teach(ctx context.Context, l lesson) (*lecture, error) {
	err := l.prepare()
	switch {
	case err != nil || !l.Evidence || len(l.X) < fewestToFit:
	case l.kernel != nil:
		err = l.fitKernel(ctx)
	default:
		err = l.fitBasis(ctx)
	}
	if err != nil {
		return nil, err
	}
	r, err := l.regression()
	if err != nil {
		return nil, err
	}
	weights, err := r.Condition(ctx, l.data())
	if err != nil {
		return nil, err
	}
	function, err := l.process(r).Condition(ctx, l.data())
	if err != nil {
		return nil, err
	}
	v := &lecture{Alpha: l.Alpha, Beta: l.Beta, Width: l.Width, Pointer: l.Pointer, Params: []param{}, LogEvidence: function.Evidence().Log}
	if l.kernel != nil {
		for _, p := range kernels.Params(l.kernel) {
			v.Params = append(v.Params, param{p.Name, p.Value, p.Kind.Signed()})
		}
	}
	v.addWeights(r, weights)
	for _, add := range []func(context.Context, *equivalence.Posterior, *gp.Posterior) error{v.addSpaces, v.addCovariances, v.addEquivalentKernel} {
		if err := add(ctx, weights, function); err != nil {
			return nil, err
		}
	}
	if v.BySize, err = evidenceBySize(ctx, l); err != nil {
		return nil, err
	}
	v.Command, v.Program, err = l.recipes()
	return v, err
}

func (v *lecture) addWeights(r equivalence.Regression, weights *equivalence.Posterior) {
	design := mat.NewDense(len(curveGrid), r.Basis.Len(1), nil)
	for i := range curveGrid {
		r.Basis.Eval(design.RawRowView(i), curveGrid[i:i+1])
	}
	v.Basis, v.WeightMean, v.WeightSD = columnsOf(design), single(weights.WeightMean()), single(weights.WeightSD())
}

// posterior is what the two spaces have in common.
type posterior interface {
	Predict(ctx context.Context, x mat.Matrix) (*gp.Marginals, error)
	Sample(ctx context.Context, x mat.Matrix, count int, seed uint64) (*mat.Dense, error)
}

func (s *space) fill(ctx context.Context, p posterior) (*gp.Marginals, error) {
	at, err := p.Predict(ctx, gp.Points(curveGrid...))
	if err != nil {
		return nil, err
	}
	draws, err := p.Sample(ctx, gp.Points(curveGrid...), drawCount, 1)
	if err != nil {
		return nil, err
	}
	s.Mean, s.Draws = single(at.Mean), columnsOf(draws)
	for i := range at.Mean {
		lower, upper := at.LatentInterval(i, level)
		s.Lower, s.Upper = append(s.Lower, float32(lower)), append(s.Upper, float32(upper))
	}
	return at, nil
}

func (v *lecture) addSpaces(ctx context.Context, weights *equivalence.Posterior, function *gp.Posterior) error {
	a, err := v.WeightSpace.fill(ctx, weights)
	if err != nil {
		return err
	}
	b, err := v.FunctionSpace.fill(ctx, function)
	if err != nil {
		return err
	}
	for i := range a.Mean {
		v.Difference = max(v.Difference, math.Abs(a.Mean[i]-b.Mean[i]), math.Abs(math.Sqrt(a.LatentVar[i])-math.Sqrt(b.LatentVar[i])))
	}
	return nil
}

func (v *lecture) addCovariances(ctx context.Context, _ *equivalence.Posterior, function *gp.Posterior) error {
	prior, err := kernels.Gram(function.Model().Kernel, gp.Points(heatGrid...))
	if err != nil {
		return err
	}
	joint, err := function.Joint(ctx, gp.Points(heatGrid...))
	if err == nil {
		v.PriorCov, v.PosteriorCov = columnsOf(prior), columnsOf(joint.LatentCov)
	}
	return err
}

func (v *lecture) addEquivalentKernel(ctx context.Context, weights *equivalence.Posterior, function *gp.Posterior) error {
	v.Equivalent, v.RowWeights = []float32{}, []float32{}
	if function.Len() == 0 {
		return nil
	}
	k, err := weights.EquivalentKernel()
	if err != nil {
		return err
	}
	curve, err := kernels.Cross(k, gp.Points(v.Pointer), gp.Points(curveGrid...))
	if err != nil {
		return err
	}
	rows, err := function.Weights(ctx, gp.Points(v.Pointer))
	if err == nil {
		v.Equivalent, v.RowWeights, v.Sum = single(curve.RawRowView(0)), single(rows.RawRowView(0)), mat.Sum(rows)
	}
	return err
}

// evidenceBySize changes the lesson's size, and nothing else.
func evidenceBySize(ctx context.Context, l lesson) (all []occam, err error) {
	for l.Size = 1; l.Size <= maxSize; l.Size++ {
		r, err := l.regression()
		if err != nil {
			return nil, err
		}
		p, err := r.Condition(ctx, l.data())
		if err != nil {
			return nil, err
		}
		parts := p.Occam()
		all = append(all, occam{p.Evidence().Log, parts.LogFit, parts.LogFactor})
	}
	return all, nil
}

func single(values []float64) []float32 {
	short := make([]float32, len(values))
	for i, v := range values {
		short[i] = float32(v)
	}
	return short
}

func columnsOf(m mat.Matrix) (columns [][]float32) {
	_, width := m.Dims()
	for j := range width {
		columns = append(columns, single(mat.Col(nil, j, m)))
	}
	return columns
}
