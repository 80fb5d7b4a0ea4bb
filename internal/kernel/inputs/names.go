// Package inputs fits a kernel expression to the columns of a table: it turns
// their names into numbers and back, and keeps the codes of categories from being
// taken for distances.
package inputs

import (
	"slices"
	"strings"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/kernels"
)

// Column is what an expression needs to know of an input.
type Column struct {
	Name string
	// Category says that it holds codes, and Output that they tell several outputs apart.
	Category, Output bool
	// Longitude, Latitude and Angle say that it holds such degrees.
	Longitude, Latitude, Angle bool
	// Levels is how many codes it has.
	Levels int
}

// Check reports what is wrong with an expression whatever the data are.
func Check(text string) error {
	syntax, err := expr.Parse(text)
	if err != nil {
		return err
	}
	named := false
	visitPicks(&syntax, nil, func(pick *expr.Node, _ []int) { named = named || isName(*pick) })
	if named {
		text = withoutSelects(syntax).String()
	}
	_, err = kernels.Parse(text)
	return err
}

func withoutSelects(n expr.Node) expr.Node {
	if picks, inner := selection(&n); picks != nil {
		return withoutSelects(*inner).Named(n.Key)
	}
	for i, item := range n.Items {
		n.Items[i] = withoutSelects(item)
	}
	return n
}

// WithNames returns a kernel's text with the names of the columns in each select.
func WithNames(text string, columns []Column) string {
	syntax, err := expr.Parse(text)
	if err != nil {
		return text
	}
	visitPicks(&syntax, indices(len(columns)), func(pick *expr.Node, seen []int) {
		at := int(pick.Value)
		if isName(*pick) || at < 0 || at >= len(seen) {
			return
		}
		name := columns[seen[at]].Name
		if name != "" && slices.Equal(find(name, seen, columns), []int{at}) {
			*pick = expr.NewName(name)
		}
	})
	return syntax.String()
}

// resolveNames replaces the names in each select under n by numbers.
func resolveNames(n *expr.Node, seen []int, columns []Column) error {
	picks, inner := selection(n)
	if picks == nil {
		for i := range n.Items {
			if err := resolveNames(&n.Items[i], seen, columns); err != nil {
				return err
			}
		}
		return nil
	}
	for _, pick := range picks {
		if !isName(*pick) {
			continue
		}
		switch found := find(pick.Spelling(), seen, columns); {
		case len(found) == 1:
			*pick = expr.NewNumber(float64(found[0])).Named(pick.Key)
		case len(found) > 1:
			return pick.Errorf("several inputs are named %q; give the number of one, counted from 0", pick.Spelling())
		case len(columns) == 0:
			return pick.Errorf("the inputs have no names; give the column's number, counted from 0")
		default:
			return pick.Unknown("input", pick.Spelling(), namesOf(seen, columns))
		}
	}
	return resolveNames(inner, picked(picks, seen), columns)
}

// find returns the places in seen of the columns with that name or, if there
// are none, of those whose name differs only in letter case and spacing.
func find(name string, seen []int, columns []Column) []int {
	plain := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	var exact, alike []int
	for at, other := range namesOf(seen, columns) {
		if other == name {
			exact = append(exact, at)
		} else if strings.EqualFold(plain(other), plain(name)) {
			alike = append(alike, at)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return alike
}

func namesOf(seen []int, columns []Column) (names []string) {
	for _, c := range seen {
		names = append(names, columns[c].Name)
	}
	return names
}

func isName(n expr.Node) bool {
	return n.Kind == expr.Quoted || (n.Kind == expr.Call && len(n.Items) == 0)
}

// visitPicks calls visit for each column of each select under n, with the columns that the select sees.
func visitPicks(n *expr.Node, seen []int, visit func(pick *expr.Node, seen []int)) {
	picks, inner := selection(n)
	if picks == nil {
		for i := range n.Items {
			visitPicks(&n.Items[i], seen, visit)
		}
		return
	}
	visitPicks(inner, picked(picks, seen), visit)
	for _, pick := range picks {
		visit(pick, seen)
	}
}

const selectName = "select"

// selection returns the columns and the kernel of n, or nil if it is not a complete select.
func selection(n *expr.Node) (picks []*expr.Node, inner *expr.Node) {
	if n.Kind != expr.Call || n.Name != selectName || len(n.Items) != 2 {
		return nil, nil
	}
	list, inner := &n.Items[0], &n.Items[1]
	if list.Key == "kernel" {
		list, inner = inner, list
	}
	if list.Kind != expr.List {
		return []*expr.Node{list}, inner
	}
	for i := range list.Items {
		picks = append(picks, &list.Items[i])
	}
	return picks, inner
}

// picked returns the columns that a select hands on, without any that do not exist.
func picked(picks []*expr.Node, seen []int) (chosen []int) {
	for _, pick := range picks {
		if at := int(pick.Value); pick.Kind == expr.Number && at >= 0 && at < len(seen) {
			chosen = append(chosen, seen[at])
		}
	}
	return chosen
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
