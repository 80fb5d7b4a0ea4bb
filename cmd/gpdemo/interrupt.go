package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

const interrupted = "gpdemo: interrupted"

// patience is how long work may take to notice Ctrl-C. A read from a terminal
// or a pipe never does.
const patience = 700 * time.Millisecond

// absorber holds the function that takes the next Ctrl-C, if there is one.
type absorber = atomic.Pointer[context.CancelFunc]

type absorberKey struct{}

// interruptible returns a context that Ctrl-C cancels. The process ends soon
// after, whether or not the work has noticed.
func interruptible(stderr io.Writer) context.Context {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	var next absorber
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), absorberKey{}, &next))
	go func() {
		for <-signals == os.Interrupt {
			stop := next.Swap(nil)
			if stop == nil {
				break
			}
			fmt.Fprintln(stderr, "\rgpdemo: stopping the search with the best model so far; Ctrl-C again to quit")
			(*stop)()
		}
		cancel()
		time.Sleep(patience)
		fmt.Fprintln(stderr, interrupted)
		os.Exit(exitFailure)
	}()
	return ctx
}

// absorbInterrupt returns a context that, until release, takes one Ctrl-C in place of ctx.
func absorbInterrupt(ctx context.Context) (_ context.Context, release func()) {
	inner, cancel := context.WithCancel(ctx)
	next, ok := ctx.Value(absorberKey{}).(*absorber)
	if !ok {
		return inner, cancel
	}
	next.Store(&cancel)
	return inner, func() {
		next.Store(nil)
		cancel()
	}
}
