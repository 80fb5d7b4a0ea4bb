package optimize

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
)

// Screen chooses among models for data too large to fit them all. It fits each to
// the same 4,000 rows, most of them in small patches, and returns the index of the
// best and that model with those parameters, from which one start of [Fit] will do.
// Each free parameter costs a model 3 in log evidence. The models must be
// comparable, as for [Compare]; [gp.Neighbors] is the solver that makes it quick.
// A nil s gives the defaults, with 4 starts.
func Screen(ctx context.Context, models []gp.Model, d gp.Data, s *Settings) (best int, _ gp.Model, _ error) {
	const screenedRows, starts, perParameter = 4000, 4, 3
	settings, err := ascent.Checked(s)
	if err != nil {
		return 0, gp.Model{}, err
	}
	settings.Starts = cmp.Or(settings.Starts, starts)
	candidates := make([]Candidate, len(models))
	for i, m := range models {
		candidates[i] = Candidate{Name: fmt.Sprintf("model %d", i), Model: m}
	}
	if err := checkCandidates(candidates, d, settings.Priors); err != nil {
		return 0, gp.Model{}, err
	}
	stats, err := datastats.New(ctx, models[0], d)
	if err != nil {
		return 0, gp.Model{}, err
	}
	rows, err := patchesFor(ctx, models[0], stats, screenedRows)
	if err != nil {
		return 0, gp.Model{}, err
	}
	var fitted gp.Model
	record := math.Inf(-1)
	for i, m := range models {
		space, err := hyper.Of(ctx, m, rows.Data, settings.Priors)
		if err != nil {
			return 0, gp.Model{}, rows.Renumber(err)
		}
		result, err := ascent.Maximize(ctx, space, settings)
		if err != nil {
			return 0, gp.Model{}, rows.Renumber(err)
		}
		score := result.Posterior.Evidence().Log - perParameter*float64(len(space.Free))
		if score > record {
			best, fitted, record = i, result.Posterior.Model(), score
		}
	}
	fitted.Solver = models[best].Solver
	return best, fitted, nil
}

// patchesFor returns that many rows in patches, or all the rows if those miss what
// m's trend needs, such as a rare value.
func patchesFor(ctx context.Context, m gp.Model, stats *datastats.Summary, count int) (datastats.Subsample, error) {
	rows, err := stats.Patches(count)
	if err != nil {
		return rows, err
	}
	if _, err := datastats.New(ctx, m, rows.Data); err != nil {
		return datastats.Subsample{Data: stats.Data}, ctx.Err()
	}
	return rows, nil
}
