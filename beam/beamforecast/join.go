package beamforecast

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"example.com/covary/forecast"
)

func init() {
	register.Function1x2(keyByID)
	register.Function5x0(joinRows)
	register.Iter1[Rows]()
	register.Emitter1[Rows]()
	register.Emitter1[Problem]()
}

// join returns one element of Rows for each series, and a Problem for each whose rows do not go together.
func join(s beam.Scope, rows beam.PCollection) (series, problems beam.PCollection) {
	s = s.Scope("join")
	return beam.ParDo2(s, joinRows, beam.GroupByKey(s, beam.ParDo(s, keyByID, rows)))
}

func keyByID(r Rows) (string, Rows) { return r.key().ID(), r }

func joinRows(ctx context.Context, _ string, next func(*Rows) bool, emit func(Rows), reject func(Problem)) {
	parts := collect(next)
	// A runner delivers them in any order, which must not show in the result.
	slices.SortFunc(parts, func(a, b Rows) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Line, b.Line), slices.Compare(a.Times, b.Times),
			slices.Compare(a.Values, b.Values), cmp.Compare(a.key().String(), b.key().String()))
	})
	seriesFound.Inc(ctx, 1)
	whole := parts[0]
	whole.Times, whole.Values, whole.Regressors = nil, nil, nil
	for _, r := range parts[0].Regressors {
		whole.Regressors = append(whole.Regressors, forecast.Regressor{Name: r.Name})
	}
	for _, part := range parts {
		if err := whole.add(part); err != nil {
			seriesRejected.Inc(ctx, 1)
			reject(part.problem(BadSeries, err.Error()))
			return
		}
	}
	emit(whole)
}

func collect(next func(*Rows) bool) (all []Rows) {
	for {
		var r Rows
		if !next(&r) {
			return all
		}
		all = append(all, r)
	}
}

func (r *Rows) add(part Rows) error {
	matches := func(a, b forecast.Regressor) bool { return a.Name == b.Name && len(b.Values) == len(part.Times) }
	switch {
	case part.Dates != r.Dates:
		return errors.New("some of its times are dates, and some are plain numbers")
	case len(part.Values) != len(part.Times) || !slices.EqualFunc(r.Regressors, part.Regressors, matches):
		return errors.New("each of its times needs a value, and one of each regressor")
	}
	if len(r.Times) > 0 && len(part.Times) > 0 && part.Clock != r.Clock && slices.Max(part.Times) > slices.Max(r.Times) {
		r.Clock = part.Clock // the forecast goes on from the latest offset
	}
	r.Times, r.Values = append(r.Times, part.Times...), append(r.Values, part.Values...)
	for j, regressor := range part.Regressors {
		r.Regressors[j].Values = append(r.Regressors[j].Values, regressor.Values...)
	}
	return nil
}

func (r Rows) problem(kind, reason string) Problem {
	return Problem{Kind: kind, Series: r.key().String(), Source: r.Source, Line: r.Line, Reason: reason}
}
