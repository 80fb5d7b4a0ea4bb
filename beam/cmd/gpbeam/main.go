// Command gpbeam is gpdemo forecast --by on Apache Beam, for more series than one machine can take.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	_ "time/tzdata" // a worker's container may have none

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"

	"example.com/covary/beam/beamforecast"
	"example.com/covary/beam/internal/local"
	"example.com/covary/internal/files/safetext"
)

func init() { register.Function1x1(respell) }

const usage = `gpbeam forecasts many series on Apache Beam, as gpdemo forecast --by does on one machine.

  gpbeam --input 'sales/*.parquet' --by store,product --ahead 28 --output forecasts.csv

It runs here unless --runner says otherwise. Besides those below it takes Beam's own flags,
such as --runner, --endpoint, --environment_type, --project and --staging_location.

`

// ballast is never touched, and takes no memory. It makes the garbage collector wait: a fit leaves much garbage on a small heap.
var ballast = make([]byte, 128<<20)

func main() {
	defer runtime.KeepAlive(ballast)
	var j job
	own := flag.NewFlagSet("gpbeam", flag.ExitOnError)
	j.register(own)
	own.VisitAll(func(f *flag.Flag) { flag.Var(f.Value, f.Name, f.Usage) })
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		own.PrintDefaults()
	}
	log.LogLevel = "warn" // the runner's account of each stage would bury ours
	flag.Parse()
	beam.Init() // a worker never returns from this
	if err := j.run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "gpbeam:", safetext.Block(withFlags(err.Error())))
		os.Exit(1)
	}
}

func (j *job) run(ctx context.Context) error {
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %s: put quotes around the pattern of --input", safetext.Quote(flag.Arg(0)))
	}
	if err := j.complete(ctx); err != nil {
		return err
	}
	pipeline, s := beam.NewPipelineWithRoot()
	rows, badRows := beamforecast.Read(s, j.input, j.columns, &j.options)
	results, badSeries := beamforecast.Forecast(s, &j.spec, rows)
	beamforecast.Write(s, j.output, j.shards, results)
	beamforecast.WriteProblems(s, j.problems, beam.ParDo(s, respell, beam.Flatten(s, badRows, badSeries)))

	if err := startLocalRunner(ctx); err != nil {
		return err
	}
	outcome, err := beamx.RunWithMetrics(ctx, pipeline)
	if err != nil || outcome == nil {
		return err
	}
	return j.account(outcome)
}

func respell(p beamforecast.Problem) beamforecast.Problem {
	p.Reason = withFlags(p.Reason)
	return p
}

// startLocalRunner does so where Beam would start one that the network can reach.
func startLocalRunner(ctx context.Context) (err error) {
	if *jobopts.Endpoint != "" || !slices.Contains([]string{"", "prism", "PrismRunner"}, *runners.Runner) {
		return nil
	}
	if *jobopts.EnvironmentType == "" {
		*jobopts.EnvironmentType = "loopback"
	}
	*jobopts.Endpoint, err = local.Start(ctx)
	return err
}

// account prints the counters, if the runner reports them, and fails if no series has a forecast.
func (j *job) account(outcome beam.PipelineResult) error {
	counts := map[string]int64{}
	for _, counter := range outcome.Metrics().AllMetrics().Counters() {
		if counter.Namespace() == beamforecast.Namespace {
			counts[counter.Name()] += counter.Result()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(os.Stderr, "%-22s%d\n", strings.ReplaceAll(name, "_", " "), counts[name])
	}
	if counts["rows_rejected"]+counts["series_rejected"]+counts["series_with_warnings"] > 0 {
		fmt.Fprintln(os.Stderr, "The reasons are in", safetext.Line(j.problems))
	}
	if len(counts) > 0 && counts["series_forecast"] == 0 {
		return errors.New("no series could be forecast")
	}
	return nil
}
