// Package api holds the project to what it has published. testdata/api lists
// every exported Go feature, command-line flag and JSON key, one to a line,
// and a line may never be removed or changed.
package api

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Check compares the features of today with the named record. With
// RECORD_API=1 set, it adds new ones to the record.
func Check(t *testing.T, name string, features []string) {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(thisFile), "..", "..", "..", "testdata", "api", name)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	assert.Empty(t, missing(recorded, features), "an incompatible change: these were published, and are gone or different")
	added := missing(features, recorded)
	if os.Getenv("RECORD_API") == "" {
		assert.Empty(t, added, "if these are to be kept for good, record them: RECORD_API=1 go test ./internal/testkit/api ./cmd/gpdemo")
		return
	}
	all := slices.Sorted(slices.Values(append(recorded, added...)))
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644))
}

// missing returns the lines that others lacks.
func missing(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
