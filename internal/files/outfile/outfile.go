// Package outfile writes files whole or not at all.
package outfile

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Check returns why path cannot be written, so that a caller can say so before
// long work. It changes nothing.
func Check(path string) error {
	target, old, err := resolve(path)
	if err == nil && !isStream(path, old) {
		var f *os.File
		if f, err = createBeside(target); err == nil {
			err = errors.Join(f.Close(), os.Remove(f.Name()))
		}
	}
	return explain(path, err)
}

// Write replaces the file at path by what write produces. After a failure or
// cancellation the old file is as it was. Links are followed, permissions are
// kept, and devices and pipes are written in place.
func Write(ctx context.Context, path string, write func(io.Writer) error) error {
	target, old, err := resolve(path)
	if err != nil {
		return explain(path, err)
	}
	if isStream(path, old) {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err == nil {
			err = errors.Join(fill(ctx, f, write), f.Close())
		}
		return explain(path, err)
	}
	return explain(path, replace(ctx, target, old, write))
}

func replace(ctx context.Context, target string, old fs.FileInfo, write func(io.Writer) error) error {
	f, err := createBeside(target)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name()) // nothing is there after the rename
	defer f.Close()
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	if err := fill(ctx, f, write); err != nil {
		return err
	}
	if err := errors.Join(f.Sync(), f.Close(), ctx.Err()); err != nil {
		return err
	}
	return os.Rename(f.Name(), target)
}

func fill(ctx context.Context, f *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(cancellable{ctx, f}, 64<<10)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}

type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}

// resolve follows links, and describes the file that is there, if any.
func resolve(path string) (target string, old fs.FileInfo, err error) {
	old, err = os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil, nil
	case err != nil:
		return "", nil, err
	case old.IsDir():
		return "", nil, errors.New("it is a folder: name a file in it")
	case isStream(path, old):
		return path, old, nil
	case old.Mode().Perm()&0o200 == 0:
		return "", nil, errors.New("it is read-only: choose another name")
	}
	target, err = filepath.EvalSymlinks(path)
	return target, old, err
}

// isStream also holds for standard output that is redirected to a file.
func isStream(path string, info fs.FileInfo) bool {
	return info != nil && (!info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/"))
}

func createBeside(target string) (*os.File, error) {
	name := filepath.Join(filepath.Dir(target), ".covary-"+rand.Text()[:10]+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// explain words an error in terms of path, not of the temporary file.
func explain(path string, err error) error {
	var onFile *fs.PathError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: the folder %s does not exist", path, filepath.Dir(path))
	case errors.As(err, &onFile):
		err = onFile.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// Same reports whether two paths lead to one regular file, now or once written.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	dirA, errA := os.Stat(filepath.Dir(a))
	dirB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(dirA, dirB) && filepath.Base(a) == filepath.Base(b)
}
