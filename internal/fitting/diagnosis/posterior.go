// Package diagnosis finds the reasons to doubt a fit, its residuals or its predictions.
package diagnosis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/complete"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/internal/numeric/digits"
	"example.com/covary/kernels"
)

// ErrNilPosterior refuses a nil one.
var ErrNilPosterior = fmt.Errorf("%w: the posterior is nil", gp.ErrModel)

// Posterior is optimize.Diagnose, which documents it.
func Posterior(ctx context.Context, p *gp.Posterior) ([]gp.Warning, error) {
	if p == nil {
		return nil, ErrNilPosterior
	}
	if p.Len() == 0 {
		return nil, nil
	}
	space, err := hyper.Of(ctx, p.Model(), p.Data(), nil)
	if err != nil {
		return nil, err
	}
	return diagnose(ctx, space, p), ctx.Err()
}

// Fit returns the warnings about a posterior whose parameters were fitted in that space.
func Fit(ctx context.Context, space *hyper.Space, p *gp.Posterior) []gp.Warning {
	var hits []boundHit
	for i, value := range hyper.Values(p.Model()) {
		if low, high := space.Params[i].OnBound(value); low || high {
			hits = append(hits, newBoundHit(space, i, value, low))
		}
	}
	return slices.Concat(boundWarnings(hits), fewRowsWarning(space), diagnose(ctx, space, p))
}

// examination is a posterior under examination. Each of its checks returns the
// warnings of one kind of fault, or none.
type examination struct {
	*hyper.Space
	posterior *gp.Posterior
	signal    float64 // the kernel's mean variance at the rows
}

func diagnose(ctx context.Context, space *hyper.Space, p *gp.Posterior) []gp.Warning {
	variances, _ := kernels.Diag(p.Model().Kernel, space.Stats.Probe) // conditioning has checked both
	d := examination{space, p, stat.Mean(variances, nil)}
	return slices.Concat(d.checkRows(), d.checkFit(ctx), d.checkOffsets(), d.checkLevel(), d.checkScale(), d.checkJitter(), d.checkInducingPoints(ctx))
}

// rowsPerParameter is the fewest with which the maximum's intervals cover about what
// they claim. The study of coverage with few rows holds it to that.
const rowsPerParameter = 10

// fewRowsWarning says that the maximum of the evidence is too sure of itself, if it is.
// Intervals for labels and counts are mostly the likelihood's own scatter, and hold up.
func fewRowsWarning(space *hyper.Space) []gp.Warning {
	rows, free := space.Stats.X.Len, len(space.Free)
	if free < 2 || rows >= rowsPerParameter*free || space.Stats.Observation.Discrete {
		return nil
	}
	return []gp.Warning{fault.Warn(FewRows,
		"%d %ss are few for %d parameters, so the intervals are probably too narrow, and leave-one-out too kind; "+
			"integrate over the parameters (marginalize), or fix or share some", rows, RowNoun(space.Stats.Data.Labels), free)}
}

func (d examination) checkRows() []gp.Warning {
	y := d.Stats.Data.Y
	switch {
	case len(y) > 1 && slices.Min(y) == slices.Max(y):
		return []gp.Warning{fault.Warn(NothingToFit, "y is the same in every row, so the parameters and the intervals mean nothing")}
	case d.posterior.Evidence().Freedom < len(d.Free):
		return []gp.Warning{fault.Warn(NothingToFit,
			"there are too few rows to determine %d parameters, so the intervals cannot be trusted; add rows, or fix some", len(d.Free))}
	}
	return nil
}

// checkFit warns if the model explains too little, by either of two measures.
func (d examination) checkFit(ctx context.Context) []gp.Warning {
	evidence := d.posterior.Evidence()
	freedom := float64(evidence.Freedom)
	// Under the model, χ² has mean ν and variance 2ν.
	if evidence.ChiSquare > 3*freedom+6*math.Sqrt(2*freedom) && freedom > 0 && !evidence.Discrete {
		return []gp.Warning{fault.Warn(Misfit,
			"the residuals are %s times as large as the model allows, so its intervals are too narrow; let the noise be fitted, or raise it",
			digits.Text(math.Sqrt(evidence.ChiSquare/freedom), 2))}
	}
	gain := evidence.Log - d.evidenceWithoutSignal(ctx)
	if d.signal > 0 && gain < d.gainFromLuck() && !d.predictsDespiteItsPrior(ctx) {
		return []gp.Warning{fault.Warn(AllNoise,
			"the model explains the data hardly better than noise alone does (its log evidence differs by %+.1f); "+
				"there may be no signal, or the kernel or the columns may be wrong", math.Round(10*gain)/10+0)} // adding 0 turns −0 into 0
	}
	return nil
}

