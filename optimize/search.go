package optimize

import (
	"context"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/search"
)

type (
	// Discovery is the Fit of the best kernel found, the Steps that led to it, how many
	// models were Tried, and whether the search was Interrupted.
	Discovery = search.Discovery
	// Step is a Kernel and Transform that were the best so far, with their LogEvidence.
	Step = search.Step
)

// Search finds a kernel for d. From noise alone it adds, multiplies, swaps and
// removes smooth, rough, periodic and linear parts, per column where there are
// several, for as long as that raises the integrated evidence. Periods come from
// periodograms of the data and of the residuals. With one input it also tries change
// points, and with categories an effect or a function for each level. If y is positive it also tries
// the other of the plain and log scales, unless Settings.KeepScale is set.
//
// Everything but the kernel is base's, and noise is fitted if base has none; so
// the usual base is gp.Model{Trend: gp.ConstantTrend()}. Above 700 rows the search
// uses a subsample, and only its result is fitted to all rows, with the solver of
// [ChooseSolver] if base names none.
//
// If ctx ends, Search returns the best model so far and no error, after the time
// that it takes to condition on the data once. A nil s gives the defaults.
func Search(ctx context.Context, base gp.Model, d gp.Data, s *Settings) (*Discovery, error) {
	return search.Search(ctx, base, d, s)
}
