package kernels

import (
	"maps"
	"slices"

	"example.com/covary/internal/kernel/expr"
)

// Entry describes a name that expressions can use.
type Entry struct {
	Name string
	// Args are the names of its arguments, in order.
	Args []string
	// Formula gives k(x, y), and Use what it is good for.
	Formula, Use string
}

// Catalog returns every name that [Parse] knows, in alphabetical order.
func Catalog() []Entry {
	var entries []Entry
	for _, name := range knownNames() {
		entry := vocabulary[name].Entry
		entry.Args = slices.Clone(entry.Args)
		entries = append(entries, entry)
	}
	return entries
}

// word is a name of the expression language, with the way to read a call of it.
type word struct {
	Entry
	read func(call expr.Node, args map[string]expr.Node) (term, error)
}

// vocabulary is filled while the package initialises, and never changes afterwards.
var vocabulary = map[string]word{}

func knownNames() []string { return slices.Sorted(maps.Keys(vocabulary)) }
