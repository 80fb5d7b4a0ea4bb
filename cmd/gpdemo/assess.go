package main

import (
	"context"
	"fmt"

	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// assess adds what the report says beyond the fit itself.
func (c *fitCommand) assess(ctx context.Context, f *fitted) (err error) {
	if err := f.score(ctx); err != nil {
		return err
	}
	if f.search != nil || len(kernels.Summands(f.best.Model().Kernel)) > 1 {
		f.parts, err = optimize.Explain(ctx, f.best)
		if err != nil {
			f.warnings = append(f.warnings, "the kernel's parts cannot be described: "+f.locate(err).Error())
		}
	}
	if c.model.transform == "" && !c.noOptimize && f.search == nil {
		const clearGain = 5
		gain, err := optimize.LogAdvantage(ctx, f.best)
		if err == nil && gain > clearGain { // if the log scale cannot be fitted, there is nothing to suggest
			f.suggestions = append(f.suggestions, fmt.Sprintf("try --transform log, which raises the log evidence by about %.0f or more", gain))
		}
	}
	return ctx.Err()
}

// score predicts each row from the others, and any rows that were held out.
func (f *fitted) score(ctx context.Context) (err error) {
	f.residuals, err = f.predictor.LeaveOneOut(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		f.warnings = append(f.warnings, "there is no leave-one-out score: "+f.locate(err).Error())
	default:
		f.leaveOneOut = scoresOf(f.residuals, f.seen.Y)
		f.warnOfSeason()
		if err := f.checkResiduals(); err != nil {
			return err
		}
	}
	if len(f.unseen.Y) == 0 {
		return nil
	}
	f.heldOut, err = scoreUnseen(ctx, f.predictor, f.seen, f.unseen)
	return err
}

// checkResiduals adds the warnings from leave-one-out. Rows that Student's t has set
// aside go in the report instead, since they are a result.
func (f *fitted) checkResiduals() error {
	warnings, err := optimize.DiagnoseResiduals(f.predictor, f.residuals)
	for _, w := range warnings {
		if w.Kind == optimize.SetAside {
			f.setAside = w
		} else {
			f.warnings = append(f.warnings, w.Naming(f.lineName))
		}
	}
	return err
}
