package main

import (
	"context"
	"fmt"
	"math"

	"example.com/covary/kernels"
	"example.com/covary/optimize"
)

// assess adds what the report says beyond the fit itself.
func (c *fitCommand) assess(ctx context.Context, f *fitted) (err error) {
	if err := f.score(ctx); err != nil {
		return err
	}
	if f.search != nil || len(kernels.Summands(f.best.Model().Kernel)) > 1 {
		if f.parts, err = optimize.Explain(ctx, f.best); err != nil {
			return err
		}
	}
	if c.model.transform == "" && !c.noOptimize && f.search == nil {
		const clearGain = 5
		// That the log scale cannot be fitted only means that there is nothing to suggest.
		if gain, err := optimize.LogAdvantage(ctx, f.best); err == nil && gain > clearGain {
			f.suggestions = append(f.suggestions, fmt.Sprintf("try --transform log, which raises the log evidence by about %.0f or more", gain))
		}
	}
	return ctx.Err()
}

// score predicts each row from the others, and any rows that were held out.
func (f *fitted) score(ctx context.Context) (err error) {
	switch f.residuals, err = f.predictor.LeaveOneOut(ctx); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		f.warnings = append(f.warnings, "there is no leave-one-out score: "+f.locate(err).Error())
	default:
		f.leaveOneOut = scoresOf(f.residuals, f.seen.Y)
		f.warnOfOutlier()
	}
	if len(f.unseen.Y) == 0 {
		return nil
	}
	f.heldOut, err = scoreUnseen(ctx, f.predictor, f.seen, f.unseen)
	return err
}

// warnOfOutlier names the row that the others predict worst, if chance cannot explain it.
func (f *fitted) warnOfOutlier() {
	worst, surprise := 0, 0.0
	for row, y := range f.seen.Y {
		if z := math.Abs(f.residuals.Z(row, y)); z > surprise {
			worst, surprise = row, z
		}
	}
	if byChance := math.Sqrt(2 * math.Log(float64(len(f.seen.Y)))); surprise > byChance+2 {
		f.warnings = append(f.warnings, fmt.Sprintf("line %d is %.0f standard deviations from what the other rows predict; "+
			"one such value can distort a fit, so check it (--residuals scores every row)", f.line(worst), surprise))
	}
}
