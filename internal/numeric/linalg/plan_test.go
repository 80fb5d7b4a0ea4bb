package linalg

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/covary/internal/numeric/parallel"
)

func TestAStoppedStageReleasesTheWorkersThatWaitForIt(t *testing.T) {
	var reached atomic.Bool
	run := func(stop func(cancel func()) error) error {
		ctx, cancel := context.WithCancel(parallel.WithWorkers(t.Context(), 4))
		defer cancel()
		p := newPlan(ctx, 1000, 1000, 1000)
		p.single(func() error { return stop(cancel) })
		p.stripes(1000, maxWidth, func(int, int) { reached.Store(true) })
		return p.run()
	}
	failure := errors.New("failure")
	assert.ErrorIs(t, run(func(func()) error { return failure }), failure)
	assert.PanicsWithValue(t, "boom", func() { _ = run(func(func()) error { panic("boom") }) })
	assert.False(t, reached.Load())
	assert.ErrorIs(t, run(func(cancel func()) error { cancel(); return nil }), context.Canceled)
}
