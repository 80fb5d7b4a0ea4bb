package experiment

import (
	"context"
	"math"

	"example.com/covary/internal/bayesopt/acquisition"
	"example.com/covary/internal/bayesopt/surrogate"
)

// Next to a region that fails, the goal's model promises far more than anywhere else and is never corrected, so an
// honest chance of 1% would draw run after run. The model of failure is therefore taken to be surer than it is, and may
// go only failureShare of the way from what it says of the finished runs to a sure failure. A smaller share wastes
// fewer runs beside an optimum on the region's edge, and comes less near to it.
const failureDoubt, failureShare = 0.3, 0.2

// fitFailure regresses on 1 for a failure and −1 for a result. Runs that fail at random are then noise.
func (s *study) fitFailure(ctx context.Context) (err error) {
	d := surrogate.Data{Axes: s.space.Axes}
	for _, r := range s.where(func(r *run) bool { return r.state != UnderWay }) {
		d.X, d.Y = append(d.X, r.x), append(d.Y, map[State]float64{Finished: -1, GaveNone: 1}[r.state])
	}
	if s.failure, err = surrogate.FitPlain(ctx, d); err != nil {
		return err
	}
	finished, err := s.failure.Predict(ctx, pointsOf(s.inState(Finished)))
	usual := 0.0
	for _, belief := range finished {
		usual += belief.Mean / float64(len(finished))
	}
	s.safe = usual + failureShare*(s.failure.Warp.Apply(1)-usual)
	return err
}

// limits returns those on the outcomes' models, and the one on the model of failure.
func (s *study) limits() acquisition.Limits {
	if s.failure == nil {
		return s.measuredLimits()
	}
	return append(s.measuredLimits(), acquisition.Limit{Model: len(s.outcomes), Low: math.Inf(-1), High: s.safe, Doubt: failureDoubt})
}

// chanceAllowed returns the plain probability that a run gives a result, and that this meets the limits.
func (s *study) chanceAllowed(beliefs []surrogate.Normal) float64 {
	chance := s.measuredLimits().Chance(beliefs)
	if s.failure == nil {
		return chance
	}
	failure := beliefs[len(s.outcomes)]
	failure.SD = math.Hypot(failure.SD, s.failure.Noise())
	return chance * acquisition.Limits{{Low: math.Inf(-1), High: s.failure.Warp.Apply(0), Doubt: 1}}.Chance([]surrogate.Normal{failure})
}
