// Package parallel spreads independent tasks over the cores.
//
// Only the outermost loop starts goroutines: a loop inside a task runs on that
// task's goroutine. Callers keep results independent of the number of cores by
// cutting work into tasks by size alone and combining them in task order.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

type workersKey struct{}

// WithWorkers returns a context under which a loop has up to n goroutines,
// however many cores there are. Tests use it to stand in for a larger machine.
func WithWorkers(ctx context.Context, n int) context.Context {
	if ctx.Value(workersKey{}) == n {
		return ctx
	}
	return context.WithValue(ctx, workersKey{}, n)
}

// Serial returns a context under which no loop starts a goroutine.
func Serial(ctx context.Context) context.Context { return WithWorkers(ctx, 1) }

// Workers returns how many goroutines For uses for that many tasks.
func Workers(ctx context.Context, tasks int) int {
	if tasks <= 1 {
		return 1
	}
	if n, ok := ctx.Value(workersKey{}).(int); ok {
		return min(tasks, max(n, 1))
	}
	return min(tasks, runtime.GOMAXPROCS(0), runtime.NumCPU()) // the default GOMAXPROCS heeds a container's quota
}

// For calls task once for each i in [0, tasks), handing them out in order.
// It stops at cancellation or failure, and returns the error of the lowest
// failed i. A panic in a task is raised again on the caller's goroutine.
func For(ctx context.Context, tasks int, task func(ctx context.Context, i int) error) error {
	workers := Workers(ctx, tasks)
	if workers == 1 {
		for i := range tasks {
			if err := run(ctx, i, task); err != nil {
				return err
			}
		}
		return nil
	}
	l := loop{tasks: tasks, task: task, failed: tasks}
	inner := Serial(ctx)
	var others sync.WaitGroup
	for range workers - 1 {
		others.Go(func() { l.work(inner) })
	}
	l.work(inner)
	others.Wait()
	if l.panicked != nil {
		panic(l.panicked)
	}
	return l.err
}

func run(ctx context.Context, i int, task func(context.Context, int) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return task(ctx, i)
}

type loop struct {
	tasks int
	task  func(context.Context, int) error
	next  atomic.Int64

	mu       sync.Mutex
	failed   int
	err      error
	panicked any
}

func (l *loop) work(ctx context.Context) {
	defer func() {
		if value := recover(); value != nil {
			l.stop(func() { l.panicked = value })
		}
	}()
	for {
		i := int(l.next.Add(1)) - 1
		if i >= l.tasks {
			return
		}
		if err := run(ctx, i, l.task); err != nil {
			l.stop(func() {
				if i < l.failed {
					l.failed, l.err = i, err
				}
			})
		}
	}
}

// stop hands out no more tasks, and records why under the lock.
func (l *loop) stop(record func()) {
	l.next.Store(int64(l.tasks))
	l.mu.Lock()
	defer l.mu.Unlock()
	record()
}
