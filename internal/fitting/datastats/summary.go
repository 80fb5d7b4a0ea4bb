// Package datastats measures the sizes and spacings of some data. Start values,
// bounds and priors all follow from them, so a fit does not depend on the units.
package datastats

import (
	"context"
	"fmt"
	"sync"

	"example.com/covary/gp"
	"example.com/covary/internal/fitting/changepoint"
	"example.com/covary/internal/fitting/periodogram"
	"example.com/covary/internal/numeric/points"
)

// Summary is checked data with their statistics.
type Summary struct {
	// Data has X as its matrix, which gp takes without another copy.
	Data    gp.Data
	X       points.Set
	Columns []Column
	// Probe is a few rows, on which to measure the variance of a kernel.
	Probe points.Set
	Targets

	// These are computed when first needed.
	order   func() []int                   // of the rows, by their first input
	peaks   []func() []periodogram.Peak    // for each column
	changes []func() changepoint.Proposals // likewise
}

// New summarises d. The targets are seen as m sees them; its kernel plays no part.
func New(ctx context.Context, m gp.Model, d gp.Data) (*Summary, error) {
	x, err := points.View(d.X)
	if err != nil {
		return nil, err
	}
	d.X = x
	if err := d.Check(); err != nil {
		return nil, err
	}
	if x.Len == 0 {
		return nil, fmt.Errorf("%w: there are no rows to fit; for the prior, call Condition", gp.ErrData)
	}
	s := &Summary{Data: d, X: x, Probe: x.Pick(Spread(x.Len, 32))}
	s.order = sync.OnceValue(func() []int { return sortedOrder(x.Column(0)) })
	for c := range x.Dim {
		s.Columns = append(s.Columns, measureColumn(x.Column(c)))
	}
	return s.For(ctx, m)
}

// For returns the summary of the same data under another model. Only the
// targets are measured again.
func (s *Summary) For(ctx context.Context, m gp.Model) (*Summary, error) {
	targets, err := measureTargets(ctx, m, s.X, s.Data)
	if err != nil {
		return nil, err
	}
	other := &Summary{Data: s.Data, X: s.X, Columns: s.Columns, Probe: s.Probe, Targets: targets, order: s.order}
	for c, column := range s.Columns {
		other.peaks = append(other.peaks, sync.OnceValue(func() []periodogram.Peak {
			peaks := periodogram.Peaks(s.X.Column(c), targets.Residual, column.Resolution, 8)
			for i, peak := range peaks {
				peaks[i].Period = s.SeasonBehind(c, peak.Period)
			}
			return peaks
		}))
		other.changes = append(other.changes, sync.OnceValue(func() changepoint.Proposals {
			return changepoint.Scan(s.X.Column(c), targets.Residual)
		}))
	}
	return other, nil
}

// Peaks returns the likeliest periods of the targets along a column.
func (s *Summary) Peaks(column int) []periodogram.Peak { return s.peaks[column]() }

// Changes returns the likeliest change points of the targets along a column.
func (s *Summary) Changes(column int) changepoint.Proposals { return s.changes[column]() }

// Spread returns up to count indices, evenly spaced from 0 to n−1.
func Spread(n, count int) []int {
	indices := make([]int, min(n, count))
	for i := range indices {
		indices[i] = i * (n - 1) / max(1, len(indices)-1)
	}
	return indices
}
