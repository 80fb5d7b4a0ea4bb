package optimize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/fitting/ascent"
	"example.com/covary/internal/fitting/datastats"
	"example.com/covary/internal/fitting/hyper"
	"example.com/covary/internal/fitting/integral"
	"example.com/covary/internal/numeric/points"
	"example.com/covary/kernels/basis"
)

// ErrNotComparable marks candidates whose evidences are on different footings.
var ErrNotComparable = errors.New("evidences are not comparable")

// Candidate is a model to compare.
type Candidate struct {
	Name  string
	Model gp.Model
	// Weight is its prior probability, relative to the others'. 0 stands for 1.
	Weight float64
}

// Comparison is the outcome of [Compare].
type Comparison struct {
	// Ranking holds the candidates that could be fitted, most probable first,
	// and Failures the others.
	Ranking  []Ranked
	Failures []Failure
	// Predictor averages the candidates' predictions by their probabilities.
	Predictor gp.Predictor
	// Warnings are about the ranking. Those about a fit are in its Integral.
	Warnings []Warning
}

// Ranked is a candidate with its standing.
type Ranked struct {
	Name     string
	Integral *Integral
	// Probability is the posterior one among the ranked candidates.
	Probability float64
	// LogBayesFactor is the first-ranked candidate's integrated log evidence
	// less this one's, and Reading says that in words.
	LogBayesFactor float64
	Reading        string
}

// Failure is a candidate that could not be fitted.
type Failure struct {
	Name string
	Err  error
}

// Compare ranks the candidates by prior × integrated evidence, at the cost of
// [Marginalize] for each. One with nothing to fit is ranked by its plain
// evidence. Candidates may differ in kernel, noise, mean, transform, likelihood
// and solver, as long as all take y for a measurement, or all for a count or a label.
// They may not differ in their trend: its flat prior puts an arbitrary constant
// into the evidence. It fails only if all of them do. A nil s gives the defaults.
func Compare(ctx context.Context, candidates []Candidate, d gp.Data, s *Settings) (*Comparison, error) {
	settings, err := ascent.Checked(s)
	if err == nil {
		err = checkCandidates(candidates, d, settings.Priors)
	}
	if err != nil {
		return nil, err
	}
	c := &Comparison{}
	step := ascent.Stage(settings, "comparing", len(candidates))
	settings.Progress = nil
	var scores []float64
	var stats *datastats.Summary
	integrate := func(m gp.Model) (*Integral, error) {
		own, err := summarize(ctx, stats, m, d)
		if err != nil {
			return nil, err
		}
		stats = own
		space, err := hyper.New(m, stats, settings.Priors)
		if err != nil {
			return nil, err
		}
		return integral.OverSpace(ctx, space, settings)
	}
	for _, candidate := range candidates {
		result, err := integrate(candidate.Model)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		step()
		if err != nil {
			c.Failures = append(c.Failures, Failure{candidate.Name, err})
			continue
		}
		c.Ranking = append(c.Ranking, Ranked{Name: candidate.Name, Integral: result})
		scores = append(scores, result.LogEvidence+math.Log(cmp.Or(candidate.Weight, 1)))
		if result.Fit.Posterior.Evidence().LowerBound {
			c.Warnings = append(c.Warnings, fault.Warn(OnlyABound, "the evidence of %s is only a lower bound, so it may deserve a higher rank", candidate.Name))
		}
	}
	if len(c.Ranking) == 0 {
		return nil, fmt.Errorf("no candidate could be fitted; %s: %w", c.Failures[0].Name, c.Failures[0].Err)
	}
	c.rank(scores)
	c.warnOfUnlikeEvidences()
	for _, r := range c.Ranking {
		const inTheRunning = 0.01
		for _, w := range r.Integral.Warnings {
			if r.Probability >= inTheRunning {
				c.Warnings = append(c.Warnings, fault.Warn(w.Kind, "%s: %s", r.Name, w.Message))
			}
		}
	}
	c.warnOfOffset()
	c.Predictor, err = c.average()
	if err != nil {
		return nil, err
	}
	return c, nil
}

