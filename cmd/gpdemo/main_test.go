package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// asProgram, when set in the environment, makes the test binary act as gpdemo.
const asProgram = "GPDEMO_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// outcome is what a command line gave.
type outcome struct {
	code           int
	stdout, stderr string
}

func gpdemo(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// succeed is gpdemo for a command that must work.
func succeed(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	o := gpdemo(t, stdin, args...)
	require.Equal(t, exitOK, o.code, o.stderr)
	return o
}

func (o outcome) json(t *testing.T) (object map[string]any) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &object))
	return object
}

// sheet is a CSV file, header included.
type sheet [][]string

func parseCSV(t *testing.T, text string) sheet {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	return rows
}

func (s sheet) column(t *testing.T, name string) (cells []string) {
	t.Helper()
	j := slices.Index(s[0], name)
	require.GreaterOrEqual(t, j, 0, "no column %s in %v", name, s[0])
	for _, row := range s[1:] {
		cells = append(cells, row[j])
	}
	return cells
}

func (s sheet) numbers(t *testing.T, name string) (values []float64) {
	t.Helper()
	for _, cell := range s.column(t, name) {
		v, err := strconv.ParseFloat(cell, 64)
		require.NoError(t, err)
		values = append(values, v)
	}
	return values
}

func tempPath(t *testing.T, name string) string { return filepath.Join(t.TempDir(), name) }

func writeTemp(t *testing.T, name, content string) string {
	path := tempPath(t, name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// monthly returns months from to to (exclusive) of a series that starts in 2020,
// with a yearly cycle and a little scatter.
func monthly(from, to int) string {
	text := "month,sales\n"
	for i := from; i < to; i++ {
		text += fmt.Sprintf("%d-%02d,%.2f\n", 2020+i/12, 1+i%12, 50+10*math.Sin(2*math.Pi*float64(i)/12)+math.Sin(float64(i*i)))
	}
	return text
}

func TestEachCommandHasAnExample(t *testing.T) {
	for _, cmd := range newRoot().Commands() {
		assert.Contains(t, succeed(t, "", cmd.Name(), "--help").stdout, "Examples:\n  gpdemo "+cmd.Name())
	}
}

func TestRoot(t *testing.T) {
	assert.Contains(t, succeed(t, "").stdout, "Available Commands")
	assert.Contains(t, succeed(t, "", "--version").stdout, "gpdemo version ")
	assert.Contains(t, succeed(t, "", "completion", "bash").stdout, "__start_gpdemo")
	assert.Contains(t, succeed(t, "", "kernels").stdout, "periodic(length, period)")
	assert.Equal(t, exitUsage, gpdemo(t, "", "predcit").code)
}
