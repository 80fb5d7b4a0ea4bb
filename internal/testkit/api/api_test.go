package api

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const module = "example.com/covary/"

var public = []string{"kernels", "kernels/basis", "kernels/kerneltest", "gp", "gp/gpplot", "equivalence", "optimize", "forecast"}

func goList(t *testing.T, args ...string) []string {
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestGoAPIIsKept(t *testing.T) {
	exports, args := map[string]string{}, []string{"-export", "-f", "{{.ImportPath}} {{.Export}}"}
	for _, name := range public {
		args = append(args, module+name)
	}
	for _, line := range goList(t, args...) {
		path, file, _ := strings.Cut(line, " ")
		exports[path] = file
	}
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var all []string
	for _, name := range public {
		pkg, err := load.Import(module + name)
		require.NoError(t, err)
		for _, symbol := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(symbol); object.Exported() {
				for _, feature := range features(object) {
					all = append(all, pkg.Name()+"."+symbol+feature)
				}
			}
		}
	}
	Check(t, "go.txt", all)
}

// describe writes a type without the names of parameters, which callers cannot depend on.
func describe(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var vars []*types.Var
			for v := range tuple.Variables() {
				vars = append(vars, types.NewVar(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(vars...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

// features lists what a program may rely on about an exported name.
func features(object types.Object) (list []string) {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf(" const %s = %s", describe(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{" var " + describe(object.Type())}
	case *types.Func:
		return []string{" " + describe(object.Type())}
	}
	t := object.Type()
	if alias, ok := t.(*types.Alias); ok {
		return []string{" = " + describe(alias.Rhs())}
	}
	for method := range types.NewMethodSet(t).Methods() {
		if method.Obj().Exported() {
			list = append(list, "."+method.Obj().Name()+" "+describe(method.Type()))
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if feature := "." + method.Obj().Name() + " " + describe(method.Type()); method.Obj().Exported() && !slices.Contains(list, feature) {
			list = append(list, feature+" on a pointer")
		}
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		for field := range underlying.Fields() {
			if field.Exported() {
				list = append(list, "."+field.Name()+" field "+describe(field.Type()))
			}
		}
		if types.Comparable(t) {
			list = append(list, " is comparable")
		}
		return append(list, " struct")
	case *types.Interface:
		if len(list) < underlying.NumMethods() {
			return append(list, " sealed interface")
		}
		return append(list, fmt.Sprintf(" open interface of %d methods", len(list))) // one more would break its implementers
	default:
		return append(list, " type "+describe(underlying))
	}
}
