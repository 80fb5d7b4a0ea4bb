package beamforecast

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"example.com/covary/forecast"
	"example.com/covary/internal/numeric/parallel"
)

func init() {
	register.DoFn5x1[context.Context, Rows, func(*[]byte) bool, func(Result), func(Problem), error](&forecastFn{})
	register.Iter1[[]byte]()
	register.Emitter1[Result]()
}

// Forecast turns a collection of [Rows] into a [Result] for each series. One that has none gets a [Problem]
// instead, and the others go on. Of the spec, the names of columns play no part.
//
// Like Beam's own transforms it panics if it cannot be built, which is when [Check] fails.
func Forecast(s beam.Scope, spec *forecast.Spec, rows beam.PCollection) (results, problems beam.PCollection) {
	s = s.Scope("covary.Forecast")
	text, err := encodeSpec(spec)
	if err != nil {
		panic(err)
	}
	series, mismatched := join(s, rows)
	shared, doubts := learn(s, text, series)
	results, failed := beam.ParDo2(s, &forecastFn{Spec: text}, series, beam.SideInput{Input: shared})
	return results, beam.Flatten(s, mismatched, doubts, failed)
}

type forecastFn struct {
	Spec string

	spec   *forecast.Spec
	shared *forecast.Shared
}

// load reads the side input once, and not for each series.
func (f *forecastFn) load(side func(*[]byte) bool) (err error) {
	if f.shared != nil {
		return nil
	}
	var text []byte
	if !side(&text) {
		return errors.New("what the series share has not arrived")
	}
	if f.spec, err = decodeSpec(f.Spec); err != nil {
		return err
	}
	return json.Unmarshal(text, &f.shared)
}

func (f *forecastFn) ProcessElement(ctx context.Context, r Rows, shared func(*[]byte) bool, emit func(Result), report func(Problem)) error {
	if err := f.load(shared); err != nil {
		return err
	}
	series := r.series()
	found := f.forecast(parallel.Serial(ctx), series) // the runner keeps the cores busy
	if err := ctx.Err(); err != nil {
		return err
	}
	if found.Err != nil {
		seriesRejected.Inc(ctx, 1)
		report(r.problem(BadSeries, found.Err.Error()))
		return nil
	}
	result := Result{Key: r.Key, Header: forecast.Header(series, f.spec)}
	for _, row := range found.Forecast {
		step := Step{Time: row.Time, Mean: float64(row.Mean), Median: float64(row.Median), Lower: float64(row.Lower), Upper: float64(row.Upper)}
		for _, name := range result.Header[len(result.Header)-len(f.spec.Quantiles):] {
			step.Quantiles = append(step.Quantiles, float64(row.Quantiles[name]))
		}
		result.Steps = append(result.Steps, step)
	}
	seriesForecast.Inc(ctx, 1)
	emit(result)
	if len(found.Warnings) > 0 {
		seriesInDoubt.Inc(ctx, 1)
	}
	for _, w := range found.Warnings {
		report(r.problem(Warning, w.Message))
	}
	return nil
}

// forecast keeps one series in a million from ending the job, even by a fault of ours.
func (f *forecastFn) forecast(ctx context.Context, series forecast.Series) (found *forecast.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			found = &forecast.Result{Err: fmt.Errorf("internal error, please report it: %v", cause)}
		}
	}()
	return f.shared.Forecast(ctx, series, f.spec)
}
