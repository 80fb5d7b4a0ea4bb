package forecast

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// Shared is what the series of a collection have taught: see [Learn]. It never changes,
// and can be sent elsewhere as JSON.
type Shared struct {
	record sharedRecord
	// Notes say how the rows were read, and Warnings what is in doubt. Neither is sent along.
	Notes, Warnings []gp.Warning
}

type sharedRecord struct {
	Layout layout `json:"layout"`
	// Lessons has those of the sample without so many of each series' last rows.
	Lessons map[int]*lessons `json:"lessons"`
}

// MarshalJSON writes all that was learned, to the last digit.
func (s *Shared) MarshalJSON() ([]byte, error) { return json.Marshal(s.record) }

// UnmarshalJSON reads what [Shared.MarshalJSON] of the same release wrote.
func (s *Shared) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &s.record) }

// SampleSize is the most series from which a collection learns. They are those of the lowest [Key.Rank].
const SampleSize = 1000

// Learn returns what the series have in common. It reads only the [SampleSize] of lowest rank,
// so it may be given those alone, in any order. For each origin of a holdout or a
// backtest it learns again, without any of the rows that are held out there.
func Learn(ctx context.Context, series []Series, spec *Spec) (*Shared, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	ranks, order := make([]uint64, len(series)), indices(0, len(series))
	for i, s := range series {
		ranks[i] = s.Key.Rank()
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	shared := &Shared{record: sharedRecord{Lessons: map[int]*lessons{}}}
	var sample []Series
	for _, i := range order[:min(SampleSize, len(order))] {
		sample = append(sample, series[i])
	}
	var err error
	shared.record.Layout, shared.Notes, shared.Warnings, err = newLayout(sample, spec)
	if err != nil || spec.Alone || len(sample) < fewestSeries {
		return shared, err
	}
	for i, s := range sample {
		if sample[i], err = shared.record.Layout.apply(s, spec); err != nil {
			sample[i] = Series{} // its own forecast will say why
		}
	}
	own := spec.settings(nil)
	for _, cut := range spec.cuts() {
		l, err := learn(ctx, withoutLastRows(sample, cut), own)
		if err != nil {
			return nil, err
		}
		shared.record.Lessons[cut] = l
	}
	if l := shared.record.Lessons[spec.cuts()[0]]; l != nil {
		shared.Notes = append(shared.Notes, fault.Warn(fault.Reading, "the series share %s (%v turns that off)", l, fault.Use("Alone", "")))
	}
	return shared, nil
}

// cuts returns how many of each series' last rows are held out, at each origin.
func (s *Spec) cuts() (cuts []int) {
	if s.Ahead > 0 {
		cuts = append(cuts, 0)
	}
	if s.Holdout > 0 {
		cuts = append(cuts, s.Holdout)
	}
	for k := 1; s.Backtest != nil && k <= *s.Backtest; k++ {
		cuts = append(cuts, s.Holdout+k*cmp.Or(s.Ahead, s.Holdout))
	}
	return cuts
}

// withoutLastRows returns the observed rows of the series that can be forecast, less the last few of each.
func withoutLastRows(all []Series, cut int) (kept []Series) {
	for _, s := range all {
		if past, _, err := s.split(); err == nil && len(past.Times)-cut >= fewestRows {
			kept = append(kept, past.rows(indices(0, len(past.Times)-cut)))
		}
	}
	return kept
}
