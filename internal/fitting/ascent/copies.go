package ascent

import (
	"context"
	"fmt"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/diagnosis"
	"example.com/covary/internal/fitting/hyper"
)

// DistinctRows is a space on data from which the rows pasted twice were removed.
// Parameters are chosen there, and the posterior is then conditioned on all rows.
type DistinctRows struct {
	Space  *hyper.Space
	Rows   datastats.Subsample
	All    gp.Data
	Copies []datastats.Copy
}

// WithoutCopies returns the space itself if no copies can mislead it.
func WithoutCopies(ctx context.Context, space *hyper.Space) (DistinctRows, error) {
	d := DistinctRows{Space: space, All: space.Stats.Data}
	if len(space.FreeNoises()) == 0 {
		return d, nil
	}
	d.Copies = space.Stats.Copies()
	if len(d.Copies) == 0 {
		return d, nil
	}
	var err error
	d.Rows, err = space.Stats.Without(d.Copies)
	if err != nil {
		return d, err
	}
	d.Space, err = hyper.Of(ctx, space.Model, d.Rows.Data, space.Priors)
	return d, d.Rows.Renumber(err)
}

// Restore brings the copies back into a fit, and names them.
func (d DistinctRows) Restore(ctx context.Context, fit *Result) (err error) {
	if len(d.Copies) == 0 {
		return nil
	}
	for i := range fit.Warnings {
		fit.Warnings[i] = diagnosis.Renumbered(fit.Warnings[i], d.Rows.Origin)
	}
	fit.Warnings = append(fit.Warnings, CopiesWarning(d.Copies))
	fit.Posterior, err = fit.Posterior.Model().Condition(ctx, d.All)
	return err
}

// CopiesWarning names the copies that a fit has left out.
func CopiesWarning(copies []datastats.Copy) gp.Warning {
	const mostNamed = 5
	var pairs []string
	var rows []int
	for _, c := range copies[:min(len(copies), mostNamed)] {
		pairs = append(pairs, "%s is an exact copy of %s")
		rows = append(rows, c.Row, c.Original)
	}
	if len(copies) > mostNamed {
		pairs = append(pairs, fmt.Sprintf("and there are %d more copies", len(copies)-mostNamed))
	}
	return diagnosis.WarnOfRows(diagnosis.CopiedRows, strings.Join(pairs, ", ")+
		"; copies would pass for measurements without noise, so the parameters were chosen without them; remove them if they were pasted twice", rows...)
}
