package experiment

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/covary/internal/bayesopt/acquisition"
	"example.com/covary/internal/bayesopt/surrogate"
)

// contender is a point that a new run has to beat.
type contender struct {
	run   *run // nil for one that is only planned
	x     []float64
	goals []float64 // the models' means, as luck is no achievement
}

// contenders returns the finished runs in today's space that meet the limits. One that
// the models all but rule out has met them by luck, and does not count.
func (s *study) contenders(ctx context.Context) ([]contender, error) {
	const leastChance = 0.1
	runs := s.where(s.counts)
	found, err := s.contendersAt(ctx, pointsOf(runs), runs, leastChance)
	if len(found) == 0 && err == nil {
		return s.contendersAt(ctx, pointsOf(runs), runs, 0)
	}
	return found, err
}

// contendersAt returns those of some points that have at least the given chance to meet the limits.
func (s *study) contendersAt(ctx context.Context, x [][]float64, runs []*run, leastChance float64) (found []contender, err error) {
	all, err := surrogate.Beliefs(ctx, s.posteriors(), x)
	limits := s.limits()
	if runs != nil { // they did not fail
		limits = s.measuredLimits()
	}
	for i, b := range all {
		if limits.Chance(b) < leastChance {
			continue
		}
		c := contender{x: x[i]}
		if runs != nil {
			c.run = runs[i]
		}
		for _, goal := range b[:s.goals] {
			c.goals = append(c.goals, goal.Mean)
		}
		found = append(found, c)
	}
	return found, err
}

func goalsOf(contenders []contender) (goals [][]float64) {
	for _, c := range contenders {
		goals = append(goals, c.goals)
	}
	return goals
}

// frontOf returns the contenders that no other beats.
func frontOf(contenders []contender) (front []contender) {
	for _, i := range acquisition.Front(goalsOf(contenders)) {
		front = append(front, contenders[i])
	}
	return front
}

// hints returns the points around which a better one is most likely.
func (s *study) hints(contenders []contender) (x [][]float64) {
	const few = 3
	leaders := frontOf(contenders)
	if s.goals == 1 {
		leaders = slices.Clone(contenders)
		slices.SortStableFunc(leaders, func(a, b contender) int { return slices.Compare(a.goals, b.goals) })
		leaders = leaders[:min(few, len(leaders))]
	}
	for _, c := range leaders {
		x = append(x, c.x)
	}
	return x
}

// The front is sought beyond its present ends: by a share of its extent, and at least by some standard
// deviations of the results. With 0.1 it grew too slowly to reach its ends; more spends runs on useless extremes.
const frontMargin, leastFrontMargin = 0.5, 0.3

// unbeaten returns the results that would improve on the contenders, as boxes on the models' scales.
func (s *study) unbeaten(contenders []contender) []acquisition.Box {
	front := goalsOf(frontOf(contenders))
	ideal, reference := make([]float64, s.goals), make([]float64, s.goals)
	for goal := range reference {
		values := make([]float64, len(front))
		for i := range front {
			values[i] = front[i][goal]
		}
		ideal[goal] = floats.Min(values)
		reference[goal] = floats.Max(values) + max(frontMargin*(floats.Max(values)-ideal[goal]), leastFrontMargin)
	}
	return acquisition.Unbeaten(front, reference)
}
