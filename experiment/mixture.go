package experiment

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/domain"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/digits"
)

// keepSums confines the space to the totals that some inputs have had in every run, as the shares of a recipe do.
// The runs say nothing of any other total, and it may not even be possible.
func (s *study) keepSums() error {
	var free []int
	for j, in := range s.inputs {
		if in.Levels == nil {
			free = append(free, j)
		}
	}
	for s.spec.From == nil {
		m := s.findMixture(free)
		if m.Shares == nil {
			break
		}
		s.mixtures = append(s.mixtures, m)
		free = slices.DeleteFunc(free, func(j int) bool { return slices.Contains(m.Shares, j) })
		var names []string
		for _, j := range m.Shares {
			names = append(names, s.inputs[j].Name)
		}
		s.notes = append(s.notes, fault.Warn(Doubt, "%s add up to %s in every run, and so in the next, until you add one with another total", safetext.QuoteAll(names), numberText(m.Total)))
	}
	if s.mixtures == nil {
		return nil
	}
	// Runs under way have no say, so that a batch is what single calls would give.
	hints := pointsOf(s.inState(Finished))
	if hints == nil {
		hints = pointsOf(s.runs[:1])
	}
	s.space = s.space.Mixing(rand.New(rand.NewPCG(s.spec.Seed, uint64(len(hints)))), s.mixtures, hints)
	if len(s.space.Pool) == 0 {
		return fault.Errorf(gp.ErrData, "the ranges leave no point, as %v", s.notes[len(s.notes)-1])
	}
	return nil
}

// The total of some shares varies by no more than exactSum of the least of their ranges. From manyRuns it may vary by
// roundedSum, as 0.33 + 0.33 + 0.33 does. With fewer, an even total may be chance, and has to be 1 or 100.
const exactSum, roundedSum, manyRuns, fewestRuns = 1e-6, 0.1, 7, 3

// findMixture returns the fewest of some inputs whose total varies least, or none if all vary too much.
func (s *study) findMixture(inputs []int) (found domain.Mixture) {
	if len(s.runs) < fewestRuns {
		return found
	}
	values, widths := make([][]float64, len(s.inputs)), make([]float64, len(s.inputs))
	for _, j := range inputs {
		all, _ := numbers(s.table, s.inputColumns[j]) // placeRuns has checked them
		for _, r := range s.runs {
			values[j] = append(values[j], all[r.row])
		}
		widths[j] = slices.Max(values[j]) - slices.Min(values[j])
	}
	least, totals := roundedSum, make([]float64, len(s.runs))
	for _, shares := range groupsOf(inputs) {
		width := math.Inf(1)
		clear(totals)
		for _, j := range shares {
			width = min(width, widths[j])
			floats.Add(totals, values[j])
		}
		spread := max((slices.Max(totals)-slices.Min(totals))/width, exactSum)
		if !(spread < least) {
			continue
		}
		slices.Sort(totals)
		total := digits.Round(totals[len(totals)/2], 7)
		if total > 0 && (len(totals) >= manyRuns || spread == exactSum && (total == 1 || total == 100)) {
			found, least = domain.Mixture{Shares: shares, Total: total}, spread
		}
	}
	return found
}

// groupsOf returns, the smallest first, every group of two or more of a few inputs. Of many, it returns the neighbours.
func groupsOf(inputs []int) (groups [][]int) {
	const few, largest = 12, 30
	if len(inputs) > few {
		for size := 2; size <= largest; size++ {
			for first := range len(inputs) - size + 1 {
				groups = append(groups, slices.Clone(inputs[first:first+size]))
			}
		}
		return groups
	}
	for size := 2; size <= len(inputs); size++ {
		for _, group := range combin.Combinations(len(inputs), size) {
			for i, at := range group {
				group[i] = inputs[at]
			}
			groups = append(groups, group)
		}
	}
	return groups
}
