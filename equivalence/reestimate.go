package equivalence

import (
	"cmp"
	"context"
	"fmt"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/numeric/digits"
)

// Settings steers Reestimate. The zero value gives the defaults.
type Settings struct {
	// Starts is the number of starting points; the default is 16. The first is the
	// regression's own α and β, so 1 climbs to the maximum nearest to them.
	Starts int
	// FixAlpha keeps the prior as it is. To keep β, use gp.FixedNoise.
	FixAlpha bool
}

// Result is the best result of Reestimate.
type Result struct {
	// Regression has the new α and β, and Posterior is it conditioned on the data.
	Regression Regression
	Posterior  *Posterior
	// Alpha and Beta are the precisions of the weights and of the model's noise.
	// Beta is 0 if that noise is absent or a function of x.
	Alpha, Beta float64
	// AlphaDiverged and BetaDiverged say that the evidence was still rising when
	// that precision met its upper bound. Then the data show no signal, or no noise.
	AlphaDiverged, BetaDiverged bool
	// Warnings says that in words, and names any other maxima that were found.
	Warnings []gp.Warning
}

// Reestimate maximises the evidence over the prior's Alpha and the precision β of
// a gp.NoiseVariance, by iterating, with q flat weights,
//
//	α ← (γ − q)/‖m_N − m₀‖²    β ← (N − γ)/‖y − Φm_N‖²
//
// from several starts. The data are read twice, in O(NM²) time; after one O(M³) singular
// value decomposition each step costs O(M). For a general Cov, or to fit β within
// bounds or beside known noise, use optimize.Fit on r.Model().
func (r Regression) Reestimate(ctx context.Context, d gp.Data, s *Settings) (*Result, error) {
	settings := *cmp.Or(s, &Settings{})
	if settings.Starts < 0 {
		return nil, fmt.Errorf("%w: Starts is %d; give 1 or more, or 0 for the default", fault.ErrModel, settings.Starts)
	}
	start, err := r.Condition(ctx, d)
	if err != nil {
		return nil, err
	}
	c, err := newClimber(ctx, start, settings.FixAlpha)
	if err != nil {
		return nil, err
	}
	peaks, err := c.peaks(ctx, cmp.Or(settings.Starts, 16))
	if err != nil {
		return nil, err
	}
	best := peaks[0]
	r.Prior.Alpha = best.alpha
	noise, shared := sharedNoise(r.Noise)
	e := &Result{Alpha: best.alpha, AlphaDiverged: best.alphaDiverged, BetaDiverged: best.betaDiverged}
	if shared && noise.Value > 0 {
		e.Beta = best.beta / noise.Value
	}
	if c.fitBeta {
		r.Noise = gp.NoiseVariance(1 / e.Beta)
	}
	e.Posterior, err = r.Condition(ctx, d)
	if err != nil {
		return nil, err
	}
	e.Regression = r
	e.explain(peaks)
	return e, nil
}

func (e *Result) explain(peaks []peak) {
	warn := func(format string, args ...any) {
		e.Warnings = append(e.Warnings, fault.Warn("reestimation", format, args...))
	}
	best := peaks[0]
	if e.AlphaDiverged {
		warn("alpha diverges, and was stopped at %s: the evidence is highest with no signal from this basis; "+
			"try another basis, or fix alpha", digits.Text(e.Alpha, 3))
	}
	if e.BetaDiverged {
		warn("beta diverges, and was stopped at %s: the basis passes through every row, so no noise shows; "+
			"add rows, or fix beta", digits.Text(e.Beta, 3))
	}
	if !best.settled {
		warn("alpha and beta were still moving after %d steps: the evidence is nearly flat; add rows, or fix one of them", maxSteps)
	}
	for _, other := range peaks[1:] {
		if other.settled && !other.alphaDiverged && !other.betaDiverged {
			warn("the evidence has a lower local maximum, %.6g, at alpha %.6g and beta %.6g",
				e.Posterior.Evidence().Log+other.height-best.height, other.alpha, e.Beta*other.beta/best.beta)
		}
	}
}
