package kernels

import (
	"fmt"

	"example.com/covary/internal/kernel/expr"
	"example.com/covary/kernels/basis"
)

// Format returns the expression that [Parse] reads back as k, bit for bit,
// with its bounds and fixed flags. A kernel that holds a closure or a type from
// another package has none, and gives [ErrUnsupported]; fmt still prints it.
func Format(k Kernel) (string, error) {
	if err := Check(k, nil); err != nil {
		return "", err
	}
	var w writer
	tree := w.write(lift(k))
	if w.err != nil {
		return "", w.err
	}
	return tree.String(), nil
}

// display is Format for people: it stands something in for what has no text.
func display(t term) string { return new(writer).write(t).String() }

// writer turns a kernel into syntax, and notes a part that would not read back.
type writer struct{ err error }

func (w *writer) write(t term) expr.Node {
	switch k := t.(type) {
	case sum:
		return w.operands(expr.Sum, k.operands)
	case product:
		return w.operands(expr.Product, k.operands)
	case selection:
		columns := expr.NewNumbers(k.describe().Settings["columns"]...).Elements()
		return expr.NewCall(selectName, expr.Node{Kind: expr.List, Items: columns}, w.write(k.inner))
	case earth:
		return expr.NewCall(earthName, w.write(k.inner))
	case warp:
		return expr.NewCall(warpName, w.write(k.inner), k.writeKnots())
	case features:
		return expr.NewCall(basisName, w.basis(k.basis))
	case leaf:
		return writeLeaf(k)
	}
	w.err = fmt.Errorf("%w: a custom kernel has no text form; build the kernel from the named ones", ErrUnsupported)
	call := expr.NewCall(customName)
	for _, p := range t.describe().Params {
		call.Items = append(call.Items, writeParam(p).Named(p.Name))
	}
	return call
}

func (w *writer) operands(kind expr.Kind, parts operands) expr.Node {
	n := expr.Node{Kind: kind}
	for _, part := range parts {
		n.Items = append(n.Items, w.write(part))
	}
	return n
}

func (w *writer) basis(b basis.Basis) expr.Node {
	text, err := basis.Format(b)
	if err != nil {
		w.err, text = err, customName
	}
	return expr.NewCall(text) // a call without arguments is printed as its name
}

func writeLeaf(l leaf) expr.Node {
	if l.form == constantForm {
		return writeParam(l.params[0])
	}
	call := expr.NewCall(l.form.name)
	for i, s := range l.form.settings {
		call.Items = append(call.Items, expr.NewNumbers(l.settings[i]...).Named(s.name))
	}
	rest := l.params
	for i, s := range l.form.slots {
		if l.counts[i] == 0 {
			continue
		}
		items := make([]expr.Node, l.counts[i])
		for d := range items {
			items[d] = writeParam(rest[d])
		}
		call.Items, rest = append(call.Items, expr.OneOrList(items).Named(s.name)), rest[len(items):]
	}
	return call
}

// Text returns p as an expression has it: its value, with any bounds, prior or fixed flag.
func (p Param) Text() string { return writeParam(p).String() }

func writeParam(p Param) expr.Node {
	n := expr.NewNumber(p.Value)
	if p.Min != 0 || p.Max != 0 {
		low, high := p.Limits()
		n = expr.NewCall("bounded", n, expr.NewNumber(low), expr.NewNumber(high))
	}
	if p.Prior != (Interval{}) {
		n = expr.NewCall("prior", expr.NewNumber(p.Prior.Low), expr.NewNumber(p.Prior.High), n.Named("value"))
	}
	if p.Fixed {
		n = expr.NewCall("fixed", n)
	}
	return n
}