// predictsDespiteItsPrior reports whether a kernel of fixed variance predicts rows that
// it has not seen. Too wide a prior costs more evidence than a real signal wins.
func (d examination) predictsDespiteItsPrior(ctx context.Context) bool {
	if d.HasFreeAmplitude() {
		return false
	}
	residuals := HeldOutResiduals(ctx, d.posterior.Model(), d.Stats.Data)
	if residuals == nil {
		return false
	}
	meanSquare := floats.Dot(residuals, residuals) / float64(len(residuals))
	return meanSquare < 0.75*stat.Variance(d.Stats.Residual, nil)
}

func (d examination) checkOffsets() (warnings []gp.Warning) {
	for _, offset := range d.Offsets(d.Tree) {
		c, name := d.Stats.Columns[offset.Column], fmt.Sprintf("column %d", offset.Column)
		if inputs := d.Stats.Data.Labels.Inputs; len(inputs) > 0 {
			name = cmp.Or(inputs[offset.Column].Name, name)
		}
		// The middle, to as many digits as the span makes matter.
		unit := math.Pow(10, math.Floor(math.Log10(c.Span/4)))
		middle := math.Round(c.Mean/unit) * unit
		warnings = append(warnings, fault.Warn(FarFromZero,
			"%s takes its powers about zero, but %s lies far from zero, from %.10g to %.10g, where they are nearly the same line; "+
				"the fit may miss the curvature, and degrees cannot be compared; centre the column by subtracting %.10g",
			offset.Leaf.Name, name, c.Min, c.Max, middle))
	}
	return warnings
}

func (d examination) checkLevel() []gp.Warning {
	level, sd := stat.PopMeanStdDev(d.Stats.Residual, nil)
	hasLevel := slices.ContainsFunc(d.Tree.Summands(), func(n *tree.Node) bool {
		return n.Constant && (d.IsFree(n.From) || n.Own[0].Value > level*level/10)
	})
	if d.Model.Trend != nil || hasLevel || math.Abs(level) <= 2*sd {
		return nil
	}
	return []gp.Warning{fault.Warn(WrongLevel,
		"the data lie %s from the model's mean and spread by only %s, and there is no trend to carry that level; use a constant trend",
		digits.Text(level, 4), digits.Text(sd, 3))}
}

func (d examination) checkScale() []gp.Warning {
	variance := d.Stats.Variance
	farOff := d.signal > 0 && (d.signal < variance/10 || d.signal > 100*variance)
	if !farOff || d.HasFreeAmplitude() {
		return nil
	}
	return []gp.Warning{fault.Warn(WrongScale,
		"the kernel's variance is %s against the data's %s, and is not fitted; give it a variance that is free, as in 1*rbf",
		digits.Text(d.signal, 3), digits.Text(variance, 3))}
}

func (d examination) checkJitter() []gp.Warning {
	jitter := d.posterior.Jitter()
	if jitter == 0 {
		return nil
	}
	return []gp.Warning{fault.Warn(Jittered,
		"the covariance could be factorised only after raising its diagonal by %g of itself; add noise, or use a rougher kernel", jitter)}
}

// gainFromLuck is about the most log evidence that fitting wins from pure noise.
// A free period gets a try at every frequency that the data can tell apart, and
// a change point at every place, though neighbouring tries are nearly the same.
func (d examination) gainFromLuck() float64 {
	gain := 2.0
	for _, i := range d.Free {
		switch p := d.Params[i]; p.Kind {
		case kernels.Period:
			gain += math.Log(d.Sensitivity(i, p.Typical.Low))
		case kernels.Location:
			gain += 2
		default:
		}
	}
	return gain
}

// evidenceWithoutSignal returns the log evidence of the model without its kernel,
// with its own noise or with enough to explain everything, whichever is better.
func (d examination) evidenceWithoutSignal(ctx context.Context) float64 {
	m, best := datastats.WithoutSignal(d.posterior.Model(), d.Stats.Data), math.Inf(-1)
	noisy := m
	noisy.Noise = nil
	models := []gp.Model{complete.WithTotalNoise(noisy, d.Stats), m}
	noiseParams := len(d.Params) - d.Tree.To
	oneFreeNoise := m.Likelihood == nil && noiseParams == 1 && len(d.FreeNoises()) == 1
	if oneFreeNoise && !d.Stats.HasKnownNoise() {
		models = models[:1] // without a kernel, the data's variance is the best constant noise
	}
	for _, m := range models {
		p, err := m.Condition(ctx, d.Stats.Data)
		if err == nil {
			best = max(best, p.Evidence().Log)
		}
	}
	return best
}
