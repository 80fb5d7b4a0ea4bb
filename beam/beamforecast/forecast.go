package beamforecast

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"example.com/covary/forecast"
	"example.com/covary/internal/numeric/parallel"
)

func init() {
	register.DoFn4x1[context.Context, batch, func(Result), func(Problem), error](&forecastFn{})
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
	results, failed := beam.ParDo2(s, &forecastFn{Spec: text}, inBatches(s, series, shared))
	return results, beam.Flatten(s, mismatched, doubts, failed)
}

type forecastFn struct{ Spec string }

func (f *forecastFn) ProcessElement(ctx context.Context, b batch, emit func(Result), report func(Problem)) error {
	spec, err := decodeSpec(f.Spec)
	if err != nil {
		return err
	}
	var shared forecast.Shared
	if err := json.Unmarshal(b.Shared, &shared); err != nil {
		return err
	}
	found := make([]*forecast.Result, len(b.Series))
	err = parallel.For(ctx, len(b.Series), func(ctx context.Context, i int) error { // Prism runs one bundle at a time
		found[i] = forecastOne(ctx, &shared, b.Series[i].series(), spec)
		return ctx.Err()
	})
	for i := 0; err == nil && i < len(found); i++ {
		deliver(ctx, b.Series[i], found[i], spec, emit, report)
	}
	return err
}

// deliver sends what was found of a series to the two outputs, and counts it.
func deliver(ctx context.Context, r Rows, found *forecast.Result, spec *forecast.Spec, emit func(Result), report func(Problem)) {
	if found.Err != nil {
		seriesRejected.Inc(ctx, 1)
		report(r.problem(BadSeries, found.Err.Error()))
		return
	}
	result := Result{Key: r.Key, Header: forecast.Header(r.series(), spec)}
	for _, row := range found.Forecast {
		step := Step{Time: row.Time, Mean: float64(row.Mean), Median: float64(row.Median), Lower: float64(row.Lower), Upper: float64(row.Upper)}
		for _, name := range result.Header[len(result.Header)-len(spec.Quantiles):] {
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
}

// forecastOne keeps one series in a million from ending the job, even by a fault of ours.
func forecastOne(ctx context.Context, shared *forecast.Shared, series forecast.Series, spec *forecast.Spec) (found *forecast.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			found = &forecast.Result{Err: fmt.Errorf("internal error, please report it: %v", cause)}
		}
	}()
	return shared.Forecast(ctx, series, spec)
}
