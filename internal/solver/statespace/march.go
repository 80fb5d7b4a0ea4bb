package statespace

import (
	"context"
	"slices"

	"example.com/covary/internal/numeric/parallel"
)

// stepper moves x across segment i of a pass. It may be called again for the
// same segment, and then replaces whatever it stored.
type stepper func(i int, x moments) error

// march moves x across n segments in turn, and returns the moments before each,
// end to end. Each goroutine gets a stepper of its own.
//
// A pass that forgets its past can use several cores and still give the serial
// pass's bits. Every core takes a span of segments and starts it from zero. Then
// the true moments are carried into each span until they equal that guess at a
// checkpoint, which is soon unless the memory is long; from there on it was right.
func march(ctx context.Context, n int, x moments, forgets bool, newStepper func() stepper) ([]float64, error) {
	const shortestSpan = 16
	before, spans := make([]float64, n*len(x)), 1
	if forgets {
		spans = parallel.Workers(ctx, n/shortestSpan)
	}
	run := func(step stepper, span int, x moments, guessed bool) (merged bool, err error) {
		for i := span * n / spans; i < (span+1)*n/spans && err == nil; i++ {
			checkpoint := before[i*len(x):][:len(x)]
			if guessed && slices.Equal(checkpoint, x) {
				return true, nil
			}
			copy(checkpoint, x)
			if err = ctx.Err(); err == nil {
				err = step(i, x)
			}
		}
		return false, err
	}
	ends := make([]moments, spans) // nil where a guess failed
	err := parallel.For(ctx, spans, func(_ context.Context, span int) error {
		if span == 0 {
			_, err := run(newStepper(), 0, x, false)
			return err
		}
		guess := make(moments, len(x))
		if _, err := run(newStepper(), span, guess, false); err == nil {
			ends[span] = guess
		}
		return nil
	})
	for span := 1; span < spans && err == nil; span++ {
		var merged bool
		if merged, err = run(newStepper(), span, x, ends[span] != nil); merged {
			copy(x, ends[span])
		}
	}
	return before, err
}

// forgets reports whether the kernel is a sum of products of Matérns, so that
// the moments are all that one segment hands to the next, and they decay.
func (m *model) forgets() bool {
	return !slices.ContainsFunc(m.terms, func(t term) bool { return len(t.materns) == 0 || len(t.cycles) > 0 })
}
