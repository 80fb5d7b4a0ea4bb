//go:build unix

package outfile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOwnerSurvives(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	if err := os.Chown(path, 1234, 5678); err != nil {
		t.Skip("only root can give a file away:", err)
	}
	require.NoError(t, Write(t.Context(), path, writing("new", nil)))
	assertOnly(t, path, "new")
	var stat syscall.Stat_t
	require.NoError(t, syscall.Stat(path, &stat))
	assert.Equal(t, []uint32{1234, 5678}, []uint32{stat.Uid, stat.Gid})
}
