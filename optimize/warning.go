package optimize

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

// Warning is a reason to doubt a result.
type Warning struct {
	Kind WarningKind
	// Message is a sentence that says what was seen and what to do.
	Message string
}

// String returns the message.
func (w Warning) String() string { return w.Message }

// WarningKind tells warnings apart. More kinds may be added.
type WarningKind string

// The kinds of warning.
const (
	AtBound         WarningKind = "at_bound"         // a parameter ended on a limit
	NothingToFit    WarningKind = "nothing_to_fit"   // y does not vary, or the rows are too few
	AllNoise        WarningKind = "all_noise"        // the kernel explains nothing
	WrongLevel      WarningKind = "wrong_level"      // the data are far from zero, and there is no trend
	WrongScale      WarningKind = "wrong_scale"      // the kernel's variance is far off, and is not fitted
	Misfit          WarningKind = "misfit"           // the residuals are far larger than the variances allow
	NotConverged    WarningKind = "not_converged"    // the steps ran out
	Jittered        WarningKind = "jittered"         // the covariance needed jitter
	TooFewPoints    WarningKind = "too_few_points"   // the inducing points miss too much
	PoorIntegration WarningKind = "poor_integration" // the integral over the parameters is rough
	OnlyABound      WarningKind = "only_a_bound"     // a ranked evidence is a lower bound
	Interrupted     WarningKind = "interrupted"      // a search stopped early
)

func warn(kind WarningKind, format string, args ...any) Warning {
	return Warning{kind, fmt.Sprintf(format, args...)}
}

func (sp *space) boundWarning(p kernels.Param, low bool) Warning {
	side, own := "upper", p.Max > 0
	if low {
		side, own = "lower", p.Min > 0
	}
	reading := "the data do not pin it down; fix it, or try another kernel"
	switch {
	case own:
		reading = "the data pull it further; widen the bound if that is plausible"
	case p.Name == "noise" && low && sp.survey.hasKnownNoise():
		reading = "the known errors explain all of the scatter"
	case p.Name == "noise" && low:
		reading = "the data look free of noise, or the kernel is taking the noise for signal"
	case p.Kind == kernels.Variance && low:
		reading = "that part adds nothing and can be dropped"
	case p.Kind == kernels.Variance:
		reading = "that part is imitating a line or a polynomial; add linear or polynomial to the kernel"
	case strings.HasPrefix(p.Name, "periodic") && p.Kind == kernels.Unitless && !low:
		reading = "the cycle is a pure wave, which cosine says more simply"
	case p.Kind == kernels.Length && !low:
		reading = "this part hardly changes along that input"
	}
	return warn(AtBound, "%s ended on its %s bound, %.4g: %s", p.Name, side, p.Value, reading)
}

// Diagnose returns the warnings about a posterior that need no fit: a kernel
// that explains nothing, a level or scale out of the model's reach, jitter, and
// too few inducing points. The results of [Fit] include them. It takes
// O(N log N) time.
func Diagnose(ctx context.Context, p *gp.Posterior) ([]Warning, error) {
	if p.Len() == 0 {
		return nil, nil
	}
	sp, err := examine(ctx, p.Model(), p.Data())
	if err != nil {
		return nil, err
	}
	return sp.diagnose(ctx, p), ctx.Err()
}

