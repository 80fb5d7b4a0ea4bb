package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const interrupted = "gpdemo: interrupted"

// patience is how long work may take to notice Ctrl-C. A read from a terminal
// or a pipe never does.
const patience = 700 * time.Millisecond

// interruptible returns a context that Ctrl-C cancels. The process ends soon
// after, whether or not the work has noticed.
func interruptible(stderr io.Writer) context.Context {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		cancel()
		time.Sleep(patience)
		fmt.Fprintln(stderr, interrupted)
		os.Exit(exitFailure)
	}()
	return ctx
}
