package neighbors

import "sync"

// lazy is a value that is computed when first asked for. Unlike sync.OnceValues
// it does not remember a failure, which may be one caller's cancellation.
type lazy[T any] struct {
	mu    sync.Mutex
	known bool
	value T
}

func (l *lazy[T]) get(compute func() (T, error)) (_ T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.known {
		l.value, err = compute()
		l.known = err == nil
	}
	return l.value, err
}
