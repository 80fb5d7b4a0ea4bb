package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	word = strings.ToLower(word)
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose one of %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

// choiceFlag adds a flag that the shell can complete. Its default is *value.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().Var(choice{value, words}, name, usage)
	completeWith(cmd, name, words...)
}

func completeWith(cmd *cobra.Command, flag string, words ...string) {
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// decimal is a flag for a whole number, in which a leading zero does not mean octal.
type decimal struct{ pflag.Value }

var leadingZeros = regexp.MustCompile(`^([+-]?)0+(\d)`)

func (d decimal) Set(text string) error {
	return d.Value.Set(leadingZeros.ReplaceAllString(text, "$1$2"))
}

func readInDecimal(flag *pflag.Flag) {
	if slices.Contains([]string{"int", "int64", "uint", "uint64"}, flag.Value.Type()) {
		flag.Value = decimal{flag.Value}
	}
}
