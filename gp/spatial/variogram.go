package spatial

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels"
)

// Variogram says how much two values differ, by the distance between their places: the
// semivariance is half of their mean squared difference, on the model's scale and less its trend.
type Variogram struct {
	Plane `json:"-"`
	// Of names that scale, such as "ln zinc".
	Of string `json:"of"`
	// Nugget is the model's semivariance at no distance, which is the noise. Sill is where
	// it levels off, with the nugget. It is 0 if the semivariance goes on rising.
	Nugget float64 `json:"nugget"`
	Sill   float64 `json:"sill,omitempty"`
	// Range is the practical range, at which 95% of the rise to the sill is done. It is the
	// longest in any direction, which is Azimuth degrees clockwise from north. MinorRange is that
	// across it. Distances are in km on the globe, and otherwise in the inputs' units.
	Range      float64 `json:"range,omitempty"`
	MinorRange float64 `json:"minor_range,omitempty"`
	Azimuth    float64 `json:"azimuth"`
	Lags       []Lag   `json:"lags"`
}

// Lag is the pairs of rows at about one distance.
type Lag struct {
	Distance float64 `json:"distance"` // their average
	Pairs    int     `json:"pairs"`
	// Empirical is their semivariance, and Model what the model expects of the same pairs.
	Empirical float64 `json:"empirical"`
	Model     float64 `json:"model"`
}

// The lags are those that gstat takes by default: 15, up to a third of the map's diagonal.
// So many rows give each lag thousands of pairs, in a tenth of a second.
const lags, shareOfDiagonal, mostRows = 15, 1.0 / 3, 1500

// NewVariogram returns that of a model of one measurement. Of a mixture, it averages the members
// that are on the heaviest one's scale.
func NewVariogram(ctx context.Context, p gp.Predictor) (*Variogram, error) {
	plane, err := PlaneOf(p)
	if err != nil {
		return nil, err
	}
	heaviest, d := p.Members()[0].Posterior, p.Data()
	if heaviest.Model().Traits().Discrete || slices.ContainsFunc(d.Labels.Inputs, func(c gp.Column) bool { return c.Kind == gp.OutputColumn }) {
		return nil, fmt.Errorf("%w: a variogram is of one measurement, not of counts, labels or several outputs", gp.ErrUnsupported)
	}
	if d, err = d.Rows(rand.New(rand.NewPCG(1, 0)).Perm(p.Len())[:min(p.Len(), mostRows)]); err != nil {
		return nil, err
	}
	x, _ := points.View(d.X)
	residuals, known, err := lessTrend(ctx, heaviest, d)
	if err != nil {
		return nil, err
	}
	k, noise := average(p.Members(), x)
	gram, err := kernels.Gram(k, x)
	if err != nil {
		return nil, err
	}
	v := &Variogram{Plane: plane, Of: heaviest.Model().LatentName(cmp.Or(d.Labels.Output.Name, "y"))}
	for i, variance := range known {
		noise[i] += variance
	}
	v.Nugget = floats.Sum(noise) / float64(x.Len)
	diagonal := v.addLags(x, residuals, gram, noise)
	v.findRanges(k, x.Point(make([]float64, x.Dim), 0), diagonal)
	return v, ctx.Err()
}

// lessTrend returns the targets on p's scale, less its mean and trend, and their known variances.
func lessTrend(ctx context.Context, p *gp.Posterior, d gp.Data) (residuals, known []float64, err error) {
	m := p.Model()
	residuals, known, err = m.RoughLatent(d)
	if err != nil || (m.Mean == nil && (m.Trend == nil || reflect.DeepEqual(m.Trend, gp.ConstantTrend()))) {
		return residuals, known, err
	}
	parts, err := p.ComponentMeans(ctx, d.X)
	if err != nil {
		return nil, nil, err
	}
	return floats.SubTo(residuals, residuals, parts[len(parts)-1]), known, nil
}

// average returns the kernel, and the noise at each point, of the heaviest few members on one scale.
func average(members []gp.Member, x points.Set) (kernels.Kernel, []float64) {
	const mostMembers = 8
	scale := members[0].Posterior.Model().Transform
	members = slices.DeleteFunc(members, func(m gp.Member) bool { return m.Posterior.Model().Transform != scale })
	members = members[:min(len(members), mostMembers)]
	var total float64
	for _, member := range members {
		total += member.Weight
	}
	var terms []kernels.Kernel
	noise := make([]float64, x.Len)
	for _, member := range members {
		m := member.Posterior.Model()
		terms = append(terms, kernels.Scale(member.Weight/total, m.Kernel))
		if m.Noise != nil {
			floats.AddScaled(noise, member.Weight/total, x.Apply(m.Noise.At))
		}
	}
	return kernels.Sum(terms...), noise
}

// addLags goes through the pairs of rows, and returns the longest distance between any two.
func (v *Variogram) addLags(x points.Set, residuals []float64, gram mat.Symmetric, noise []float64) (diagonal float64) {
	rows := x.Matrix()
	distances := make([]float64, 0, x.Len*x.Len/2)
	for i := range x.Len {
		for j := range i {
			distances = append(distances, v.distance(rows.RawRowView(i), rows.RawRowView(j)))
			diagonal = max(diagonal, distances[len(distances)-1])
		}
	}
	var sums [lags]Lag
	for i := 0; i < x.Len && diagonal > 0; i++ {
		for j, distance := range distances[i*(i-1)/2:][:i] {
			if at := int(lags * distance / (shareOfDiagonal * diagonal)); at < lags {
				sum, difference := &sums[at], residuals[i]-residuals[j]
				sum.Pairs, sum.Distance, sum.Empirical = sum.Pairs+1, sum.Distance+distance, sum.Empirical+difference*difference/2
				sum.Model += (gram.At(i, i)+gram.At(j, j)+noise[i]+noise[j])/2 - gram.At(i, j)
			}
		}
	}
	for _, sum := range sums {
		if n := float64(sum.Pairs); n > 0 {
			v.Lags = append(v.Lags, Lag{sum.Distance / n, sum.Pairs, sum.Empirical / n, sum.Model / n})
		}
	}
	return diagonal
}
