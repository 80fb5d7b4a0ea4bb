package beamforecast

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"example.com/covary/forecast"
	"example.com/covary/internal/files/table"
)

func init() {
	register.DoFn1x2[Result, int, lines](&resultLinesFn{})
	register.Function1x2(problemLines)
	register.DoFn2x0[[]byte, func(int, lines)](&everyShardFn{})
	register.DoFn3x1[context.Context, int, func(*lines) bool, error](&writeFn{})
	register.Iter1[lines]()
	register.Emitter2[int, lines]()
}

// Write writes each [Result] as CSV, with the columns of gpdemo forecast, to the files that [Paths] names.
// A series' rows stay together, and the series come in any order.
func Write(s beam.Scope, name string, shards int, results beam.PCollection) {
	s = s.Scope("covary.Write")
	writeShards(s, Paths(name, shards), "", beam.ParDo(s, &resultLinesFn{Shards: max(1, shards)}, results))
}

// WriteProblems writes each [Problem] to one CSV file.
func WriteProblems(s beam.Scope, name string, problems beam.PCollection) {
	s = s.Scope("covary.WriteProblems")
	writeShards(s, []string{name}, "kind,series,file,line,reason\n", beam.ParDo(s, problemLines, problems))
}

// Paths returns the name itself for one shard, and for more the likes of name-00000-of-00008.csv.
func Paths(name string, shards int) (paths []string) {
	if shards <= 1 {
		return []string{name}
	}
	for i := range shards {
		paths = append(paths, fmt.Sprintf("%s-%05d-of-%05d%s", strings.TrimSuffix(name, path.Ext(name)), i, shards, path.Ext(name)))
	}
	return paths
}

// lines are some of a CSV file, with the header that they need.
type lines struct{ Header, Text string }

// csvText returns what fill writes. No text in it can act as a spreadsheet's formula.
func csvText(fill func(w *table.Writer)) string {
	var text strings.Builder
	w := table.NewWriter(&text)
	fill(w)
	_ = w.Flush() // a Builder cannot fail
	return text.String()
}

type resultLinesFn struct{ Shards int }

func (f *resultLinesFn) ProcessElement(r Result) (int, lines) {
	header := csvText(func(w *table.Writer) {
		w.Text(r.Header...)
		_ = w.EndRow()
	})
	return int(forecast.Key(r.Key).Rank() % uint64(f.Shards)), lines{header, csvText(func(w *table.Writer) {
		for _, step := range r.Steps {
			for _, part := range r.Key {
				w.Text(part.Value)
			}
			if step.Time.Date != "" {
				w.Text(step.Time.Date)
			} else {
				w.Number(step.Time.Value)
			}
			w.Number(step.Mean, step.Median, step.Lower, step.Upper)
			w.Number(step.Quantiles...)
			_ = w.EndRow()
		}
	})}
}

func problemLines(p Problem) (int, lines) {
	return 0, lines{Text: csvText(func(w *table.Writer) {
		w.Text(p.Kind, p.Series, p.Source, strings.TrimPrefix(fmt.Sprint(p.Line), "0"), p.Reason)
		_ = w.EndRow()
	})}
}

func writeShards(s beam.Scope, paths []string, header string, keyed beam.PCollection) {
	empty := beam.ParDo(s, &everyShardFn{Shards: len(paths)}, beam.Impulse(s))
	beam.ParDo0(s, &writeFn{Paths: paths, Header: header}, beam.GroupByKey(s, beam.Flatten(s, keyed, empty)))
}

// everyShardFn sees to it that a shard with no lines is written too, or an earlier job's file would pass for this one's.
type everyShardFn struct{ Shards int }

func (f *everyShardFn) ProcessElement(_ []byte, emit func(int, lines)) {
	for shard := range f.Shards {
		emit(shard, lines{})
	}
}

// writeFn writes a shard from its start, so a bundle that is run again leaves no row twice.
type writeFn struct {
	Paths  []string
	Header string
}

func (f *writeFn) ProcessElement(ctx context.Context, shard int, next func(*lines) bool) (err error) {
	files, err := filesystem.New(ctx, f.Paths[shard])
	if err != nil {
		return err
	}
	defer files.Close()
	w, err := files.OpenWrite(ctx, f.Paths[shard])
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	_, err = w.Write([]byte(f.Header))
	headed := f.Header != ""
	for some := (lines{}); err == nil && next(&some); {
		if !headed && some.Header != "" {
			some.Text, headed = some.Header+some.Text, true
		}
		_, err = w.Write([]byte(some.Text))
	}
	return err
}