func (sp *space) diagnose(ctx context.Context, p *gp.Posterior) (warnings []Warning) {
	s, m, evidence := sp.survey, p.Model(), p.Evidence()
	variances, _ := kernels.Diag(m.Kernel, s.probe) // conditioning has checked both
	signal := stat.Mean(variances, nil)
	freedom := float64(evidence.Freedom)
	if s.x.Len > 1 && slices.Min(s.data.Y) == slices.Max(s.data.Y) {
		warnings = append(warnings, warn(NothingToFit, "y is the same in every row, so the parameters and the intervals mean nothing"))
	} else if evidence.Freedom < len(sp.free) {
		warnings = append(warnings, warn(NothingToFit,
			"there are too few rows to determine %d parameters, so the intervals cannot be trusted; add rows, or fix some", len(sp.free)))
	}
	if evidence.ChiSquare > 3*freedom+6*math.Sqrt(2*freedom) && freedom > 0 {
		warnings = append(warnings, warn(Misfit,
			"the residuals are %.2g times as large as the model allows, so its intervals are too narrow; let the noise be fitted, or raise it",
			math.Sqrt(evidence.ChiSquare/freedom)))
	} else if gain := evidence.Log - s.evidenceWithoutSignal(ctx, m); signal > 0 && gain < sp.gainFromLuck() {
		warnings = append(warnings, warn(AllNoise,
			"the model explains the data hardly better than noise alone does (its log evidence differs by %+.1f); "+
				"there may be no signal, or the kernel or the columns may be wrong", gain))
	}
	level, sd := stat.PopMeanStdDev(s.residual, nil)
	hasLevel := slices.ContainsFunc(sp.tree.summands(), func(p *part) bool {
		return p.node.Name == "constant" && (sp.isFree(p.from) || p.node.Params[0].Value > level*level/10)
	})
	if m.Trend == nil && !hasLevel && math.Abs(level) > 2*sd {
		warnings = append(warnings, warn(WrongLevel,
			"the data lie %.4g from the model's mean and spread by only %.3g, and there is no trend to carry that level; use a constant trend",
			level, sd))
	}
	if dials, _ := sp.tree.dials(sp.isFree); len(dials) == 0 && signal > 0 && (signal < s.variance/10 || signal > 100*s.variance) {
		warnings = append(warnings, warn(WrongScale,
			"the kernel's variance is %.3g against the data's %.3g, and is not fitted; give it a variance that is free, as in 1*rbf",
			signal, s.variance))
	}
	if p.Jitter() > 0 {
		warnings = append(warnings, warn(Jittered,
			"the covariance could be factorised only after raising its diagonal by %g of itself; add noise, or use a rougher kernel", p.Jitter()))
	}
	if missed := evidence.Unexplained * signal; evidence.LowerBound && missed > 0.1*s.typicalNoise(m) {
		warnings = append(warnings, warn(TooFewPoints,
			"the inducing points leave %.2g%% of the prior variance unexplained, %.2g times the noise, so detail is lost and the noise "+
				"is overstated; use more inducing points", 100*evidence.Unexplained, missed/s.typicalNoise(m)))
	}
	return warnings
}

// gainFromLuck is about the most log evidence that fitting wins from pure noise.
// A free period gets a try at every frequency that the data can tell apart.
func (sp *space) gainFromLuck() float64 {
	gain := 2.0
	for _, i := range sp.free {
		if sp.params[i].Kind == kernels.Period {
			gain += math.Log(sp.cycles(i, sp.roles[i].typical.low))
		}
	}
	return gain
}

// typicalNoise returns the mean noise variance of the rows, on the model's scale.
func (s *survey) typicalNoise(m gp.Model) (variance float64) {
	rows, point := spread(s.x.Len, 256), make([]float64, s.x.Dim)
	for _, i := range rows {
		if m.Noise != nil {
			variance += m.Noise.At(s.x.Point(point, i))
		}
		if len(s.data.NoiseVar) > 0 && m.Transform == gp.LogTransform {
			variance += s.data.NoiseVar[i] / (s.data.Y[i] * s.data.Y[i])
		} else if len(s.data.NoiseVar) > 0 {
			variance += s.data.NoiseVar[i]
		}
	}
	return variance / float64(len(rows))
}

// evidenceWithoutSignal returns the log evidence of m without its kernel, with
// its own noise or with enough to explain everything, whichever is better.
func (s *survey) evidenceWithoutSignal(ctx context.Context, m gp.Model) float64 {
	m, best := withoutSignal(m, s.data), math.Inf(-1)
	for _, m.Noise = range []gp.Noise{m.Noise, gp.NoiseVariance(s.variance)} {
		if p, err := m.Condition(ctx, s.data); err == nil {
			best = max(best, p.Evidence().Log)
		}
	}
	return best
}
