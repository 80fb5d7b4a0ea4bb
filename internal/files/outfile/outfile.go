// Package outfile writes files whole or not at all.
package outfile

import (
	"bufio"
	"cmp"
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
		f, err = createBeside(target)
		if err == nil {
			err = errors.Join(f.Close(), os.Remove(f.Name()))
		}
	}
	return explain(path, err)
}

// Write replaces the file at path by what write produces. After a failure or
// cancellation the old file is as it was. Links are followed, the owner and the
// permissions are kept, and devices and pipes are written in place.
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
	sameOwner := old == nil || keepOwner(f, old)
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	err = fill(ctx, f, write)
	if err == nil {
		err = f.Sync()
	}
	err = cmp.Or(err, f.Close(), ctx.Err())
	if err == nil && !sameOwner {
		return copyOver(target, f.Name())
	}
	if err == nil {
		err = os.Rename(f.Name(), target)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// copyOver moves the content of whole into target, which is the only way to keep
// another user as its owner. The file whole stays until the copy is complete.
func copyOver(target, whole string) error {
	from, err := os.Open(whole)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_TRUNC, 0)
	if err == nil {
		_, err = io.Copy(to, from)
		err = cmp.Or(err, to.Sync(), to.Close())
	}
	if err != nil {
		return fmt.Errorf("%w; the new content is in %s", withoutPath(err), whole)
	}
	_ = from.Close()
	_ = os.Remove(whole) // the file is written, whatever becomes of this
	return nil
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
		target, err = followDangling(path)
		return target, nil, err
	case err != nil:
		return "", nil, err
	case old.IsDir():
		return "", nil, errors.New("it is a folder: name a file in it")
	case isStream(path, old):
		return path, old, nil
	case old.Mode().Perm()&0o200 == 0, !mayWrite(path):
		return "", nil, errors.New("it is read-only: choose another name")
	}
	target, err = filepath.EvalSymlinks(path)
	return target, old, err
}

func mayWrite(path string) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = f.Close()
	}
	return !errors.Is(err, fs.ErrPermission)
}

// followDangling returns where a file that is not there would be made. A loop of
// links never gets here, since Stat reports it.
func followDangling(path string) (string, error) {
	dir, name := filepath.Split(path)
	realDir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
	if err != nil {
		return "", fmt.Errorf("the folder %s does not exist", filepath.Clean(dir))
	}
	path = filepath.Join(realDir, name)
	next, _ := os.Readlink(path) // empty unless it is a link
	switch {
	case next == "":
		return path, nil
	case filepath.IsAbs(next):
		return followDangling(next)
	}
	return followDangling(realDir + string(filepath.Separator) + next) // Join would resolve .. before links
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
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
}

func withoutPath(err error) error {
	var onFile *fs.PathError
	if errors.As(err, &onFile) {
		return onFile.Err
	}
	return err
}

// Same reports whether two paths lead to one regular file, now or once written.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if !errors.Is(errA, fs.ErrNotExist) || !errors.Is(errB, fs.ErrNotExist) {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	a, errA = followDangling(a)
	b, errB = followDangling(b)
	if errA != nil || errB != nil {
		return false
	}
	dirA, errA := os.Stat(filepath.Dir(a))
	dirB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(dirA, dirB) && filepath.Base(a) == filepath.Base(b)
}
