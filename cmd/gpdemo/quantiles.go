package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/internal/files/safetext"
)

// quantileList is the flag --quantiles: probabilities, in the order given.
type quantileList []float64

func (q *quantileList) register(cmd *cobra.Command) {
	cmd.Flags().Var(q, "quantiles", "add a column for each of these quantiles of a new observation, such as 0.1,0.5,0.9")
}

func (q *quantileList) String() string { return strings.Trim(fmt.Sprint(*q), "[]") }
func (q *quantileList) Type() string   { return "LIST" }

func (q *quantileList) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		probability, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil || !(probability > 0 && probability < 1) {
			return fmt.Errorf("%s is not a probability between 0 and 1: write a list such as 0.1,0.5,0.9", safetext.Quote(item))
		}
		if !slices.Contains(*q, probability) {
			*q = append(*q, probability)
		}
	}
	return nil
}
