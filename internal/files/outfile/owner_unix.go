//go:build unix

package outfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives f the owner and the group of old, and reports whether it could.
func keepOwner(f *os.File, old fs.FileInfo) bool {
	info, err := f.Stat()
	if err != nil {
		return false
	}
	has, _ := info.Sys().(*syscall.Stat_t)
	want, _ := old.Sys().(*syscall.Stat_t)
	return has.Uid == want.Uid && has.Gid == want.Gid || f.Chown(int(want.Uid), int(want.Gid)) == nil
}
