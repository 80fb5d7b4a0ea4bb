package latent

import (
	"slices"

	"example.com/covary/internal/fault"
	"example.com/covary/internal/solver"
)

// CheckRepeats refuses two rows without noise that have the same inputs. Their
// covariance is singular, but rounding may hide that from a factorisation.
// The rows before from have been checked among themselves.
func CheckRepeats(p solver.Problem, from int) error {
	if p.Noise > 0 {
		return nil
	}
	var exact []int
	for i := from; i < p.X.Len; i++ {
		if p.NoiseAt(i) == 0 {
			exact = append(exact, i)
		}
	}
	if len(exact) == 0 {
		return nil
	}
	compare := func(i, j int) int {
		for d := range p.X.Dim {
			if a, b := p.X.At(i, d), p.X.At(j, d); a < b {
				return -1
			} else if a > b {
				return 1
			}
		}
		return 0
	}
	slices.SortStableFunc(exact, compare)
	for i := range from {
		if at, found := slices.BinarySearchFunc(exact, i, compare); found && p.NoiseAt(i) == 0 {
			return repeatError(i, exact[at])
		}
	}
	for at := 1; at < len(exact); at++ {
		if compare(exact[at-1], exact[at]) == 0 {
			return repeatError(exact[at-1], exact[at])
		}
	}
	return nil
}

func repeatError(first, second int) error {
	return fault.InRows(fault.ErrNotPositiveDefinite, "%v have the same inputs and no noise; add noise, or merge them", fault.Pair{first, second})
}
