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

	"github.com/rogpeppe/go-internal/robustio"
)

// Check returns why path cannot be written, so that a caller can say so before
// long work. It changes nothing.
func Check(path string) error {
	target, old, err := resolve(path)
	if err == nil && !isStream(path, old) {
		var f *os.File
		f, err = createBeside(target, old)
		if err == nil {
			err = errors.Join(f.Close(), os.Remove(f.Name()))
		}
	}
	return explain(path, err)
}

// Write replaces the file at path by what write produces. After a failure or
// cancellation the old file is as it was. Links are followed, the owner and the
// rights are kept, and devices and pipes are written in place.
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
	f, err := createBeside(target, old)
	if err != nil {
		return err
	}
	sameAccess := old == nil || keepAccess(f, target, old)
	err = fill(ctx, f, write)
	if err == nil {
		err = f.Sync()
	}
	if err = cmp.Or(err, f.Close(), ctx.Err()); err != nil {
		_ = os.Remove(f.Name())
		return err
	}
	if !sameAccess || rename(f.Name(), target) != nil {
		return copyOver(target, f.Name())
	}
	// The rename survives a power cut only once the folder is synced. Not every system can do that.
	if folder, err := os.Open(filepath.Dir(target)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

// rename waits a little on Windows, where a reader of the target makes it fail. Tests replace it.
var rename = robustio.Rename

// copyOver moves the content of whole into target, which is the only way to keep
// another user as its owner, or to write a file that is mounted into a container.
// The file whole stays until the copy is complete.
func copyOver(target, whole string) error {
	from, err := os.Open(whole)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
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

// createBeside makes a temporary file. If it is to replace one, it is private until it has that one's rights.
func createBeside(target string, old fs.FileInfo) (*os.File, error) {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600
	}
	name := filepath.Join(filepath.Dir(target), ".covary-"+rand.Text()[:10]+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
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
