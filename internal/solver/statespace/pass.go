package statespace

import (
	"context"
	"slices"

	"example.com/covary/internal/numeric/parallel"
)

// segmentStep moves x across segment i of a pass. It may be called again for the
// same segment, and then replaces whatever it stored.
type segmentStep func(i int, x moments) error

// runPass moves x across n segments in turn, and returns the moments before each,
// end to end. Each goroutine gets a segmentStep of its own from newWorker.
//
// A pass that forgets its past can use several cores and still give the serial
// pass's bits. Every core takes a span of segments and starts it from a guess of
// zero. Then the true moments are carried into each span, until at some checkpoint
// they equal what the guess led to. From there on the guessed pass was right.
// That happens soon, unless the kernel's memory is long.
func runPass(ctx context.Context, n int, x moments, forgets bool, newWorker func() segmentStep) ([]float64, error) {
	const shortestSpan = 16
	p := pass{segments: n, spans: 1, checkpoints: make([]float64, n*len(x))}
	if forgets {
		p.spans = parallel.Workers(ctx, n/shortestSpan)
	}
	guessedEnds := make([]moments, p.spans) // nil where the guess made a step fail
	err := parallel.For(ctx, p.spans, func(ctx context.Context, span int) error {
		if span == 0 {
			_, err := p.runSpan(ctx, newWorker(), 0, x, false)
			return err
		}
		guess := make(moments, len(x))
		if _, err := p.runSpan(ctx, newWorker(), span, guess, false); err == nil {
			guessedEnds[span] = guess
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for span := 1; span < p.spans; span++ {
		merged, err := p.runSpan(ctx, newWorker(), span, x, guessedEnds[span] != nil)
		if err != nil {
			return nil, err
		}
		if merged {
			copy(x, guessedEnds[span])
		}
	}
	return p.checkpoints, nil
}

type pass struct {
	segments, spans int
	checkpoints     []float64
}

// runSpan moves x across one span. If that has been guessed before, it stops
// where x merges with the guess.
func (p *pass) runSpan(ctx context.Context, step segmentStep, span int, x moments, guessed bool) (merged bool, err error) {
	for i := span * p.segments / p.spans; i < (span+1)*p.segments/p.spans; i++ {
		checkpoint := p.checkpoints[i*len(x):][:len(x)]
		if guessed && slices.Equal(checkpoint, x) {
			return true, nil
		}
		copy(checkpoint, x)
		if err := ctx.Err(); err != nil {
			return false, err
		}
		if err := step(i, x); err != nil {
			return false, err
		}
	}
	return false, nil
}

// forgets reports whether the kernel is a sum of products of Matérns, whose
// moments decay soon. Cycles are left out, as their memory is nearly always long.
func (m *model) forgets() bool {
	return !slices.ContainsFunc(m.terms, func(t term) bool { return len(t.materns) == 0 || len(t.cycles) > 0 })
}