// warnOfOffset speaks for the best of the polynomials that are far from zero,
// since that may be why it lost. The winner's own warnings speak for it.
func (c *Comparison) warnOfOffset() {
	for place, r := range c.Ranking {
		warnings := r.Integral.Fit.Warnings
		at := slices.IndexFunc(warnings, func(w Warning) bool { return w.Kind == FarFromZero })
		if at < 0 {
			continue
		}
		if place > 0 {
			c.Warnings = append(c.Warnings, fault.Warn(FarFromZero, "%s: %s", r.Name, warnings[at].Message))
		}
		return
	}
}

// summarize returns the summary of d under m. An earlier one, unless nil, saves
// measuring the inputs again.
func summarize(ctx context.Context, earlier *datastats.Summary, m gp.Model, d gp.Data) (*datastats.Summary, error) {
	if earlier == nil {
		return datastats.New(ctx, m, d)
	}
	return earlier.For(ctx, m)
}

func checkCandidates(candidates []Candidate, d gp.Data, priors map[string]Prior) error {
	if len(candidates) == 0 {
		return fmt.Errorf("%w: there are no candidates to compare", gp.ErrModel)
	}
	if err := d.Check(); err != nil {
		return err
	}
	x, _ := points.View(d.X) // Check has read it
	var models []gp.Model
	for _, c := range candidates {
		if !(c.Weight >= 0 && c.Weight <= math.MaxFloat64) {
			return fmt.Errorf("%w: the weight of %s is %v; it must be finite and not negative", gp.ErrModel, c.Name, c.Weight)
		}
		first := candidates[0]
		if !slices.Equal(trendValues(first.Model.Trend, x), trendValues(c.Model.Trend, x)) {
			return fmt.Errorf("%w: %s and %s have different trends; give them the same one, and put the difference into the kernel, as in + linear",
				ErrNotComparable, first.Name, c.Name)
		}
		if !first.Model.Mixes(c.Model) {
			return fmt.Errorf("%w: %s and %s take y for different kinds of thing; the probability of a count or a label is never ranked against a density",
				ErrNotComparable, first.Name, c.Name)
		}
		models = append(models, c.Model)
	}
	return ascent.CheckPriors(priors, models...)
}

// trendValues identifies a trend, which may be a closure, by what it gives on some rows.
func trendValues(trend gp.Trend, x points.Set) (values []float64) {
	if trend == nil || basis.Check(trend, x.Dim) != nil {
		return nil
	}
	point, row := make([]float64, x.Dim), make([]float64, trend.Len(x.Dim))
	for _, i := range datastats.Spread(x.Len, 256) {
		trend.Eval(row, x.Point(point, i))
		values = append(values, row...)
	}
	return values
}

func (c *Comparison) rank(scores []float64) {
	order, total := points.UpTo(len(scores)), floats.LogSumExp(scores)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	unsorted := slices.Clone(c.Ranking)
	for place, i := range order {
		r := unsorted[i]
		r.Probability = math.Exp(scores[i] - total)
		r.LogBayesFactor = unsorted[order[0]].Integral.LogEvidence - r.Integral.LogEvidence
		r.Reading = "best"
		if place > 0 {
			r.Reading = reading(r.LogBayesFactor)
		}
		c.Ranking[place] = r
	}
}

// reading puts a log Bayes factor against a model into words, on Jeffreys's scale.
func reading(against float64) string {
	direction := "against"
	if against < 0 { // it lost only on its prior weight
		direction = "for"
	}
	factor := math.Exp(math.Abs(against))
	switch {
	case factor > 100:
		return "decisive evidence " + direction
	case factor > 10:
		return "strong evidence " + direction
	case factor > 3:
		return "some evidence " + direction
	default:
		return "about as good"
	}
}

// average mixes the candidates' mixtures, and drops the lightest members if there are too many.
func (c *Comparison) average() (gp.Predictor, error) {
	const negligible = 1e-6
	var members []gp.Member
	for _, r := range c.Ranking {
		for _, member := range r.Integral.Predictor.Members() {
			member.Weight *= r.Probability
			if r.Probability > negligible {
				members = append(members, member)
			}
		}
	}
	slices.SortStableFunc(members, func(a, b gp.Member) int { return cmp.Compare(b.Weight, a.Weight) })
	return gp.NewMixture(members[:min(len(members), gp.MaxMembers)]...)
}
