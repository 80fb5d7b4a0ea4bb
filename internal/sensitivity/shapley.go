package sensitivity

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/numeric/linalg"
	"example.com/covary/internal/numeric/vecmath"
)

const (
	// backgrounds are the settings of the other groups under which a group's rows are tried.
	backgrounds = 12
	// Orders of a group's inputs are tried until they have taken about a second, or are this many.
	mostOrders, orderFlops = 4000, 2e9
	// If additive terms leave more than this of the variance, the inputs' interactions are looked into.
	notAdditive = 0.05
)

// within returns, for each of count functions, the shares of a group's inputs in what the group does.
func (d *Design) within(f Functions, group []int, count int) ([]Shares, error) {
	if len(group) == 1 {
		return slices.Repeat([]Shares{{1, []float64{1}, []float64{1}, []float64{1}}}, count), nil
	}
	settings := d.Sample(backgrounds)
	if len(d.Groups) == 1 {
		settings = settings.Slice(0, 1)
	}
	targets, averages := make([][]target, count), linalg.New(count, d.Rows.Len)
	for i := range settings.Len {
		values, err := f(withColumns(settings.Pick(slices.Repeat([]int{i}, d.Rows.Len)), d.Rows, group))
		if err != nil {
			return nil, err
		}
		for k := range targets {
			targets[k] = append(targets[k], d.basis.target(values[k]))
			vecmath.Axpy(averages.Row(k), values[k], 1)
		}
	}
	var all []Shares
	var reliance [][]float64
	for k := range targets {
		s := d.shapley(group, targets[k], d.basis.target(averages.Row(k)))
		if rest := 1 - floats.Sum(s.Fair); rest > notAdditive {
			var err error
			if reliance == nil {
				reliance, err = d.reliance(f, group, count)
			}
			if err != nil {
				return nil, err
			}
			floats.AddScaled(s.Fair, rest, reliance[k])
			floats.AddScaled(s.Total, rest, reliance[k])
		}
		scaleTo(1, s.Fair)
		all = append(all, s)
	}
	return all, nil
}

// shapley averages what each input adds to an additive regression on those before it, over
// orders of the inputs (Lindeman, Merenda and Gold, 1980). The main shares are of the average target.
func (d *Design) shapley(group []int, targets []target, average target) Shares {
	s := newShares(1, len(group))
	if !slices.ContainsFunc(targets, func(t target) bool { return t.squares > 0 }) {
		return s
	}
	var features int
	for i, j := range group {
		features += len(d.basis.of[j])
		if average.squares > 0 {
			s.Main[i] = max(0, 1-d.basis.regress([]int{j}, []target{average})[1])
		}
		if left := d.basis.regress(d.othersFirst(group, j), targets); len(left) > len(group) {
			s.Total[i] = max(0, left[len(group)-1]-left[len(group)])
		}
	}
	// The first few inputs take most of the credit and little of the time, so most orders stop after them.
	affordable := func(features int) int {
		size := float64(min(features, d.Rows.Len/2))
		return max(1, int(min(mostOrders, orderFlops/(size*size*size)))/len(group))
	}
	few, whole := (len(group)+3)/4, affordable(features)
	rounds := max(whole, affordable(features/4+1))
	random, order := rand.New(rand.NewPCG(1, 0)), make([]int, len(group))
	for round := range rounds {
		if round == whole {
			order = order[:few]
		}
		places := random.Perm(len(group))
		for turn := range places { // each input takes each place once
			for i := range order {
				order[i] = group[places[(turn+i)%len(places)]]
			}
			left := d.basis.regress(order, targets)
			for i := range len(left) - 1 {
				tries := whole
				if i < few {
					tries = rounds
				}
				s.Fair[places[(turn+i)%len(places)]] += (left[i] - left[i+1]) / float64(tries*len(group))
			}
		}
	}
	return s
}

// reliance returns how much each function changes when one input of a group is taken from
// another row, as shares. It leaves the data, so it only divides what regression cannot.
func (d *Design) reliance(f Functions, group []int, count int) ([][]float64, error) {
	n := min(d.Rows.Len-1, evaluations/4/len(group)+1)
	rows, next := d.Rows.Slice(0, n), d.Rows.Slice(1, n+1)
	before, err := f(rows)
	shares := make([][]float64, count)
	for i := 0; i < len(group) && err == nil; i++ {
		var after [][]float64
		after, err = f(withColumns(rows, next, group[i:i+1]))
		for k := range after {
			change := floats.Distance(before[k], after[k], 2)
			shares[k] = append(shares[k], change*change)
		}
	}
	for _, s := range shares {
		scaleTo(1, s)
	}
	return shares, err
}
