package outfile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// Lock keeps other callers, in any process, from locking the file at path until
// unlock is called or the process ends. It calls waiting if it has to wait.
//
// Write replaces the file, so the lock is held on a hidden one beside it.
func Lock(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	target, old, err := resolve(path)
	if err != nil || isStream(path, old) {
		return func() {}, explain(path, err)
	}
	const longestName, retry = 200, 20 * time.Millisecond
	dir, name := filepath.Split(target)
	name = strings.ToValidUTF8(name[:min(len(name), longestName)], "")
	// NFSv4 grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(dir+"."+name+".lock", flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	waiting = sync.OnceFunc(waiting)
	for {
		locked, err := lock.TryLock()
		if errors.Is(err, os.ErrPermission) { // another user made the lock's file, so we may only read it
			lock = flock.New(lock.Path(), flock.SetPermissions(0o666))
			locked, err = lock.TryLock()
		}
		switch {
		case errors.Is(err, errors.ErrUnsupported), errors.Is(err, syscall.ENOLCK): // as on some network drives
			_ = os.Remove(lock.Path())
			return func() {}, nil
		case err != nil:
			return nil, explain(path, err)
		case locked && isCurrent(lock):
			return func() { release(lock) }, nil
		case locked:
			_ = lock.Unlock()
		}
		waiting()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(retry):
		}
	}
}

// isCurrent is false if the last holder removed the file between its opening and its locking.
func isCurrent(lock *flock.Flock) bool {
	held, errHeld := lock.Stat()
	named, errNamed := os.Stat(lock.Path())
	return errHeld == nil && errNamed == nil && os.SameFile(held, named)
}

// release leaves no file behind. One that does remain stops nobody.
func release(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Unlock()
	if err != nil { // Windows removes only files that nobody has open
		_ = os.Remove(lock.Path())
	}
}
