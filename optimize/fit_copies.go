package optimize

import (
	"context"
	"fmt"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/numeric/parallel"
)

// distinctRows is a space on data from which the rows pasted twice were removed.
// Parameters are chosen there, and the posterior is then conditioned on all rows.
type distinctRows struct {
	space  *hyper.Space
	rows   datastats.Subsample
	all    gp.Data
	copies []datastats.Copy
}

// withoutCopies returns the space itself if no copies can mislead it.
func withoutCopies(ctx context.Context, space *hyper.Space) (distinctRows, error) {
	d := distinctRows{space: space, all: space.Stats.Data}
	if len(space.FreeNoises()) == 0 {
		return d, nil
	}
	d.copies = space.Stats.Copies()
	if len(d.copies) == 0 {
		return d, nil
	}
	var err error
	d.rows, err = space.Stats.Without(d.copies)
	if err != nil {
		return d, err
	}
	d.space, err = newSpace(ctx, space.Model, d.rows.Data, space.Priors)
	return d, d.rows.Renumber(err)
}

// restore brings the copies back into a fit, and names them.
func (d distinctRows) restore(ctx context.Context, fit *Result) (err error) {
	if len(d.copies) == 0 {
		return nil
	}
	for i := range fit.Warnings {
		fit.Warnings[i] = renumbered(fit.Warnings[i], d.rows.Origin)
	}
	fit.Warnings = append(fit.Warnings, copiesWarning(d.copies))
	fit.Posterior, err = fit.Posterior.Model().Condition(ctx, d.all)
	return err
}

// restoreIntegral is restore for an integral. Its Occam factor stays that of the
// distinct rows: with the copies, the integral over the noise would not exist.
func (d distinctRows) restoreIntegral(ctx context.Context, integral *Integral) error {
	if len(d.copies) == 0 {
		return nil
	}
	before := integral.Fit.Posterior.Evidence().Log
	if err := d.restore(ctx, integral.Fit); err != nil {
		return err
	}
	shift := integral.Fit.Posterior.Evidence().Log - before
	integral.LogEvidence += shift
	integral.Laplace += shift
	members := integral.Predictor.Members()
	err := parallel.For(ctx, len(members), func(ctx context.Context, i int) (err error) {
		members[i].Posterior, err = members[i].Posterior.Model().Condition(ctx, d.all)
		return err
	})
	if err != nil {
		return err
	}
	integral.Predictor, err = gp.NewMixture(members...)
	return err
}

func copiesWarning(copies []datastats.Copy) Warning {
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
	return warnOfRows(CopiedRows, strings.Join(pairs, ", ")+
		"; copies would pass for measurements without noise, so the parameters were chosen without them; remove them if they were pasted twice", rows...)
}
