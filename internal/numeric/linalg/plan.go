package linalg

import (
	"context"

	"example.com/covary/internal/numeric/parallel"
)

// Below this many multiply-adds, waking another core costs more than it saves.
const parallelWork = 1 << 22

// plan runs a sequence of stages, each a set of independent tasks. All the stages
// share one parallel loop, whose workers stay awake through short waits: waking a
// core takes as long as a whole stage on a matrix of a few hundred rows.
//
// With one worker, each task runs as soon as it is added.
type plan struct {
	ctx     context.Context
	workers int
	tasks   []task
	stage   int // where the last stage starts in tasks
	err     error
}

type task struct {
	after      int // how many tasks belong to earlier stages
	from, size int
	do         func(from, size int) error
}

// newPlan starts a plan for about x·y·z multiply-adds.
func newPlan(ctx context.Context, x, y, z int) *plan {
	p := &plan{ctx: ctx, workers: 1}
	if tasks := float64(x) * float64(y) * float64(z) / parallelWork; tasks >= 1 {
		p.workers = parallel.Workers(ctx, 1+int(min(tasks, 1<<20)))
	}
	return p
}

// single adds a stage of one task, which may fail.
func (p *plan) single(do func() error) {
	p.stage = len(p.tasks)
	p.add(task{after: p.stage, do: func(int, int) error { return do() }})
}

// stripes adds a stage that cuts [0, n) into runs of whole tiles, at most limit
// long. The cut depends on the number of cores, so no result may depend on it.
func (p *plan) stripes(n, limit int, do func(from, size int)) {
	p.stage = len(p.tasks)
	p.stripesAlongside(n, limit, do)
}

// stripesAlongside is stripes, with tasks that join the last stage.
func (p *plan) stripesAlongside(n, limit int, do func(from, size int)) {
	t := task{after: p.stage, do: func(from, size int) error { do(from, size); return nil }}
	for ; t.from < n; t.from += t.size {
		t.size = evenPart(n, limit)
		if p.workers > 1 { // runs shrink towards the end, so that the workers finish together
			t.size = max(1, (n-t.from)/(2*p.workers))
		}
		t.size = min(roundUp(t.size, pairCols), limit, n-t.from)
		p.add(t)
	}
}

func (p *plan) add(t task) {
	switch {
	case p.workers > 1:
		p.tasks = append(p.tasks, t)
	case p.err == nil && p.ctx.Err() == nil:
		p.err = t.do(t.from, t.size)
	}
}

// run finishes the plan, or stops at its first failure or at cancellation.
func (p *plan) run() error {
	if p.err != nil {
		return p.err
	}
	if len(p.tasks) == 0 {
		return p.ctx.Err()
	}
	finished := parallel.NewCounter(p.ctx)
	defer finished.Close()
	// Tasks are handed out in order, so whatever one waits for is already running.
	err := parallel.For(parallel.WithWorkers(p.ctx, p.workers), len(p.tasks), func(_ context.Context, i int) error {
		t, succeeded := p.tasks[i], false
		defer func() { // also after a panic, so that nobody waits for ever
			if !succeeded {
				finished.Close()
			}
		}()
		if !finished.Wait(t.after) {
			return nil
		}
		if err := t.do(t.from, t.size); err != nil {
			return err
		}
		succeeded = true
		finished.Increment()
		return nil
	})
	if err != nil {
		return err
	}
	return p.ctx.Err()
}
