package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/universal/extworker"
	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/beam/internal/local"
)

// role, in the environment, makes the test binary act as "gpbeam", or as a "cluster" of a runner and its workers.
const role = "GPBEAM_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(role) {
	case "gpbeam":
		main()
	case "cluster":
		serveCluster()
	default:
		os.Exit(m.Run())
	}
}

// serveCluster prints the addresses of a runner and a pool of workers, and serves until its input ends.
func serveCluster() {
	flag.Parse()
	beam.Init()
	runner, err := local.Start(context.Background())
	if err != nil {
		panic(err)
	}
	pool, err := extworker.StartLoopback(context.Background(), 0)
	if err != nil {
		panic(err)
	}
	fmt.Println(runner, pool.EnvironmentConfig(context.Background()))
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func self(t *testing.T, as string, args ...string) *exec.Cmd {
	path, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Env = append(os.Environ(), role+"="+as)
	return cmd
}

// gpbeam runs the command in a folder, and returns what it says.
func gpbeam(t *testing.T, folder string, args ...string) (string, error) {
	cmd := self(t, "gpbeam", args...)
	cmd.Dir = folder
	said, err := cmd.CombinedOutput()
	return string(said), err
}

// gpdemo returns the lines that gpdemo forecast prints, sorted.
func gpdemo(t *testing.T, data string, args ...string) []string {
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"run", "./cmd/gpdemo", "forecast", "-"}, args...)...)
	cmd.Dir, cmd.Stdin = "../../..", strings.NewReader(data)
	printed, err := cmd.Output()
	require.NoError(t, err)
	return slices.Sorted(strings.Lines(string(printed)))
}

// written returns the lines of the files that match, sorted, with one header.
func written(t *testing.T, folder, pattern string) (lines []string) {
	paths, _ := filepath.Glob(filepath.Join(folder, pattern))
	for i, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		lines = append(lines, slices.Collect(strings.Lines(string(text)))[min(i, 1):]...)
	}
	slices.Sort(lines)
	return lines
}

func write(t *testing.T, folder, name, text string) {
	require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
}

type sale struct {
	Shop  string  `parquet:"shop"`
	Month string  `parquet:"month"`
	Price float64 `parquet:"price"`
	Sales float64 `parquet:"sales"`
}

const header = "shop,month,price,sales\n"

// sales returns those of some shops, month by month. Every third shop sells a few units.
func sales(shops, months int) (all []sale) {
	rng := rand.New(rand.NewPCG(1, 1))
	for month := range months {
		for shop := range shops {
			price := float64(2 + rng.IntN(3))
			sold := math.Exp(5*float64(min(shop%3, 1)) + 0.3*math.Sin(float64(month)*math.Pi/6) - 0.1*price + 0.2*rng.NormFloat64())
			all = append(all, sale{fmt.Sprint("s", shop), fmt.Sprintf("%d-%02d-01", 2020+month/12, 1+month%12), price, math.Round(2 * sold)})
		}
	}
	return all
}

func asCSV(all []sale) (text string) {
	var lines strings.Builder
	for _, s := range all {
		fmt.Fprintf(&lines, "%s,%s,%v,%v\n", s.Shop, s.Month, s.Price, s.Sales)
	}
	return lines.String()
}

func TestEqualsGpdemoWhateverTheFilesAndTheRunner(t *testing.T) {
	all, folder := sales(24, 30), t.TempDir()
	future := ""
	for shop := range 24 {
		future += fmt.Sprintf("s%d,2022-07-01,2,\ns%d,2022-08-01,4,\n", shop, shop)
	}
	write(t, folder, "in-1.csv", header+asCSV(all[:301]))
	require.NoError(t, parquet.WriteFile(filepath.Join(folder, "in-2.parquet"), all[301:]))
	write(t, folder, "in-3.csv", header+strings.ToUpper(future))
	flags := []string{"--by", "shop", "--regressors", "price", "--ahead", "2", "--quantiles", "0.1,0.9", "--bounds", "0:", "--holidays", "US"}
	want := gpdemo(t, header+asCSV(all)+future, flags...)
	require.Len(t, want, 1+24*2)

	said, err := gpbeam(t, folder, append(flags, "--input", "in-*", "--output", "here.csv")...)
	require.NoError(t, err, said)
	assert.Equal(t, want, written(t, folder, "here.csv"))
	assert.Regexp(t, `series forecast +24\n`, said)

	// The runner and the workers are in another process, so they have only what was sent to them.
	cluster := self(t, "cluster")
	input, _ := cluster.StdinPipe()
	output, _ := cluster.StdoutPipe()
	require.NoError(t, cluster.Start())
	defer cluster.Wait() //nolint:errcheck // it has done its work by then
	defer input.Close()
	var runner, workers string
	_, err = fmt.Fscan(bufio.NewReader(output), &runner, &workers)
	require.NoError(t, err)
	said, err = gpbeam(t, folder, append(flags, "--input", filepath.Join(folder, "in-*"), "--output", filepath.Join(folder, "there.csv"), "--shards", "3",
		"--runner", "universal", "--endpoint", runner, "--environment_type", "external", "--environment_config", workers, "--worker_binary", "in-1.csv")...)
	require.NoError(t, err, said)
	assert.Equal(t, want, written(t, folder, "there-*-of-00003.csv"))
}

func TestBadRowsAndSeriesAreSetAside(t *testing.T) {
	good, folder := asCSV(sales(3, 20)), t.TempDir()
	write(t, folder, "in.csv", "Sales by shop\n"+header+"s1,2019-12-01,2,=lots\ns1,soon,2,3\ns1,,2,3\ns2,2019-12-01,2,3,4\nnew,2020-01-01,2,3\n"+good)
	flags := []string{"--by", "shop", "--ahead", "3", "--likelihood", "negbin"}
	said, err := gpbeam(t, folder, append(flags, "--input", "in.csv", "--output", "out.csv")...)
	require.NoError(t, err, said)
	assert.Equal(t, gpdemo(t, header+"new,2020-01-01,2,3\n"+good, flags...), written(t, folder, "out.csv"))
	assert.Regexp(t, `rows rejected +4\n(.*\n)*series rejected +1\n`, said)
	problems := strings.Join(written(t, folder, "out-problems.csv"), "")
	for _, want := range []string{`row,shop s1,in.csv,3,.*=lots.*no number`, `in.csv,4,.*soon.*no date`, `in.csv,5,.*month.* is empty`, `in.csv,6,.*5 fields`, `series,shop new,in.csv,7,`} {
		assert.Regexp(t, want, problems)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "a.csv", header+asCSV(sales(2, 5)))
	write(t, folder, "days.txt", "shop,day,sales\na,01/02/2020,1\na,01/03/2020,2\n")
	write(t, folder, "quote.txt", header+"a,\"2020-01-01,1,1\na,2020-02-01,1,1\n")
	for want, flags := range map[string][]string{
		"is among the inputs":    {"--input", "*.csv"},
		"no file matches":        {"--input", "none*"},
		`no column "cost"`:       {"--input", "a.csv", "--y", "cost"},
		"--date-order 'dmy'":     {"--input", "days.txt"},
		"line 2 is not closed":   {"--input", "quote.txt"},
		"put quotes around":      {"--input", "a.csv", "b.csv"},
		"--absent is zero or un": {"--input", "a.csv", "--absent", "0"},
	} {
		said, err := gpbeam(t, folder, append([]string{"--by", "shop", "--ahead", "1", "--output", "out.csv"}, flags...)...)
		assert.Error(t, err)
		assert.Contains(t, said, want)
	}
}
