package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// program returns gpdemo as a process of its own.
func program(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), asProgram+"=1")
	return cmd
}

func TestRefusals(t *testing.T) {
	data, model := writeTemp(t, "plane.csv", plane), saved(t, plane, "rbf")
	whole := contentOf(t, model)
	files := strings.NewReplacer(
		"DATA", data, "MODEL", model, "NOWHERE", filepath.Join(t.TempDir(), "no", "file"), "OUT", tempPath(t, "out"),
		"CUT", writeTemp(t, "cut.json", whole[:len(whole)/2]),
		"EDITED", writeTemp(t, "edited.json", strings.Replace(whole, "east", "west", 1)),
		"TWICE", writeTemp(t, "twice.csv", "# note\nx,y\n1,1\n2,0\n1,3\n"),
	)
	for line, c := range map[string]struct {
		code int
		want string
	}{
		"fit":                                     {exitUsage, "DATA is missing"},
		"fit DATA DATA":                           {exitUsage, "unexpected argument"},
		"fit DATA --kernel rfb":                   {exitUsage, `did you mean "rbf"`},
		"fit DATA --trend cubic":                  {exitUsage, "choose one of none, constant, linear"},
		"fit DATA --noise rbf":                    {exitUsage, "--noise"},
		"fit DATA --noise -1":                     {exitUsage, "--noise"},
		"fit DATA --holdout 0.9":                  {exitUsage, "fewer than 2"},
		"fit DATA --holdout NaN":                  {exitUsage, "--holdout"},
		"fit DATA --plot a.gif":                   {exitUsage, ".png, .svg or .pdf"},
		"fit DATA --max-memory lots":              {exitUsage, "such as 500MB"},
		"fit DATA --delimiter ab":                 {exitUsage, "one character"},
		"fit DATA -o DATA":                        {exitUsage, "would be overwritten"},
		"fit DATA -o OUT --residuals OUT":         {exitUsage, "two outputs"},
		"fit NOWHERE -o NOWHERE2":                 {exitFailure, "cannot write"},
		"fit NOWHERE":                             {exitFailure, "cannot read"},
		"fit DATA --y depth":                      {exitFailure, `its columns are "east", "north", "z"`},
		"fit TWICE --noise 0 --no-optimize":       {exitFailure, "line 3 and line 5 have the same inputs"},
		"fit TWICE --transform log":               {exitFailure, "y is 0 in line 4"},
		"fit DATA --solver dense --inducing 5":    {exitUsage, "does not go with"},
		"fit DATA --solver statespace":            {exitFailure, "one input"},
		"compare DATA --basis polynomial(0..500)": {exitUsage, "100 candidates"},
		"compare DATA --alpha 1":                  {exitUsage, "go with --basis"},
		"predict MODEL":                           {exitUsage, "a file of points, --grid or --ahead"},
		"predict MODEL --ahead 3":                 {exitUsage, "one input"},
		"predict MODEL --grid 0:1:5":              {exitUsage, "once for each"},
		"predict MODEL --grid up=3":               {exitUsage, "east, north"},
		"predict MODEL --grid 3 --level 95":       {exitUsage, "between 0 and 1"},
		"predict MODEL --grid 100000":             {exitFailure, "the limit is"},
		"predict CUT --grid 3":                    {exitFailure, "truncated"},
		"predict EDITED --grid 3":                 {exitFailure, "edited"},
		"predict DATA --grid 3":                   {exitFailure, "not a Covary model"},
		"update MODEL DATA -o DATA":               {exitUsage, "would be overwritten"},
		"update MODEL DATA --keep-last 0":         {exitUsage, "at least 1"},
		"update MODEL TWICE":                      {exitFailure, `no column "east"`},

		"predict MODEL DATA --covariance MODEL":                    {exitUsage, "would be overwritten"},
		"predict MODEL --grid 50 --covariance OUT --max-memory 1M": {exitFailure, "--max-memory"},
	} {
		args := strings.Fields(line)
		for i := range args {
			args[i] = files.Replace(args[i])
		}
		o := gpdemo(t, "", args...)
		assert.Equal(t, c.code, o.code, line)
		assert.Contains(t, o.stderr, c.want, line)
		assert.Empty(t, o.stdout, line)
	}
	assert.Equal(t, plane, contentOf(t, data))
	assert.Equal(t, whole, contentOf(t, model))
}

func TestCtrlCEndsABlockedRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	model := saved(t, plane, "rbf")
	before := contentOf(t, model)
	cmd := program(t, "update", model, "-")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	// This is more than a pipe holds, so it returns only once the program is reading.
	_, err = stdin.Write([]byte(plane + strings.Repeat("1,2,3\n", 50_000)))
	require.NoError(t, err)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))

	assert.Error(t, cmd.Wait())
	assert.Equal(t, exitFailure, cmd.ProcessState.ExitCode())
	assert.Equal(t, interrupted+"\n", stderr.String())
	assert.Equal(t, before, contentOf(t, model))
}

func TestColumnsWithoutNamesAreMatchedByPlace(t *testing.T) {
	model := saved(t, "1,1,5,2\n2,3,4,3\n3,2,7,1\n4,6,1,4\n", "rbf") // its first column is an index
	for _, points := range []string{"2,7\n", "2,7,1\n", "9,2,7,1\n"} {
		out := parseCSV(t, succeed(t, points, "predict", model, "-").stdout)
		assert.Equal(t, []string{"2", "7"}, out[1][:2], points)
	}
	assert.Contains(t, gpdemo(t, "1,2,3,4,5\n", "predict", model, "-").stderr, "name the columns")
}

func TestNoCommandLosesDataOrOutput(t *testing.T) {
	backwards, other := saved(t, "x,y\n3,1\n2,5\n1,2\n", "rbf"), writeTemp(t, "other.csv", plane)
	assert.Contains(t, gpdemo(t, "x,y\n4,1\n", "update", backwards, "-", "--keep-last", "2").stderr, "would forget the latest")
	assert.Equal(t, exitUsage, gpdemo(t, plane, "fit", "-", "-o", other).code)
	assert.Equal(t, plane, contentOf(t, other))

	both, err := os.Create(tempPath(t, "both.csv"))
	require.NoError(t, err)
	defer both.Close()
	var stderr strings.Builder
	assert.Equal(t, exitUsage, run(t.Context(), []string{"predict", backwards, "--ahead", "1", "--covariance", both.Name()}, nil, both, &stderr))
	assert.Contains(t, stderr.String(), "two outputs")
}

func TestUpdateNamesTheLineAtFault(t *testing.T) {
	model := tempPath(t, "model.json")
	succeed(t, "x,y\n1,1\n2,5\n3,2\n", "fit", "-", "--transform", "log", "--no-optimize", "--noise", "0", "-o", model)
	assert.Contains(t, gpdemo(t, "x,y\n4,1\n5,-1\n", "update", model, "-").stderr, "y is -1 in line 3")
	assert.Contains(t, gpdemo(t, "x,y\n2,1\n", "update", model, "-").stderr, "the model's row 2 and line 2")
}

func TestAnOutlierIsNamed(t *testing.T) {
	assert.Contains(t, succeed(t, monthly(0, 30)+"2022-07,500\n"+strings.TrimPrefix(monthly(31, 60), "month,sales\n"), "fit", "-", "--likelihood", "gaussian").stderr, "line 32 is")
}
