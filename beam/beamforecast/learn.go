package beamforecast

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"example.com/covary/forecast"
)

func init() {
	register.Function1x1(rankOf)
	register.Combiner2[lowRanks, uint64](&lowestFn{})
	register.DoFn3x0[Rows, func(*lowRanks) bool, func(Rows)](&sampleFn{})
	register.DoFn5x1[context.Context, []byte, func(*Rows) bool, func([]byte), func(Problem), error](&learnFn{})
	register.Iter1[lowRanks]()
	register.Emitter1[[]byte]()
}

// learn returns one element: what the series share, as JSON. It goes by the series of lowest rank, which is a
// hash of the key, so the sample is bounded and does not depend on how the work is split.
func learn(s beam.Scope, spec string, series beam.PCollection) (shared, warnings beam.PCollection) {
	s = s.Scope("learn")
	lowest := beam.Combine(s, &lowestFn{}, beam.ParDo(s, rankOf, series))
	sample := beam.ParDo(s, &sampleFn{}, series, beam.SideInput{Input: lowest})
	return beam.ParDo2(s, &learnFn{Spec: spec}, beam.Impulse(s), beam.SideInput{Input: sample})
}

func rankOf(r Rows) uint64 { return r.key().Rank() }

// lowRanks are the lowest so far, in order.
type lowRanks struct{ Ranks []uint64 }

type lowestFn struct{}

func (*lowestFn) AddInput(low lowRanks, rank uint64) lowRanks {
	if at, _ := slices.BinarySearch(low.Ranks, rank); at < forecast.SampleSize {
		low.Ranks = slices.Insert(low.Ranks, at, rank)
	}
	return lowRanks{low.Ranks[:min(len(low.Ranks), forecast.SampleSize)]}
}

func (f *lowestFn) MergeAccumulators(low, other lowRanks) lowRanks {
	for _, rank := range other.Ranks {
		low = f.AddInput(low, rank)
	}
	return low
}

// sampleFn passes the series whose ranks are among the lowest.
type sampleFn struct{ lowest lowRanks }

func (f *sampleFn) ProcessElement(r Rows, lowest func(*lowRanks) bool, emit func(Rows)) {
	if f.lowest.Ranks == nil {
		lowest(&f.lowest)
	}
	if _, found := slices.BinarySearch(f.lowest.Ranks, rankOf(r)); found {
		emit(r)
	}
}

type learnFn struct{ Spec string }

func (f *learnFn) ProcessElement(ctx context.Context, _ []byte, next func(*Rows) bool, emit func([]byte), warn func(Problem)) error {
	spec, err := decodeSpec(f.Spec)
	if err != nil {
		return err
	}
	var sample []forecast.Series
	for _, r := range collect(next) {
		sample = append(sample, r.series())
	}
	shared, err := forecast.Learn(ctx, sample, spec)
	if err != nil {
		return err
	}
	for _, w := range slices.Concat(shared.Notes, shared.Warnings) {
		warn(Problem{Kind: Warning, Reason: w.Message})
	}
	text, err := json.Marshal(shared)
	if err == nil {
		emit(text)
	}
	return err
}
