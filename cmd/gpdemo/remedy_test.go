package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/gp"
)

func TestAdviceSurvivesAShell(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("there is no bash")
	}
	for _, value := range []string{"Store ID", "n/a $(echo HELLO)", "it's", "`id`", "a\\b", "~", "*", "=x", "!!", "a\tb\x1b[0m'", "Größe", "-999", "{a,b}", "#"} {
		out, err := exec.CommandContext(t.Context(), bash, "-c", "printf '%s|' "+flagFor(gp.Remedy{Setting: "Missing", Value: value})).Output()
		require.NoError(t, err, value)
		assert.Equal(t, "--missing|"+value+"|", string(out))
	}
}

func TestAnOddCellIsAdvisedSafely(t *testing.T) {
	assert.Contains(t, gpdemo(t, "x,y\n1,2\n2,n/a $(echo HELLO)\n3,4\n4,5\n", "fit", "-").stderr, `--missing 'n/a $(echo HELLO)'`)
}

// eachLibraryNode visits the syntax of all the source below the command.
func eachLibraryNode(t *testing.T, visit func(path string, n ast.Node)) {
	root := filepath.Join("..", "..")
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && filepath.Dir(path) == root && regexp.MustCompile(`^(cmd|bench|beam|docs|\..*)$`).MatchString(entry.Name()) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for n := range ast.Preorder(file) {
			visit(path, n)
		}
		return nil
	}))
}

func TestOnlyTheCommandSpellsFlagsAndEveryRemedyIsOne(t *testing.T) {
	flags := map[string]bool{}
	for _, cmd := range newRoot().Commands() {
		cmd.Flags().VisitAll(func(f *pflag.Flag) { flags["--"+f.Name] = true })
	}
	spelt, remedies := regexp.MustCompile(`(^|[^-])--[a-z]`), 0
	eachLibraryNode(t, func(path string, n ast.Node) {
		if text, ok := n.(*ast.BasicLit); ok && text.Kind == token.STRING {
			assert.False(t, spelt.MatchString(text.Value), "%s: %s", path, text.Value)
		}
		call, ok := n.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 {
			return
		}
		function, _ := call.Fun.(*ast.SelectorExpr)
		setting, _ := call.Args[0].(*ast.BasicLit)
		if function != nil && setting != nil && (function.Sel.Name == "Use" || function.Sel.Name == "Wrong") {
			name, _ := strconv.Unquote(setting.Value)
			assert.True(t, flags[strings.Fields(flagFor(gp.Remedy{Setting: name}))[0]], "%s: no flag sets %s", path, name)
			remedies++
		}
	})
	assert.Greater(t, remedies, 30)
}
