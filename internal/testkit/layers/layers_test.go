// Package layers_test holds the imports to the order that docs/architecture.md draws.
package layers_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "example.com/covary/"

func goList(t *testing.T, args ...string) []string {
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// layers lists the packages from the bottom up. A name that ends in a slash
// stands for a folder of them. A package may import those of its own layer and
// of lower ones, and docs/architecture.md draws the same order.
var layers = [][]string{
	{"internal/fault", "internal/numeric/"},
	{"internal/files/", "internal/calendar/", "internal/kernel/expr", "internal/kernel/traits", "internal/sensitivity"},
	{"kernels/basis"},
	{"kernels"},
	{"internal/kernel/"},
	{"internal/solver"},
	{"internal/solver/", "kernels/kerneltest"},
	{"internal/latent"},
	{"internal/observation/scale", "internal/observation/noise"},
	{"internal/observation/predictive"},
	{"internal/observation/likelihood"},
	{"internal/observation"},
	{"gp"},
	{"gp/spatial", "internal/score", "internal/fitting/"},
	{"optimize", "equivalence"},
	{"frame"},
	{"internal/panel", "internal/columns", "internal/gaps"},
	{"forecast"},
	{"tabular"},
	{"internal/bayesopt/"},
	{"experiment"},
	{"internal/pictures/"},
	{"gp/gpplot", "forecast/forecastplot", "experiment/experimentplot"},
	{"cmd/", "bench", "docs/", "internal/testkit/"},
}

func layerOf(t *testing.T, name string) int {
	holds := func(entry string) bool {
		return entry == name || (strings.HasSuffix(entry, "/") && strings.HasPrefix(name, entry))
	}
	layer := slices.IndexFunc(layers, func(entries []string) bool { return slices.ContainsFunc(entries, holds) })
	assert.NotEqual(t, -1, layer, "%s is in no layer", name)
	return layer
}

func TestImportsRunDownTheLayers(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...") {
		paths := strings.Fields(line)
		name := strings.TrimPrefix(paths[0], module)
		for _, path := range paths[1:] {
			if imported, ours := strings.CutPrefix(path, module); ours {
				assert.LessOrEqual(t, layerOf(t, imported), layerOf(t, name), "%s imports %s", name, imported)
			}
		}
	}
}

// Their agreement would show nothing if the two sides shared their algebra.
func TestEquivalenceReachesTheSolversOnlyThroughGP(t *testing.T) {
	for _, path := range goList(t, "-f", `{{join .Imports "\n"}}`, module+"equivalence") {
		assert.NotRegexp(t, `internal/(solver|latent|observation|numeric/(linalg|anderson))`, path)
	}
}

func dependencies(t *testing.T, name string) []string {
	return goList(t, "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+name)
}

func TestTheCorePullsInOnlyGonum(t *testing.T) {
	for _, name := range []string{"kernels/...", "gp", "equivalence", "optimize"} {
		for _, dependency := range dependencies(t, name) {
			assert.Regexp(t, `^(example\.com/covary/|gonum\.org/v1/gonum/|golang\.org/x/(sys|tools/container)/)`, dependency, "%s imports it", name)
		}
	}
}

func TestNoJobPullsInGraphics(t *testing.T) {
	for _, name := range []string{"forecast", "tabular", "experiment"} {
		assert.NotContains(t, dependencies(t, name), "gonum.org/v1/plot", name)
	}
}
