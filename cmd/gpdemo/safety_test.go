package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const threeRows = "x,y\n1,1\n2,5\n3,2\n"

func needUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this is about signals")
	}
}

// startReading starts an update, and returns once it is reading its rows: the
// comments are more than a pipe holds.
func startReading(t *testing.T, cmd *exec.Cmd) io.WriteCloser {
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = io.WriteString(stdin, "x,y\n4,1\n"+strings.Repeat("#"+strings.Repeat(" ", 1000)+"\n", 300))
	require.NoError(t, err)
	return stdin
}

func TestUpdatesTakeTurns(t *testing.T) {
	model := saved(t, threeRows, "rbf")
	var runs sync.WaitGroup
	for i := range 6 {
		runs.Go(func() {
			assert.Equal(t, exitOK, gpdemo(t, fmt.Sprintf("x,y\n%d,1\n", 10+i), "update", model, "-").code)
		})
	}
	runs.Wait()
	assert.Contains(t, succeed(t, "x,y\n5,1\n", "update", model, "-").stdout, "(it had 9)")
}

func TestKilledUpdateBlocksNobody(t *testing.T) {
	model := saved(t, threeRows, "rbf")
	first, second := program(t, "update", model, "-"), program(t, "update", model, writeTemp(t, "more.csv", "x,y\n5,1\n"))
	startReading(t, first)
	var report strings.Builder
	second.Stdout = &report
	stderr, err := second.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, second.Start())
	said, _ := bufio.NewReader(stderr).ReadString('\n')
	assert.Contains(t, said, "waiting for another run")

	require.NoError(t, first.Process.Kill())
	assert.Error(t, first.Wait())
	assert.NoError(t, second.Wait())
	assert.Contains(t, report.String(), "now has 4 rows")
}

func TestUpdateSucceedsOnceItHasSaved(t *testing.T) {
	model := saved(t, threeRows, "rbf")
	reader, stdout := io.Pipe()
	require.NoError(t, reader.Close())
	var stderr strings.Builder
	assert.Equal(t, exitOK, run(t.Context(), []string{"update", model, "-"}, strings.NewReader("x,y\n4,1\n"), stdout, &stderr))
	assert.Contains(t, stderr.String(), "is saved, but the report is lost")
}

func TestFilesAreWrittenThoughNobodyReads(t *testing.T) {
	needUnix(t)
	reader, unread, err := os.Pipe()
	require.NoError(t, err)
	defer unread.Close()
	require.NoError(t, reader.Close())
	data := writeTemp(t, "data.csv", threeRows)
	for _, args := range [][]string{{"predict", saved(t, threeRows, "rbf"), "--ahead", "300"}, {"fit", data}, {"fit", data, "--json"}} {
		plot := tempPath(t, "plot.svg")
		cmd := program(t, append(args, "--plot", plot)...)
		cmd.Stdout, cmd.Stderr = unread, unread
		assert.NoError(t, cmd.Run(), args)
		assert.FileExists(t, plot, args)
	}
}

func TestIgnoredCtrlCStaysIgnored(t *testing.T) {
	needUnix(t)
	update := program(t, "update", saved(t, threeRows, "rbf"), "-")
	cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `trap "" INT; exec "$@"`, "sh"}, update.Args...)...)
	cmd.Env = update.Env
	stdin := startReading(t, cmd)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	_, err := io.WriteString(stdin, strings.Repeat("\n", 200_000))
	require.NoError(t, err)
	require.NoError(t, stdin.Close())
	assert.NoError(t, cmd.Wait())
}

func TestLeadingZerosAreDecimal(t *testing.T) {
	assert.Len(t, parseCSV(t, succeed(t, "", "predict", saved(t, threeRows, "rbf"), "--ahead", "010").stdout), 1+10)
}

func TestHelpOnNonsenseIsWrongUsage(t *testing.T) {
	assert.Equal(t, exitUsage, gpdemo(t, "", "help", "nonsense").code)
	assert.Equal(t, exitUsage, gpdemo(t, "", "help", "fit", "nonsense").code)
	assert.Contains(t, succeed(t, "", "help", "fit").stdout, "gpdemo fit DATA")
	assert.Contains(t, succeed(t, "", "help", "completion", "bash").stdout, "bash-completion")
	assert.Contains(t, succeed(t, "", "help").stdout, "Available Commands")
}

func TestModelRemembersItsMissingMarkers(t *testing.T) {
	model := tempPath(t, "model.json")
	assert.Contains(t, succeed(t, threeRows+"4,-999\n5,***\n", "fit", "-", "--missing", "-999", "--missing", "***", "-o", model).stdout, "3 rows")
	assert.Contains(t, succeed(t, "x,y\n6,-999.0\n7,***\n8,1\n", "update", model, "-").stdout, "now has 4 rows")
}

func TestUpdateMatchesColumnsAsPredictDoes(t *testing.T) {
	model := saved(t, threeRows, "rbf")
	succeed(t, "Y,X\n1,4\n", "update", model, "-")
	succeed(t, "5,2\n", "update", model, "-")
	assert.Equal(t, []string{"6"}, parseCSV(t, succeed(t, "", "predict", model, "--ahead", "1").stdout).column(t, "x"))
}
