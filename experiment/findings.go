package experiment

import (
	"context"
	"math"
	"slices"
	"strings"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/acquisition"
	"example.com/covary/internal/columns"
)

var unknown = frame.Float(math.NaN())

func (p *planner) report(ctx context.Context, picks []*pick) (*Report, error) {
	if err := p.reconsider(ctx); err != nil {
		return nil, err
	}
	r := p.summary()
	best := p.best()
	for _, c := range best {
		r.Best = append(r.Best, p.describe(c.run))
	}
	for m, o := range p.outcomes[:p.goals] {
		r.Goals = append(r.Goals, Goal{Name: o.column.Name(), Maximize: o.sign < 0, Noise: p.noiseOf(m, best)})
	}
	for _, next := range picks {
		r.Next = append(r.Next, p.explain(next))
	}
	var err error
	if r.Outlook, err = p.outlook(ctx); err != nil || !p.modelled || p.goals > 1 || len(best) == 0 {
		return r, err
	}
	f := acquisition.Function{Models: p.posteriors(), Score: acquisition.Expectation{Limits: p.limits()}}
	guess, err := p.space.Improve(ctx, f, best[0].x, p.openness(nil, same, true))
	if err != nil {
		return nil, err
	}
	if p.measuredLimits().Chance(p.beliefsAt(guess)) < likely { // the limits are only least unlikely there
		guess = best[0].x
	}
	r.Guess = &Prediction{r.Best[0].Inputs, p.estimates(guess, false)}
	if !slices.Equal(guess, best[0].x) {
		r.Guess.Inputs = p.point(guess)
	}
	return r, nil
}

// reconsider judges the runs afresh, allowing for the noise being unknown. The most probable fit
// serves to choose a run, as the next result corrects it. Nothing corrects a report.
func (p *planner) reconsider(ctx context.Context) (err error) {
	if !p.modelled {
		return nil
	}
	for _, o := range p.outcomes {
		if o.blend, err = o.model.Blend(ctx); err != nil {
			return err
		}
	}
	p.finished, err = p.contenders(ctx)
	return err
}

// summary starts a report with what was read.
func (s *study) summary() *Report {
	var results []*frame.Column
	for _, o := range s.outcomes {
		results = append(results, o.column)
	}
	choice := columns.Choice{X: s.inputColumns, Y: results, LeftOut: s.leftOut}
	r := &Report{
		Summary: choice.Summary(s.table, len(s.runs)), Space: s.inputs, Best: []Run{}, study: s,
		Finished: len(s.inState(Finished)), UnderWay: len(s.inState(UnderWay)), Failed: len(s.inState(GaveNone)),
		Outside:  len(s.where(func(r *run) bool { return !r.allowed })),
		Warnings: append([]gp.Warning{}, slices.Concat(s.table.Warnings(), s.warnings)...),
	}
	r.Target = strings.Join(frame.Names(results[:s.goals]), ", ")
	r.Notes = append(r.Notes, s.notes...)
	if s.spec.From != nil {
		r.Notes, r.Warnings = append(r.Notes, s.spec.From.Notes()...), append(r.Warnings, s.spec.From.Warnings()...)
	}
	return r
}

// Noise is in standard deviations of the warped results. Below slightNoise runs are ranked as they were measured.
// Below plainNoise it may be no more than detail that the kernel misses, and does not bear on the choice of a run.
const slightNoise, plainNoise = 0.005, 0.07

// best returns the front of the finished runs: by the model in each goal that is noisy, and otherwise as measured.
func (p *planner) best() []contender {
	all := slices.Clone(p.finished)
	if !p.modelled {
		for _, r := range p.where(p.counts) {
			all = append(all, contender{run: r, x: r.x, goals: make([]float64, p.goals)})
		}
	}
	for i, c := range all {
		all[i].goals = slices.Clone(c.goals)
		for m, o := range p.outcomes[:p.goals] {
			if o.model == nil || o.blend.Noise() < slightNoise {
				all[i].goals[m] = o.sign * c.run.results[m]
			}
		}
	}
	return frontOf(all)
}

func (s *study) counts(r *run) bool {
	return r.state == Finished && r.allowed && !r.wild && s.meetsLimits(r)
}

// noiseOf returns that of goal m near the best run, if it is plain or has changed which run that is.
func (p *planner) noiseOf(m int, best []contender) frame.Float {
	o := p.outcomes[m]
	if o.model == nil || o.binary || len(best) == 0 {
		return unknown
	}
	luckier := func(r *run) bool { return p.counts(r) && o.sign*r.results[m] < o.sign*best[0].run.results[m] }
	if o.blend.Noise() < slightNoise || o.blend.Noise() < plainNoise && (p.goals > 1 || !slices.ContainsFunc(p.runs, luckier)) {
		return 0
	}
	return frame.Float(o.blend.Noise() * o.model.Warp.Stretch(best[0].goals[m]))
}

func (s *study) describe(r *run) Run {
	described := Run{Row: r.row, Place: s.table.Place(r.row), State: r.state, Counts: s.counts(r)}
	for _, c := range s.inputColumns {
		described.Inputs = append(described.Inputs, cell(c, r.row))
	}
	for m, o := range s.outcomes {
		described.Results = append(described.Results, Setting{o.column.Name(), r.results[m], numberText(r.results[m])})
	}
	described.Estimates = s.estimates(r.x, false)
	return described
}

// estimates returns that of each outcome at x: of a measurement, or else of the function.
func (s *study) estimates(x []float64, measured bool) (all []Estimate) {
	for _, o := range s.outcomes {
		if o.model == nil {
			all = append(all, Estimate{o.column.Name(), unknown, unknown, unknown})
			continue
		}
		mean, one, other := o.blend.Interval(x, measured, Level)
		mean, one, other = o.sign*mean, o.sign*one, o.sign*other
		if o.binary {
			mean, one, other = min(max(mean, 0), 1), min(max(one, 0), 1), min(max(other, 0), 1)
			if measured {
				one, other = math.Round(one), math.Round(other)
			}
		}
		all = append(all, Estimate{o.column.Name(), frame.Float(mean), frame.Float(min(one, other)), frame.Float(max(one, other))})
	}
	return all
}
