package outfile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func writing(text string, then error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, then)
	}
}

func assertOnly(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1, "a temporary file is left")
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	require.NoError(t, Write(t.Context(), path, writing("old", nil)))
	require.NoError(t, Check(path))

	full := errors.New("disk full")
	assert.ErrorIs(t, Write(t.Context(), path, writing("new", full)), full)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, Write(ctx, path, writing("new", nil)), context.Canceled)
	assertOnly(t, path, "old")
}

func TestCheck(t *testing.T) {
	dir := t.TempDir()
	assert.ErrorContains(t, Check(filepath.Join(dir, "no", "file")), "does not exist")
	assert.ErrorContains(t, Check(dir), "is a folder")
	locked := filepath.Join(dir, "locked")
	require.NoError(t, os.WriteFile(locked, nil, 0o400))
	assert.ErrorContains(t, Check(locked), "read-only")
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	if err := os.Symlink(path, link); err != nil {
		t.Skip("no links here:", err)
	}
	require.NoError(t, Write(t.Context(), link, writing("new", nil)))
	assertOnly(t, path, "new")
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())

	assert.True(t, Same(path, link))
	assert.True(t, Same(path+"2", filepath.Dir(path)+"/./file2"))
	assert.False(t, Same(path, path+"2"))
}

func TestDanglingLinksAreFollowed(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "models", "file"), filepath.Join(dir, "latest")
	if err := os.Symlink("next", link); err != nil {
		t.Skip("no links here:", err)
	}
	require.NoError(t, os.Symlink(filepath.Join("models", "file"), filepath.Join(dir, "next")))
	assert.ErrorContains(t, Check(link), "models does not exist")
	require.NoError(t, os.Mkdir(filepath.Dir(path), 0o700))
	assert.True(t, Same(link, path))
	require.NoError(t, Write(t.Context(), link, writing("new", nil)))
	assertOnly(t, path, "new")
}

func TestCopyOverKeepsTheFile(t *testing.T) {
	path, whole := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "whole")
	require.NoError(t, os.WriteFile(path, []byte("old and long"), 0o600))
	require.NoError(t, os.WriteFile(whole, []byte("new"), 0o600))
	assert.ErrorContains(t, copyOver(filepath.Dir(path), whole), whole)
	require.NoError(t, copyOver(path, whole))
	assertOnly(t, path, "new")
	assert.NoFileExists(t, whole)
}

func TestLockLetsOneInAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			unlock, err := Lock(t.Context(), path, func() {})
			if assert.NoError(t, err) {
				defer unlock()
				old, err := os.ReadFile(path)
				assert.NoError(t, Write(t.Context(), path, writing(string(old)+"x", err)))
			}
		})
	}
	writers.Wait()
	assertOnly(t, path, "xxxxxxxx")

	unlock, err := Lock(t.Context(), path, func() {})
	require.NoError(t, err)
	defer unlock()
	ctx, cancel := context.WithCancel(t.Context())
	_, err = Lock(ctx, path, cancel)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAFileThatCannotBeRenamedOverIsWrittenInPlace(t *testing.T) {
	defer func(old func(string, string) error) { rename = old }(rename)
	rename = func(string, string) error { return syscall.EBUSY }
	path := filepath.Join(t.TempDir(), "mounted")
	require.NoError(t, os.WriteFile(path, []byte("old and long"), 0o600))
	require.NoError(t, Write(t.Context(), path, writing("new", nil)))
	assertOnly(t, path, "new")
}
