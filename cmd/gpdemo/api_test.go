package main

import (
	"testing"

	"github.com/spf13/pflag"

	"example.com/covary/internal/api"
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
