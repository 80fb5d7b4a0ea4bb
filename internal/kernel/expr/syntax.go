// Package expr is the syntax that kernel and basis expressions share: sums,
// products, numbers, lists and calls. It gives no meaning to any name.
package expr

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// Kind says which construct a Node is.
type Kind int

// The constructs of the language.
const (
	Number  Kind = iota // 2.5, inf
	Call                // name, or name(Items...)
	List                // [Items...]
	Sum                 // Items[0] + Items[1] + ...
	Product             // Items[0] * Items[1] * ...
	Quoted              // "Name", or 'Name'
)

// Node is one construct of an expression.
type Node struct {
	Kind  Kind
	Value float64 // of a Number
	Name  string  // of a Call, in lower case; or what is Quoted, as written
	Items []Node  // arguments, elements or operands
	Key   string  // the name under which a call was given this argument, if any

	text     string // the whole expression, for errors
	offset   int
	spelling string
}

// NewNumber returns the node for v.
func NewNumber(v float64) Node { return Node{Kind: Number, Value: v} }

// NewNumbers returns a number for one value and a list for several.
func NewNumbers(values ...float64) Node {
	items := make([]Node, len(values))
	for i, v := range values {
		items[i] = NewNumber(v)
	}
	return OneOrList(items)
}

// OneOrList returns the only item, or else the list of them.
func OneOrList(items []Node) Node {
	if len(items) == 1 {
		return items[0]
	}
	return Node{Kind: List, Items: items}
}

// NewCall returns the node for name(args...).
func NewCall(name string, args ...Node) Node { return Node{Kind: Call, Name: name, Items: args} }

// NewName returns the node for a name of the user's, in quotes unless it reads back without.
func NewName(name string) Node {
	if name != "" && nameToken.FindString(name) == name && !strings.EqualFold(name, "inf") {
		return NewCall(name)
	}
	return Node{Kind: Quoted, Name: name}
}

// Spelling returns the name of a Call in the letter case in which it was written.
func (n Node) Spelling() string { return cmp.Or(n.spelling, n.Name) }

// Named returns n as the argument key=n.
func (n Node) Named(key string) Node {
	n.Key = key
	return n
}

// Elements returns the items of a list, or else n alone.
func (n Node) Elements() []Node {
	if n.Kind == List {
		return n.Items
	}
	return []Node{n}
}

// String returns text that Parse reads back with the same numbers, bit for bit.
func (n Node) String() string {
	text := n.bare()
	if n.Key != "" {
		return n.Key + "=" + text
	}
	return text
}

func (n Node) bare() string {
	items := make([]string, len(n.Items))
	for i, item := range n.Items {
		items[i] = item.String()
		if n.Kind == Product && item.Kind == Sum {
			items[i] = "(" + items[i] + ")"
		}
	}
	switch n.Kind {
	case Call:
		if len(items) == 0 {
			return n.Name
		}
		return n.Name + "(" + strings.Join(items, ", ") + ")"
	case Quoted:
		return `"` + strings.ReplaceAll(n.Name, `"`, `""`) + `"`
	case List:
		return "[" + strings.Join(items, ", ") + "]"
	case Sum:
		return strings.Join(items, " + ")
	case Product:
		return strings.Join(items, "*")
	default:
		return formatNumber(n.Value)
	}
}

func formatNumber(v float64) string {
	switch size := math.Abs(v); {
	case math.IsInf(v, 1):
		return "inf"
	case math.IsInf(v, -1):
		return "-inf"
	case size >= 1e-4 && size < 1e9:
		return strconv.FormatFloat(v, 'f', -1, 64)
	default:
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
}
