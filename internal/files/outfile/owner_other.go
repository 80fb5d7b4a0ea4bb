//go:build !unix

package outfile

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do where a new file takes its rights from the folder.
func keepOwner(*os.File, fs.FileInfo) bool { return true }
