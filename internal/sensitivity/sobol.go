package sensitivity

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/internal/numeric/points"
	"example.com/covary/internal/numeric/vecmath"
)

// Shares split up the variance of a function. Each list has an entry for each input.
type Shares struct {
	Variance float64
	// Main is Var(E[f | the input]), and Total is E[Var(f | all the others)], over the
	// Variance. Fair lies between such extremes, and adds up to 1.
	Fair, Main, Total []float64
}

func newShares(variance float64, count int) Shares {
	return Shares{variance, make([]float64, count), make([]float64, count), make([]float64, count)}
}

// Functions returns the values of each of some functions at the points.
type Functions func(x points.Set) ([][]float64, error)

// A function is taken at about so many points, and for each group at a number within these
// limits. The most leave an error of about 0.01 in a share, and the fewest about a fifth of the share.
const evaluations, fewestPoints, mostPoints = 60_000, 128, 4096

// Split returns the shares of each function.
func (d *Design) Split(f Functions) ([]Shares, error) {
	byGroup, err := d.sobol(f, min(max(evaluations/(len(d.Groups)+2), fewestPoints), mostPoints))
	if err != nil {
		return nil, err
	}
	var all []Shares
	for _, s := range byGroup {
		all = append(all, newShares(s.Variance, len(d.Inputs)))
	}
	for g, group := range d.Groups {
		within, err := d.within(f, group, len(all))
		if err != nil {
			return nil, err
		}
		for k, s := range byGroup {
			for i, j := range group {
				all[k].Fair[j], all[k].Main[j], all[k].Total[j] = s.Fair[g]*within[k].Fair[i], s.Main[g]*within[k].Main[i], s.Total[g]*within[k].Total[i]
			}
		}
	}
	return all, nil
}

// sobol estimates the shares of the groups from n·(groups + 2) values of each
// function, by Saltelli et al. (2010), table 2, (b) and (f).
func (d *Design) sobol(f Functions, n int) ([]Shares, error) {
	count := len(d.Groups)
	both := strata(n, 2*count)
	a, b := d.place(both[:count], n), d.place(both[count:], n)
	atA, err := f(a)
	if err != nil {
		return nil, err
	}
	atB, err := f(b)
	if err != nil {
		return nil, err
	}
	all := make([]Shares, len(atA))
	for k := range all {
		mean, variance := stat.PopMeanVariance(slices.Concat(atA[k], atB[k]), nil)
		if math.Sqrt(variance) <= 1e-13*math.Abs(mean) { // nothing but rounding
			variance = 0
		}
		floats.AddConst(-mean, atB[k]) // a level would only add noise
		all[k] = newShares(variance, count)
	}
	for g, group := range d.Groups {
		changes, err := f(withColumns(a, b, group))
		if err != nil {
			return nil, err
		}
		for k, s := range all {
			if s.Variance == 0 {
				continue
			}
			change := floats.SubTo(changes[k], changes[k], atA[k])
			// The bounds hold for the true values, so keeping to them only lowers the error.
			s.Total[g] = min(floats.Dot(change, change)/float64(2*n)/s.Variance, 1)
			s.Main[g] = max(0, min(floats.Dot(atB[k], change)/float64(n)/s.Variance, s.Total[g]))
			if count == 1 {
				s.Main[g], s.Total[g] = 1, 1
			}
		}
	}
	for _, s := range all {
		s.shareInteractions()
	}
	return all, nil
}

// shareInteractions gives each group its main share, and of the rest a part in proportion
// to its interactions. That is Shapley's value if no three groups interact.
func (s Shares) shareInteractions() {
	floats.SubTo(s.Fair, s.Total, s.Main)
	scaleTo(min(floats.Sum(s.Fair), 1-floats.Sum(s.Main)), s.Fair)
	floats.Add(s.Fair, s.Main)
	scaleTo(1, s.Fair)
}

// scaleTo makes the values add up to the sum, unless they are all 0. None ends below 0.
func scaleTo(sum float64, values []float64) {
	vecmath.Clamp(values, values, 0, math.Inf(1))
	if now := floats.Sum(values); now > 0 {
		floats.Scale(max(sum, 0)/now, values)
	}
}

// withColumns returns a copy of x in which some columns are those of other.
func withColumns(x, other points.Set, columns []int) points.Set {
	mixed := points.New(x.Len, x.Dim)
	for j := range x.Dim {
		copy(mixed.Column(j), x.Column(j))
	}
	for _, j := range columns {
		copy(mixed.Column(j), other.Column(j))
	}
	return mixed
}
