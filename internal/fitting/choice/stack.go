package choice

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// average is trials of one sample, with equal weights. One may be in it several times.
type average []*trial

// loss is how badly the average predicts rows that it has not seen, in nats. It blends the log density with
// that of a Gaussian of the mean squared error, and adds the optimism of leave-one-out.
func (a average) loss() float64 {
	rows, logs := len(a[0].logDensity), make([]float64, len(a))
	var density, freedom float64
	for i := range rows {
		for k, t := range a {
			logs[k] = t.logDensity[i]
		}
		density += floats.LogSumExp(logs) - math.Log(float64(len(a)))
	}
	for _, t := range a {
		freedom += t.freedom / float64(len(a))
	}
	if a[0].errors == nil {
		return freedom - density
	}
	share := densityShare
	if _, inputs := a[0].sample.X.Dims(); inputs <= 2 {
		share = fieldDensityShare
	}
	share = 1 - (1-share)*a[0].sample.trustInErrors()
	return freedom - share*density + (1-share)*float64(rows)*math.Log(a.rmse())
}

// cost is the loss, less the worth of spreading the weight.
func (a average) cost() float64 {
	var entropy float64
	for _, t := range a.members() {
		entropy -= a.weight(t) * math.Log(a.weight(t))
	}
	return a.loss() - diversity*math.Sqrt(float64(len(a[0].logDensity)))*entropy
}

func (a average) rmse() float64 {
	errors := make([]float64, len(a[0].errors))
	for _, t := range a {
		floats.AddScaled(errors, 1/float64(len(a)), t.errors)
	}
	return floats.Norm(errors, 2) / math.Sqrt(float64(len(errors)))
}

func (t *trial) loss() float64 { return average{t}.loss() }

// byLoss sorts trials, the best first.
func byLoss(trials []*trial) []*trial {
	return slices.SortedStableFunc(slices.Values(trials), func(a, b *trial) int { return cmp.Compare(a.loss(), b.loss()) })
}

// stack returns the average of up to that many different trials that has the least loss: stacking (Yao et al., 2018),
// by greedy selection with replacement (Caruana et al., 2004). Its coarse weights cannot overfit, and leave out
// the members that would cost more time than they are worth.
func stack(trials []*trial, members int) average {
	const picks = 6
	var growing, best average
	if len(trials) == 0 {
		return nil
	}
	for range picks {
		var next average
		for _, t := range trials {
			if with := append(slices.Clone(growing), t); len(with.members()) <= members && (next == nil || with.cost() < next.cost()) {
				next = with
			}
		}
		if growing = next; best == nil || growing.cost() < best.cost() {
			best = growing
		}
	}
	return best
}

// members returns the different trials, the heaviest first.
func (a average) members() (members []*trial) {
	for _, t := range a {
		if !slices.Contains(members, t) {
			members = append(members, t)
		}
	}
	slices.SortStableFunc(members, func(s, t *trial) int { return cmp.Compare(a.weight(t), a.weight(s)) })
	return members
}

func (a average) weight(t *trial) float64 {
	others := slices.DeleteFunc(slices.Clone(a), func(other *trial) bool { return other == t })
	return 1 - float64(len(others))/float64(len(a))
}
