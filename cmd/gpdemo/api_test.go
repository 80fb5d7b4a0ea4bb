package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/covary/internal/testkit/api"
)

func TestFlagsAreKept(t *testing.T) {
	var features []string
	for _, command := range newRoot().Commands() {
		features = append(features, command.Name())
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			features = append(features, command.Name()+" --"+flag.Name)
			if flag.Shorthand != "" {
				features = append(features, command.Name()+" -"+flag.Shorthand+" is --"+flag.Name)
			}
		})
	}
	api.Check(t, "flags.txt", features)
}

// keysOf lists the paths of a JSON value's keys, each with the type of its value.
func keysOf(path string, value any) (keys []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			keys = append(keys, keysOf(path+"."+key, inner)...)
		}
	case []any:
		keys = []string{path + " list"}
		for _, inner := range value {
			if _, isObject := inner.(map[string]any); isObject {
				keys = append(keys, keysOf(path+"[]", inner)...)
			}
		}
	default:
		keys = []string{fmt.Sprintf("%s %T", path, value)}
	}
	return keys
}

func TestOutputsAreKept(t *testing.T) {
	data, model := writeTemp(t, "sales.csv", monthly(0, 30)), tempPath(t, "model.json")
	var features []string
	for _, args := range [][]string{
		{"fit", data, "--kernel", "rbf + cosine", "--starts", "2", "--holdout", "3", "--marginalize", "-o", model},
		{"compare", data, "--kernel", "0", "--kernel", "select(3, rbf)"},
		{"equivalence"},
		{"forecast", data, "--ahead", "3", "--holdout", "3"},
		{"effects", model},
	} {
		features = append(features, keysOf(args[0], succeed(t, "", append(args, "--json")...).json(t))...)
	}
	header := parseCSV(t, succeed(t, "", "predict", model, data, "--samples", "1").stdout)[0]
	slices.Sort(features)
	api.Check(t, "outputs.txt", append(slices.Compact(features), "predict "+strings.Join(header, ",")))
}
