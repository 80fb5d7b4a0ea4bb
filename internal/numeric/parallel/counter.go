package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// spinTime is how long a waiter keeps its core: a few times what it costs to
// sleep and be woken. A longer wait often means that the awaited worker has no
// core to run on, and then spinning only holds it up.
const spinTime = 200 * time.Microsecond

// Counter counts finished tasks, for the tasks that depend on them.
type Counter struct {
	count  atomic.Int64
	closed atomic.Bool
	detach func() bool

	mu      sync.Mutex
	changed sync.Cond
}

// NewCounter returns a counter at zero, which closes when ctx is cancelled.
// The caller closes it when the work is over.
func NewCounter(ctx context.Context) *Counter {
	c := new(Counter)
	c.changed.L = &c.mu
	c.detach = context.AfterFunc(ctx, c.release)
	return c
}

// Increment adds one to the count.
func (c *Counter) Increment() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count.Add(1)
	c.changed.Broadcast()
}

// Close says that the count will not be reached, which ends every wait.
func (c *Counter) Close() {
	c.detach()
	c.release()
}

func (c *Counter) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed.Store(true)
	c.changed.Broadcast()
}

// Wait returns true once the count is at least n, or false once c is closed.
func (c *Counter) Wait(n int) bool {
	waiting := func() bool { return c.count.Load() < int64(n) && !c.closed.Load() }
	for began := time.Now(); waiting() && time.Since(began) < spinTime; {
		runtime.Gosched()
	}
	if waiting() {
		c.mu.Lock()
		for waiting() {
			c.changed.Wait()
		}
		c.mu.Unlock()
	}
	return !c.closed.Load()
}
