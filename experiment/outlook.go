package experiment

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/internal/bayesopt/acquisition"
	"example.com/covary/internal/numeric/digits"
)

// An expected improvement is not worth a run below settledGain, in standard deviations of the warped results, or below
// settledShare of the way from an ordinary result to the best. A study is called settled only after runsPerInput
// beyond its design: with fewer, a calm model has merely seen little.
const settledGain, settledShare, runsPerInput = 0.002, 0.0005, 5

func (s *study) enoughRuns() int { return s.designSize() + runsPerInput*len(s.inputs) }

// overconfidence multiplies the models' doubt in a chance or an expected gain, as their lengths are taken as known.
const overconfidence = 1.5

// outlook says what the most promising run would add to the finished ones, if the models are less sure than they seem.
func (p *planner) outlook(ctx context.Context) (Outlook, error) {
	o := Outlook{Gain: unknown}
	switch {
	case !p.modelled:
		o.Text = "it is too early to say what more runs would gain"
		return o, nil
	case len(p.finished) == 0:
		o.Text = "go on, as no run so far lies in the space and meets the limits"
		return o, nil
	case p.goals == 1 && p.outcomes[0].binary:
		o.Text = p.outcomes[0].column.Name() + " has been only 0 or 1, so the model gives rough chances: a result with degrees would tell it more"
		return o, nil
	}
	boxes := p.unbeaten(p.finished)
	score := acquisition.Doubtful{Of: acquisition.NewImprovement(boxes, p.limits(), 0), Factor: overconfidence}
	f, rng := acquisition.Function{Models: p.posteriors(), Score: score}, rand.New(rand.NewPCG(p.spec.Seed, 0))
	x, logGain, err := p.space.Maximize(ctx, rng, f, p.hints(p.finished), p.openness(nil, same, false))
	little, expected := logGain < math.Log(settledGain), ""
	if x == nil {
		o.Text = "every combination has been run, so more runs can only tell the best ones apart"
		return o, err
	}
	if goal := p.outcomes[0]; p.goals == 1 {
		o.Gain = frame.Float(math.Exp(logGain) * goal.model.Warp.Stretch(boxes[0].High[0]))
		little = little || float64(o.Gain) < settledShare*p.gained()
		expected = fmt.Sprintf(": one more is expected to improve %s by about %s", goal.column.Name(), digits.Text(float64(o.Gain), 2))
	}
	switch {
	case !little:
		o.Text = "more runs may well gain" + expected
	case len(p.inState(Finished)) < p.enoughRuns():
		o.Text = "the model sees little more to gain, but has too few runs to be trusted on that"
	default:
		o.Settled, o.Text = true, "more runs are unlikely to gain much, unless there is a narrow peak that none has come near"
	}
	return o, nil
}

// gained returns how far the best result of the first goal lies from an ordinary one, which a quarter of the runs fall short of.
func (p *planner) gained() float64 {
	var results []float64
	for _, c := range p.finished {
		results = append(results, p.outcomes[0].sign*c.run.results[0])
	}
	slices.Sort(results)
	return results[3*len(results)/4] - results[0]
}
