package explore

import (
	"fmt"
	"strings"

	"example.com/covary/equivalence"
	"example.com/covary/kernels"
	"example.com/covary/kernels/basis"
)

// program is a whole Go program, but for its imports, its data, and the lines that make a model.
const program = `package main

import (
	"context"
	"fmt"

%s)

func main() {
	ctx := context.Background()
	data := gp.Series(%#v,
		%#v)
%s	fmt.Println("function space:", must(model.Condition(ctx, data)).Evidence().Log)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
`

const basisModel = `	regression := equivalence.Regression{
		Basis: must(basis.Parse(%q)),
		Prior: equivalence.Prior{Alpha: %v%s},
		Noise: gp.NoiseVariance(1 / float64(%v)),
	}
	model := regression.Model()
	fmt.Println("weight space:  ", must(regression.Condition(ctx, data)).Evidence().Log)
`

const kernelModel = `	model := gp.Model{
		Kernel: must(kernels.Parse(%q)),
		Noise:  gp.NoiseVariance(%v),%s
	}
`

// recipes returns the command and the Go program that give the lesson's log evidence. Their
// expressions are those that the library writes, which hold no quotes, and never the page's own text.
func (l *lesson) recipes() (command, code string, err error) {
	var rows strings.Builder
	for i := range l.X {
		fmt.Fprintf(&rows, " %v,%v", l.X[i], l.Y[i])
	}
	var imports, model string
	if l.kernel != nil {
		imports = importing("gp", "kernels")
		command, model, err = l.kernelRecipes()
	} else {
		imports = importing("equivalence", "gp", "kernels/basis")
		command, model, err = l.basisRecipes()
	}
	command = fmt.Sprintf("printf '%%s\\n' x,y%s > points.csv\n\n%s", &rows, command)
	return command, fmt.Sprintf(program, imports, l.X, l.Y, model), err
}

func importing(packages ...string) (lines string) {
	for _, name := range packages {
		lines += fmt.Sprintf("\t%q\n", "example.com/covary/"+name)
	}
	return lines
}

func (l *lesson) basisRecipes() (command, model string, err error) {
	b, err := l.basis()
	if err != nil {
		return "", "", err
	}
	text, err := basis.Format(b)
	command = fmt.Sprintf("gpdemo equivalence points.csv --basis '%s' --alpha %v --beta %v", text, l.Alpha, l.Beta)
	flat := ""
	if l.FlatBias {
		command, flat = command+" --flat-bias", ", Flat: []int{0}"
	}
	return command, fmt.Sprintf(basisModel, text, l.Alpha, flat, l.Beta), err
}

func (l *lesson) kernelRecipes() (command, model string, err error) {
	text, err := kernels.Format(l.process(equivalence.Regression{}).Kernel)
	trend, field := "none", ""
	if l.FlatBias {
		trend, field = "constant", "\n\t\tTrend:  gp.ConstantTrend(),"
	}
	command = fmt.Sprintf("gpdemo fit points.csv --kernel '%s' --noise %v --trend %s --no-optimize", text, 1/l.Beta, trend)
	return command, fmt.Sprintf(kernelModel, text, 1/l.Beta, field), err
}
