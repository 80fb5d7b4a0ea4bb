// Bench times Covary beside its peers, checks that all computed the same value,
// and prints the tables of docs/performance.md. Run it from the repository's root:
//
//	go run ./bench -peers DIR [-rows REGEXP]
//
// Each measurement is a process of its own, so that its peak memory is its own.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
)

func main() {
	peers := flag.String("peers", "", "`directory` with the Python environments sklearn, gpytorch, george and celerite2; without it, no peer runs")
	pattern := flag.String("rows", "", "run only the rows whose label matches this `regexp`")
	rounds := flag.Int("rounds", 0, "measure each row this many times over; 0: up to 3, as time allows")
	name := flag.String("workload", "", "measure only this workload, in this process, and print JSON")
	n := flag.Int("n", 0, "the number of rows for -workload")
	flag.Parse()

	var err error
	if *name != "" {
		err = printMeasurement(*name, *n)
	} else {
		err = printTables(runner{peers: *peers, rounds: *rounds}, *pattern)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func printMeasurement(name string, n int) error {
	m, err := measure(context.Background(), name, n)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(m)
}

func printTables(r runner, pattern string) error {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return fmt.Errorf("-rows: %w", err)
	}
	printed := 0
	for _, t := range tables {
		heading := t.heading
		for _, row := range t.rows {
			if !wanted.MatchString(row.label) {
				continue
			}
			results, err := r.run(row)
			if err != nil {
				return fmt.Errorf("%s: %w", row.label, err)
			}
			fmt.Print(heading, t.format(row, results))
			heading = ""
			printed++
		}
		if heading == "" {
			fmt.Println()
		}
	}
	if printed == 0 {
		return fmt.Errorf("no row's label matches %q; docs/performance.md lists them", pattern)
	}
	return nil
}
