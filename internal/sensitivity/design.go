// Package sensitivity shares out a function's variance among its inputs, while staying on
// the data. Inputs that depend on each other form a group, which takes its values from
// whole rows. Sobol's indices split the variance among the groups, and Shapley's values
// split each group's part among its inputs.
package sensitivity

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/gonum/stat/samplemv"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

const (
	// mostRows are enough to measure a correlation to about 0.02.
	mostRows = 2500
	// Two inputs are linked if their squared canonical correlations add up to this, which for
	// straight lines is a correlation of 0.15. Taking less for none moves a share by a few hundredths.
	weakestLink = 0.0225
	// falseLinks is the chance that any link is found among independent inputs.
	falseLinks = 0.001
)

// Design is how the inputs vary, alone and together.
type Design struct {
	// Rows are some of the data's, in random order.
	Rows   points.Set
	Inputs []Input
	// Groups are taken to be independent of each other. A constant input is in none.
	Groups [][]int
	// Dependence is the share of each input's variance that the others determine.
	Dependence []float64

	basis basis
}

// NewDesign finds the groups among the inputs, whose values are the columns of x.
// An input that is constant overrules its column.
func NewDesign(ctx context.Context, x points.Set, inputs []Input) (d *Design, err error) {
	rows := rand.New(rand.NewPCG(1, 0)).Perm(x.Len)
	d = &Design{Rows: x.Pick(rows[:min(x.Len, mostRows)]), Inputs: inputs, Dependence: make([]float64, len(inputs))}
	var varying []int
	for j, input := range inputs {
		if low, high := input.Range(); low < high {
			varying = append(varying, j)
		} else {
			vecmath.Fill(d.Rows.Column(j), low)
		}
	}
	if d.basis, err = newBasis(ctx, d.Rows, inputs); err != nil {
		return nil, err
	}
	chance := falseLinks / float64(len(varying)*len(varying))
	for len(varying) > 0 {
		group := []int{varying[0]}
		varying = varying[1:]
		for at := 0; at < len(group); at++ {
			varying = slices.DeleteFunc(varying, func(j int) bool {
				linked := d.linked(group[at], j, chance)
				if linked {
					group = append(group, j)
				}
				return linked
			})
		}
		d.Groups = append(d.Groups, group)
		for i := 0; len(group) > 1 && i < len(group) && ctx.Err() == nil; i++ {
			d.Dependence[group[i]] = d.dependence(group, group[i])
		}
	}
	return d, ctx.Err()
}

// linked is Pillai's test of independence between two inputs' features. It also tries the first
// of each alone, which shows a plain correlation in fewer rows.
func (d *Design) linked(a, b int, chance float64) bool {
	rows, first, second := float64(d.Rows.Len), d.basis.of[a], d.basis.of[b]
	shows := func(trace, freedom float64) bool {
		return trace-freedom/rows > weakestLink && distuv.ChiSquared{K: freedom}.Survival(trace*rows) < chance
	}
	if len(first) == 0 || len(second) == 0 {
		return false
	}
	correlation := d.basis.gram.At(first[0], second[0])
	return shows(correlation*correlation, 1) || shows(d.basis.association(a, b), float64(len(first)*len(second)))
}

// othersFirst orders a group so that input j comes last, after those most like it.
func (d *Design) othersFirst(group []int, j int) []int {
	others := slices.DeleteFunc(slices.Clone(group), func(other int) bool { return other == j })
	unlike, order := make([]float64, len(others)), make([]int, len(others))
	for i, other := range others {
		unlike[i] = -d.basis.association(j, other)
	}
	floats.ArgsortStable(unlike, order)
	for i, at := range order {
		order[i] = others[at]
	}
	return append(order, j)
}

func (d *Design) dependence(group []int, j int) float64 {
	own := d.basis.of[j]
	if !d.Inputs[j].Category {
		own = own[:1]
	}
	var targets []target
	for _, feature := range own {
		targets = append(targets, target{d.basis.gram.Row(feature), 1})
	}
	left := d.basis.regress(d.othersFirst(group, j)[:len(group)-1], targets)
	return max(0, 1-left[len(left)-1])
}

// Grouped reports whether input j depends on others.
func (d *Design) Grouped(j int) bool {
	return slices.ContainsFunc(d.Groups, func(group []int) bool { return len(group) > 1 && slices.Contains(group, j) })
}

// Sample returns n points that cover the inputs' distribution more evenly than
// random ones would. They are always the same.
func (d *Design) Sample(n int) points.Set { return d.place(strata(n, len(d.Groups)), n) }

// strata returns columns of n probabilities, with one in each of n equal strata.
func strata(n, columns int) [][]float64 {
	const mostHaltonColumns = 1000
	if columns == 0 {
		return nil
	}
	random, cube := rand.NewPCG(1, 0), distmv.NewUnitUniform(columns, nil)
	var sampler samplemv.Sampler = samplemv.Halton{Kind: samplemv.Owen, Q: cube, Src: random}
	if columns > mostHaltonColumns {
		sampler = samplemv.LatinHypercube{Q: cube, Src: random}
	}
	uniform, all, order := mat.NewDense(n, columns, nil), make([][]float64, columns), make([]int, n)
	sampler.Sample(uniform)
	for c := range all {
		all[c] = mat.Col(nil, c, uniform)
		floats.Argsort(all[c], order)
		for rank, i := range order {
			all[c][i] = (float64(rank) + 0.5) / float64(n)
		}
	}
	return all
}

// place turns n probabilities for each group into points.
func (d *Design) place(probabilities [][]float64, n int) points.Set {
	x, sorted := d.Rows.Pick(make([]int, n)), make([]int, d.Rows.Len)
	for g, group := range d.Groups {
		floats.ArgsortStable(slices.Clone(d.Rows.Column(group[0])), sorted)
		for _, j := range group {
			for i, probability := range probabilities[g] {
				x.Column(j)[i] = d.Rows.At(sorted[int(probability*float64(len(sorted)))], j)
				if len(group) == 1 {
					x.Column(j)[i] = d.Inputs[j].Quantile(probability)
				}
			}
		}
	}
	return x
}
