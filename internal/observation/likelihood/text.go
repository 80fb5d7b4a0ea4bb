package likelihood

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/internal/kernel/tree"
	"example.com/covary/kernels"
)

// gaussianName stands for no likelihood.
const gaussianName = "gaussian"

// Parse reads a likelihood's text form, such as "student(freedom=fixed(4))".
// It returns nil for "gaussian".
func Parse(text string) (Likelihood, error) {
	call, err := expr.Parse(text)
	if err != nil {
		return nil, err
	}
	names := []string{gaussianName}
	for _, l := range likelihoods {
		if call.Kind == expr.Call && call.Name == l.Name() {
			return readArguments(call, l)
		}
		names = append(names, l.Name())
	}
	if call.Kind != expr.Call || call.Name != gaussianName {
		return nil, call.Unknown("likelihood", call.Name, names)
	}
	_, err = call.Bind()
	return nil, err
}

// argumentName is "shape" for the parameter "negbin.shape".
func argumentName(p kernels.Param) string {
	_, name, _ := strings.Cut(p.Name, ".")
	return name
}

func readArguments(call expr.Node, l Likelihood) (Likelihood, error) {
	if _, ok := l.(PerClass); ok {
		return readClasses(call)
	}
	params := l.Params()
	var names []string
	for _, p := range params {
		names = append(names, argumentName(p))
	}
	args, err := call.Bind(names...)
	if err != nil {
		return nil, err
	}
	for i, usual := range params {
		if arg, given := args[names[i]]; given {
			params[i], err = readParam(arg, usual)
			if err != nil {
				return nil, err
			}
		}
	}
	l = l.With(params)
	return l, l.Check()
}

// readParam reads a number, fixed(…) or bounded(…), as in a kernel's text.
func readParam(arg expr.Node, usual kernels.Param) (kernels.Param, error) {
	k, err := kernels.Parse(arg.Named("").String())
	if err != nil || !tree.TraitsOf(k).Constant {
		return usual, arg.Errorf("expected a positive number, fixed(value) or bounded(value, min, max)")
	}
	given := kernels.Params(k)[0]
	p := bounded(usual.Name, given.Value, usual.Min, usual.Max)
	if given.Min != 0 || given.Max != 0 {
		p.Min, p.Max = given.Min, given.Max
	}
	p.Fixed = given.Fixed
	return p, nil
}

func readClasses(call expr.Node) (Likelihood, error) {
	args, err := call.Bind("count")
	arg, given := args["count"]
	if err != nil || !given {
		return Classes(0), err
	}
	count, err := arg.Int()
	return Classes(count), err
}

// Format returns the text that Parse reads back as l, bit for bit.
func Format(l Likelihood) string {
	if l == nil {
		return gaussianName
	}
	call := expr.NewCall(l.Name())
	if c, ok := l.(PerClass); ok && c.count != 0 {
		call.Items = append(call.Items, expr.NewNumber(float64(c.count)).Named("count"))
	}
	usual := likelihoods[slices.IndexFunc(likelihoods, func(other Likelihood) bool { return other.Name() == l.Name() })]
	for i, p := range l.Params() {
		arg := expr.NewNumber(p.Value)
		implied := bounded(p.Name, p.Value, usual.Params()[i].Min, usual.Params()[i].Max)
		if p.Min != implied.Min || p.Max != implied.Max {
			arg = expr.NewCall("bounded", arg, expr.NewNumber(p.Min), expr.NewNumber(cmp.Or(p.Max, math.Inf(1))))
		}
		if p.Fixed {
			arg = expr.NewCall("fixed", arg)
		}
		call.Items = append(call.Items, arg.Named(argumentName(p)))
	}
	return call.String()
}
