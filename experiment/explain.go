package experiment

import (
	"fmt"
	"math"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/internal/bayesopt/acquisition"
	"example.com/covary/internal/bayesopt/surrogate"
)

// explain says what is expected of a pick, and why it was made.
func (p *planner) explain(next *pick) Suggestion {
	s := Suggestion{Prediction: Prediction{p.point(next.x), p.estimates(next.x, true)}, ChanceBetter: unknown, ChanceAllowed: unknown}
	if !p.modelled {
		s.Reason, s.Why = Fill, "it fills the space evenly: "+p.whyNoModel()
		if next.repeat {
			s.Reason, s.Why = Repeat, "every combination has been run, so this one is repeated"
		}
		return s
	}
	beliefs := p.beliefsAt(next.x)
	allowed := p.chanceAllowed(beliefs)
	s.ChanceAllowed = frame.Float(allowed)
	if len(p.finished) == 0 && slices.ContainsFunc(p.outcomes, (*outcome).isLimited) {
		s.Reason, s.Why = Seek, "no run has met the limits yet, and this one has "+chance(allowed)+" of meeting them"
		return s
	}
	if len(p.finished) == 0 {
		s.Reason, s.Why = Explore, "no run so far lies in today's space, and by those outside it this is the most promising point"
		return s
	}
	if goal := p.outcomes[0]; p.goals == 1 && goal.binary {
		s.Reason, s.Why = Explore, fmt.Sprintf("it looks for where %s is likely to be %v", goal.column.Name(), (1-goal.sign)/2)
		return s
	}
	better := acquisition.Chance(p.unbeaten(p.finished), beliefs)
	s.ChanceBetter = frame.Float(allowed * better)
	s.Reason, s.Why = why(next, better)
	s.Why += "; it has " + chance(allowed*better) + " of " + map[bool]string{true: "beating the best so far", false: "improving the front"}[p.goals == 1]
	if len(p.limits()) > 0 {
		s.Why += ", and " + chance(allowed) + " of " + p.allowedMeans()
	}
	return s
}

// beliefsAt returns that of each posterior at x, with the doubt that a report allows for.
func (s *study) beliefsAt(x []float64) (beliefs []surrogate.Normal) {
	for _, posterior := range s.posteriors() {
		belief, _ := posterior.At(x)
		belief.SD *= overconfidence
		beliefs = append(beliefs, belief)
	}
	return beliefs
}

func why(next *pick, better float64) (Reason, string) {
	// A point is near the best if the model has it within about half a standard deviation of that.
	const fairChance = 0.3
	switch {
	case next.repeat:
		return Repeat, "every combination has been run, and this is the one most worth repeating"
	case better >= fairChance:
		return Refine, "the model expects a good result here"
	}
	return Explore, "it explores where the model is unsure"
}

func (s *study) allowedMeans() string {
	switch {
	case s.failure == nil:
		return "meeting the limits"
	case !slices.ContainsFunc(s.outcomes, (*outcome).isLimited):
		return "giving a result"
	}
	return "giving a result within the limits"
}

func (s *study) whyNoModel() string {
	ended := len(s.runs) - len(s.inState(UnderWay))
	switch {
	case ended < s.designSize():
		return fmt.Sprintf("a model takes over after %d results", s.designSize())
	case len(s.inState(Finished)) < fewestResults:
		return fmt.Sprintf("a model needs %d runs that did not fail", fewestResults)
	}
	return "a model needs results that differ"
}

// chance words a probability, and claims no certainty.
func chance(p float64) string {
	switch {
	case p < 0.01:
		return "under a 1% chance"
	case p > 0.95:
		return "over a 95% chance"
	}
	percent, article := int(math.Round(100*p)), "a"
	if percent == 8 || percent == 11 || percent == 18 || percent/10 == 8 {
		article = "an"
	}
	return fmt.Sprintf("%s %d%% chance", article, percent)
}
