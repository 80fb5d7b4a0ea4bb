package outfile

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/pkg/xattr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sharedWithOneUser is user::rw-, user:1234:rw-, group::---, mask::rw-, other::--- as Linux stores it.
func sharedWithOneUser() []byte {
	const nobody = ^uint32(0)
	list, _ := binary.Append(nil, binary.LittleEndian, []uint32{2, 6<<16 | 1, nobody, 6<<16 | 2, 1234, 4, nobody, 6<<16 | 16, nobody, 32, nobody})
	return list
}

func TestNobodyGainsAccess(t *testing.T) {
	const access = "system.posix_acl_access"
	dir := t.TempDir()
	shared, private := filepath.Join(dir, "shared"), filepath.Join(dir, "private")
	require.NoError(t, os.WriteFile(shared, nil, 0o600))
	require.NoError(t, os.WriteFile(private, nil, 0o640))
	if err := xattr.Set(shared, access, sharedWithOneUser()); err != nil {
		t.Skip("no access control lists here:", err)
	}
	require.NoError(t, Write(t.Context(), shared, writing("new", nil)))
	list, err := xattr.Get(shared, access)
	require.NoError(t, err)
	assert.Equal(t, sharedWithOneUser(), list)

	require.NoError(t, xattr.Set(dir, "system.posix_acl_default", sharedWithOneUser()))
	require.NoError(t, Write(t.Context(), private, writing("new", nil)))
	_, err = xattr.Get(private, access)
	assert.ErrorIs(t, err, xattr.ENOATTR, "it took on the folder's list")
}

// NFSv4 grants an exclusive lock only on a file that is open for writing.
func TestTheLockIsOpenForWriting(t *testing.T) {
	unlock, err := Lock(t.Context(), filepath.Join(t.TempDir(), "file"), func() {})
	require.NoError(t, err)
	defer unlock()
	var modes []os.FileMode
	for fd := range 100 {
		link := "/proc/self/fd/" + strconv.Itoa(fd)
		if name, _ := os.Readlink(link); strings.HasSuffix(name, ".file.lock") {
			info, err := os.Lstat(link)
			require.NoError(t, err)
			modes = append(modes, info.Mode()&0o200)
		}
	}
	assert.Equal(t, []os.FileMode{0o200}, modes)
}
