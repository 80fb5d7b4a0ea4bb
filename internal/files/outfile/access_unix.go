//go:build unix

package outfile

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/pkg/xattr"
)

// keepAccess gives f the owner, group, access control list and permissions of
// the file old at path, and reports whether it could.
func keepAccess(f *os.File, path string, old fs.FileInfo) bool {
	if !keepOwner(f, old) || keepAttributes(f, path) != nil {
		return false
	}
	_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	return true
}

func keepOwner(f *os.File, old fs.FileInfo) bool {
	info, err := f.Stat()
	if err != nil {
		return false
	}
	has, _ := info.Sys().(*syscall.Stat_t)
	want, _ := old.Sys().(*syscall.Stat_t)
	return has.Uid == want.Uid && has.Gid == want.Gid || f.Chown(int(want.Uid), int(want.Gid)) == nil
}

// keepAttributes copies the extended attributes, and fails if it cannot match
// those in which Linux keeps access control lists.
func keepAttributes(f *os.File, path string) error {
	isACL := func(name string) bool { return strings.HasPrefix(name, "system.") }
	wanted, _ := xattr.List(path) // some file systems have none
	inherited, _ := xattr.FList(f)
	var failed error
	for _, name := range inherited {
		if isACL(name) && !slices.Contains(wanted, name) { // the folder's default list
			failed = errors.Join(failed, xattr.FRemove(f, name))
		}
	}
	for _, name := range wanted {
		value, err := xattr.Get(path, name)
		if err == nil {
			err = xattr.FSet(f, name, value)
		}
		if isACL(name) {
			failed = errors.Join(failed, err)
		}
	}
	return failed
}

// IsClosedPipe reports whether a write failed because its reader has gone.
func IsClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
