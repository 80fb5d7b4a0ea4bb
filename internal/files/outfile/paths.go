package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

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
