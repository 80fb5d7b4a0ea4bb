package expr

import (
	"math"
	"slices"
)

// Bind matches the arguments of a call, by key or by position, to the names
// that the callee takes. Omitted arguments are absent from the result.
func (n Node) Bind(names ...string) (map[string]Node, error) {
	args := make(map[string]Node, len(n.Items))
	for i, arg := range n.Items {
		switch {
		case len(names) == 0:
			return nil, arg.Errorf("%s takes no arguments", n.Name)
		case arg.Key == "" && i >= len(names):
			return nil, arg.Errorf("too many arguments for %s; write several values as a list, like [1, 2]", n.Name)
		case arg.Key == "":
			arg.Key = names[i]
		case !slices.Contains(names, arg.Key):
			return nil, arg.Unknown("argument of "+n.Name, arg.Key, names)
		}
		if _, twice := args[arg.Key]; twice {
			return nil, arg.Errorf("%s is given twice", arg.Key)
		}
		args[arg.Key] = arg
	}
	return args, nil
}

// Float returns the value of a number.
func (n Node) Float() (float64, error) {
	if n.Kind != Number {
		return 0, n.Errorf("expected a plain number")
	}
	return n.Value, nil
}

// Floats returns the value of a number, or the values of a list of numbers.
func (n Node) Floats() ([]float64, error) {
	items := n.Elements()
	if len(items) == 0 {
		return nil, n.Errorf("the list is empty")
	}
	values := make([]float64, len(items))
	for i, item := range items {
		var err error
		values[i], err = item.Float()
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Int returns the value of a whole number.
func (n Node) Int() (int, error) {
	if n.Kind != Number || n.Value != math.Trunc(n.Value) || math.Abs(n.Value) > math.MaxInt32 {
		return 0, n.Errorf("expected a whole number")
	}
	return int(n.Value), nil
}

// Bool returns the value of true or false.
func (n Node) Bool() (bool, error) {
	if n.Kind != Call || len(n.Items) > 0 || (n.Name != "true" && n.Name != "false") {
		return false, n.Errorf("expected true or false")
	}
	return n.Name == "true", nil
}
