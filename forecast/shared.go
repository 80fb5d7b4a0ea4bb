package forecast

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/seasons"
	"example.com/covary/internal/panel"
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

// ID is the same for all spellings of a key, and differs between keys.
func (k Key) ID() string {
	var id []byte
	for _, part := range k {
		id = strconv.AppendQuote(id, panel.Fold(part.Value))
	}
	return string(id)
}

// Rank is a hash of the key's ID. It puts series in an order that does not depend on how their rows were stored.
func (k Key) Rank() uint64 {
	sum := sha256.Sum256([]byte(k.ID()))
	return binary.BigEndian.Uint64(sum[:])
}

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

// lessons are what some series have in common. The methods take a nil pointer for none.
type lessons struct {
	// Step is that of the series that they are for.
	Step float64
	// Amounts says that none of them seems able to go below 0.
	Amounts bool
	// Trend and Pattern are the parts of the logarithm of their common level, at the Times. Pattern has
	// the seasons and the effects of the calendar. After End, both are forecasts.
	Times, Trend, Pattern []float64
	End                   float64
	// Effects are the priors of the inputs' coefficients, by name, as shares of a series' level.
	Effects map[string]normal
	// Offsets are added to the logarithms of the priors' medians.
	Offsets map[string]float64
	// Widening, unless 0, is the factor on the variances with which 95% intervals would have held 95% of the past.
	Widening float64
}

// The names of the effects that are not the user's.
const levelEffect, trendEffect, patternEffect = "(level)", "(common trend)", "(common pattern)"

// lessons returns those that a fit with these settings may use.
func (s Settings) lessons() *lessons {
	if s.shared == nil {
		return nil
	}
	return s.shared.record.Lessons[s.cut]
}

func (l *lessons) areAmounts() bool { return l != nil && l.Amounts }

func (l *lessons) suit(s structure) bool { return l != nil && sameStep(l.Step, s.step) && !s.isAngle }

// sameStep allows for the lengths of months.
func sameStep(a, b float64) bool { return math.Abs(a/b-1) < 0.12 }

func (l *lessons) effect(name string) (prior normal, known bool) {
	if l != nil {
		prior, known = l.Effects[name]
	}
	return prior, known
}

// curves returns the common ones as inputs. A series that ends before the others gets none: they would
// show it its future, and flatter a backtest. Nor does one that reaches beyond them.
func (l *lessons) curves(s structure) (inputs []input) {
	if len(l.Times) == 0 || slices.Min(s.rows.Values) < 0 {
		return nil
	}
	end := s.history.Times[len(s.history.Times)-1]
	if end < l.End-s.step/2 || s.start < l.Times[0]-s.step/2 || end+float64(s.horizon)*s.step > l.Times[len(l.Times)-1] {
		return nil
	}
	for _, curve := range []struct {
		name   string
		values []float64
	}{{trendEffect, l.Trend}, {patternEffect, l.Pattern}} {
		if _, known := l.Effects[curve.name]; !known {
			continue
		}
		inputs = append(inputs, input{name: curve.name, kind: sharedInput, values: func(rows Series) []float64 {
			values := make([]float64, len(rows.Times))
			for i, t := range rows.Times {
				values[i] = curve.values[seasons.Nearest(l.Times, t)]
			}
			return values
		}})
	}
	return inputs
}
