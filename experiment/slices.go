package experiment

import (
	"math"
	"slices"
)

// History returns every run that has a point, in the order of the table.
func (r *Report) History() (runs []Run) {
	for _, one := range r.study.runs {
		runs = append(runs, r.study.describe(one))
	}
	return runs
}

// Slice is what the model expects of the first goal along one input, with the others held as in the best run.
// If it is a share of a mixture, the other shares make up the total in their proportions.
type Slice struct {
	Input Input
	// At are the input's values, and Estimates are those of the function there, without noise.
	At        []Setting
	Estimates []Estimate
}

// Slices returns one for each input, or nil if there is no model or no best run.
func (r *Report) Slices() (all []Slice) {
	const steps = 100
	s := r.study
	if s.outcomes[0].model == nil || len(r.Best) == 0 {
		return nil
	}
	best := s.runs[slices.IndexFunc(s.runs, func(one *run) bool { return one.row == r.Best[0].Row })]
	for j, in := range s.inputs {
		slice := Slice{Input: in}
		low, high := in.Low, in.High
		if in.Levels != nil {
			low, high = in.axis.Low, in.axis.High
		}
		first, last, count := in.axis.Coordinate(low), in.axis.Coordinate(high), steps
		if in.axis.Unordered {
			count = int(high)
		}
		for i := range count + 1 {
			coordinate := first + (last-first)*float64(i)/math.Max(1, float64(count))
			if in.axis.Unordered {
				coordinate = float64(i)
			}
			at := in.setting(coordinate)
			if len(slice.At) > 0 && at.Text == slice.At[len(slice.At)-1].Text {
				continue
			}
			if x := s.moved(best.x, j, in.axis.Value(coordinate)); x != nil {
				slice.At, slice.Estimates = append(slice.At, at), append(slice.Estimates, s.estimates(x, false)[0])
			}
		}
		all = append(all, slice)
	}
	return all
}

// moved returns x with another value of input j, or nil if its mixture has no room for that.
func (s *study) moved(from []float64, j int, value float64) []float64 {
	x, axes := slices.Clone(from), s.space.Axes
	for _, m := range s.mixtures {
		if !slices.Contains(m.Shares, j) {
			continue
		}
		if value > m.Total {
			return nil
		}
		rest := m.Total - axes[j].Value(from[j])
		for _, other := range m.Shares {
			part := 1 / float64(len(m.Shares)-1)
			if rest > 0 {
				part = axes[other].Value(from[other]) / rest
			}
			x[other] = axes[other].Coordinate(part * (m.Total - value))
		}
	}
	x[j] = axes[j].Coordinate(value)
	return x
}
