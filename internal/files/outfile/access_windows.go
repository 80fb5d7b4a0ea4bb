package outfile

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// keepAccess gives f the access control list of the file at path, and reports whether it could.
func keepAccess(f *os.File, path string, _ fs.FileInfo) bool {
	old, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return false
	}
	list, _, errList := old.DACL()
	control, _, errControl := old.Control()
	var parts windows.SECURITY_INFORMATION = windows.DACL_SECURITY_INFORMATION
	if control&windows.SE_DACL_PROTECTED != 0 { // it inherits nothing from its folder
		parts |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return errList == nil && errControl == nil &&
		windows.SetNamedSecurityInfo(f.Name(), windows.SE_FILE_OBJECT, parts, nil, nil, list, nil) == nil
}

// IsClosedPipe reports whether a write failed because its reader has gone.
func IsClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}
