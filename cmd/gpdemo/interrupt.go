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

// onInterrupt is what Ctrl-C should do at present.
type onInterrupt struct {
	absorber  atomic.Pointer[context.CancelFunc] // takes the next one, if it is set
	committed atomic.Bool                        // the command has made its change, and can no longer fail
}

type onInterruptKey struct{}

// interruptible returns a context that Ctrl-C, a closed terminal or kill cancels. The process ends soon
// after, whether or not the work has noticed.
func interruptible(stderr io.Writer) context.Context {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as they are for a script's background job, and under nohup
			signal.Notify(signals, s)
		}
	}
	var on onInterrupt
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), onInterruptKey{}, &on))
	go func() {
		for <-signals == os.Interrupt {
			stop := on.absorber.Swap(nil)
			if stop == nil {
				break
			}
			fmt.Fprintln(stderr, "\rgpdemo: stopping with the results so far; Ctrl-C again to quit")
			(*stop)()
		}
		cancel()
		time.Sleep(patience)
		if on.committed.Load() {
			os.Exit(exitOK)
		}
		fmt.Fprintln(stderr, interrupted)
		os.Exit(exitFailure)
	}()
	return ctx
}

// absorbInterrupt returns a context that, until release, takes one Ctrl-C in place of ctx.
func absorbInterrupt(ctx context.Context) (_ context.Context, release func()) {
	inner, cancel := context.WithCancel(ctx)
	on, ok := ctx.Value(onInterruptKey{}).(*onInterrupt)
	if !ok {
		return inner, cancel
	}
	on.absorber.Store(&cancel)
	return inner, func() {
		on.absorber.Store(nil)
		cancel()
	}
}

// commit says that the command has made its change, so that Ctrl-C now ends it with success.
func commit(ctx context.Context) {
	if on, ok := ctx.Value(onInterruptKey{}).(*onInterrupt); ok {
		on.committed.Store(true)
	}
}
