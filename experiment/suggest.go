package experiment

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/internal/bayesopt/acquisition"
	"example.com/covary/internal/bayesopt/surrogate"
	"example.com/covary/internal/fault"
	"example.com/covary/internal/files/safetext"
)

// Suggest returns the next runs, and what those so far have shown. The table has a column
// for each input and each result, and may have no rows. A nil table has none.
func Suggest(ctx context.Context, runs *frame.Frame, spec *Spec) (*Report, error) {
	s, err := newStudy(runs, spec)
	if err != nil {
		return nil, err
	}
	p := &planner{study: s, modelled: s.canModel(), planned: pointsOf(s.inState(UnderWay))}
	if p.modelled {
		if err := s.fit(ctx); err != nil {
			return nil, err
		}
		if p.finished, err = s.contenders(ctx); err != nil {
			return nil, err
		}
	}
	var picks []*pick
	for len(picks) < max(1, spec.Count) {
		next, err := p.next(ctx)
		if err != nil {
			return nil, err
		}
		if next == nil {
			break
		}
		picks, p.planned = append(picks, next), append(p.planned, next.x)
	}
	if len(picks) < max(1, spec.Count) {
		return nil, s.noneLeft(len(picks))
	}
	return p.report(ctx, picks)
}

// planner chooses one run after another, each as if the earlier ones were under way.
type planner struct {
	*study
	modelled bool
	finished []contender
	planned  [][]float64
}

// pick is a point that was chosen.
type pick struct {
	x      []float64
	repeat bool // it has been run before
}

// Runs that go side by side differ by a hundredth of some range, while there is room for that. Two are the same run
// if they differ by no more than rounding.
const apart, same = 0.01, 1e-9

// next returns nil if no point is left.
func (p *planner) next(ctx context.Context) (*pick, error) {
	// Each draw depends on the number of rows alone, so a batch is what single calls would give.
	rng := rand.New(rand.NewPCG(p.spec.Seed, uint64(len(p.runs)-len(p.inState(UnderWay))+len(p.planned))))
	for _, rule := range []struct {
		distance float64
		repeat   bool
	}{{apart, false}, {same, false}, {same, true}} {
		if p.spec.From != nil && (rule.repeat || rule.distance == apart) {
			continue
		}
		x, err := p.choose(ctx, rng, p.openness(p.planned, rule.distance, rule.repeat))
		if err != nil || x != nil {
			return &pick{x, rule.repeat}, err
		}
	}
	return nil, nil
}

// openness returns the test of whether a point may be suggested: it keeps its distance
// from the planned and the failed runs, and is no finished run unless it may repeat one.
func (s *study) openness(planned [][]float64, distance float64, repeat bool) func(x []float64) bool {
	barred, done := slices.Concat(planned, pointsOf(s.inState(GaveNone))), pointsOf(s.inState(Finished))
	return func(x []float64) bool {
		return !slices.ContainsFunc(barred, func(y []float64) bool { return s.space.Near(x, y, distance) }) &&
			(repeat || !slices.ContainsFunc(done, func(y []float64) bool { return s.space.Near(x, y, same) }))
	}
}

func (p *planner) choose(ctx context.Context, rng *rand.Rand, open func([]float64) bool) (x []float64, err error) {
	if !p.modelled {
		earlier := pointsOf(p.where(func(r *run) bool { return r.allowed && r.state != UnderWay }))
		return p.space.Fill(rng, slices.Concat(earlier, p.planned), open), ctx.Err()
	}
	f := acquisition.Function{Score: p.limits()}
	if f.Models, err = p.believing(ctx); err != nil {
		return nil, err
	}
	rivals, err := p.rivals(ctx)
	if err != nil {
		return nil, err
	}
	if len(rivals) > 0 {
		noise := p.outcomes[0].model.Noise()
		if p.goals > 1 || noise < plainNoise {
			noise = 0
		}
		f.Score = acquisition.NewImprovement(p.unbeaten(rivals), p.limits(), noise)
	}
	x, _, err = p.space.Maximize(ctx, rng, f, p.hints(rivals), open)
	return x, err
}

// believing returns the posteriors with nothing left to learn where a run is planned, or has failed.
func (p *planner) believing(ctx context.Context) (posteriors []surrogate.Predictor, err error) {
	posteriors = p.posteriors()
	for m, o := range p.outcomes {
		if posteriors[m], err = o.model.Believe(ctx, slices.Concat(p.planned, pointsOf(p.inState(GaveNone)))); err != nil {
			return nil, err
		}
	}
	return posteriors, nil
}

// likely is the least chance at which a point is expected to meet the limits.
const likely = 0.5

// rivals returns what the next run has to beat: the finished runs, and the planned ones that are likely to meet the limits.
func (p *planner) rivals(ctx context.Context) ([]contender, error) {
	x := slices.DeleteFunc(slices.Clone(p.planned), func(x []float64) bool {
		return slices.ContainsFunc(p.runs, func(r *run) bool { return !r.allowed && slices.Equal(r.x, x) })
	})
	if len(p.finished) == 0 { // runs outside today's space show what to expect at its edge
		for _, r := range p.where(func(r *run) bool { return r.state == Finished && !r.allowed }) {
			x = append(x, p.space.Nearest(r.x))
		}
	}
	expected, err := p.contendersAt(ctx, x, nil, likely)
	if len(expected)+len(p.finished) == 0 && !slices.ContainsFunc(p.outcomes, (*outcome).isLimited) && err == nil {
		expected, err = p.contendersAt(ctx, pointsOf(p.inState(Finished)), nil, 0)
	}
	return slices.Concat(p.finished, expected), err
}

func (s *study) noneLeft(found int) error {
	const why = "have been run or are under way"
	switch {
	case found > 0:
		return fault.Errorf(gp.ErrData, "only %s left for a batch of %d, as the others %s: lower %v",
			map[bool]string{true: "1 candidate is", false: safetext.Count(found, "candidate") + " are"}[found == 1], s.spec.Count, why, fault.Use("Count", ""))
	case s.spec.From != nil:
		return fault.Errorf(gp.ErrData, "no candidate is left: all %d in %s %s", len(s.space.Pool), s.spec.From.Source(), why)
	}
	return fault.Errorf(gp.ErrData, "no candidate is left: every combination of the inputs is under way, or has failed")
}
