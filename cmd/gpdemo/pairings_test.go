package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pairing is one value of each of: the likelihood, the kind of column, the number of outputs, how the
// parameters are found, and the solver.
type pairing [5]string

var (
	factors = [len(pairing{})][]string{
		{"gaussian", "student", "varying", "log", "censored", "bernoulli", "classes", "poisson", "negbin", "direction"},
		{"number", "date", "category", "globe", "angle"},
		{"one", "two"},
		{"best", "integrated", "compared"},
		{"statespace", "inducing", "neighbors"},
	}
	pairingFlags = map[string]string{
		"student": "--likelihood student", "varying": "--noise varying", "log": "--transform log", "direction": "--likelihood direction",
		"poisson": "--likelihood poisson", "negbin": "--likelihood negbin", "bernoulli": "--likelihood bernoulli", "classes": "--likelihood classes",
		"number": "--x x", "date": "--x day", "category": "--x x,soil", "globe": "--x x,lat --lonlat x,lat", "angle": "--x x --angles x",
		"best": "fit --marginalize=false", "integrated": "fit --marginalize", "compared": "compare",
		// With as many points or neighbours as rows, the approximations are exact too.
		"dense": "--solver dense", "statespace": "--solver statespace", "inducing": "--inducing 40", "neighbors": "--neighbors 40",
	}
)

// everyPair returns pairings among which each two values of different factors meet.
func everyPair() (chosen []pairing) {
	all := []pairing{{}}
	for f, values := range factors {
		var longer []pairing
		for _, p := range all {
			for _, p[f] = range values {
				longer = append(longer, p)
			}
		}
		all = longer
	}
	met := map[[2]string]bool{}
	fresh := func(p pairing) (pairs [][2]string) {
		for a := range p {
			for _, other := range p[a+1:] {
				if !met[[2]string{p[a], other}] {
					pairs = append(pairs, [2]string{p[a], other})
				}
			}
		}
		return pairs
	}
	for {
		best := slices.MaxFunc(all, func(a, b pairing) int { return len(fresh(a)) - len(fresh(b)) })
		if len(fresh(best)) == 0 {
			return chosen
		}
		for _, pair := range fresh(best) {
			met[pair] = true
		}
		chosen = append(chosen, best)
	}
}

const pairedRows = 12

// table returns that many rows from the first on, with targets a and b that suit the likelihood.
// Each input occurs twice, which settles the noise.
func (p pairing) table(first float64, rows int) string {
	text := "x,day,soil,lat,a,b\n"
	for n := range rows {
		i := first + float64(n)
		cell := func(k int) string {
			f := math.Sin(math.Floor(i/2)/1.2+float64(k)/3) + 0.3*math.Sin(1000*i*i+float64(7*k*n))
			switch {
			case p[0] == "bernoulli":
				return fmt.Sprint(int(math.Min(1, f+1)))
			case p[0] == "classes":
				return fmt.Sprint(int(min(2, max(0, 1.5*(f+1)))))
			case p[0] == "poisson" || p[0] == "negbin":
				return fmt.Sprint(int(5 * math.Exp(f)))
			case p[0] == "direction":
				return fmt.Sprint(math.Mod(720+120*f, 360))
			case p[0] == "censored" && f < -0.8:
				return "<2.2"
			}
			return fmt.Sprint(3 + f)
		}
		text += fmt.Sprintf("%v,2024-03-%02d,%s,%v,%s,%s\n", 12*math.Floor(i/2), 1+int(i/2), []string{"clay", "sand"}[n/4%2], 5*math.Cos(math.Floor(i/2)), cell(0), cell(1))
	}
	return text
}

// refusal returns what a refusal of the pairing must say, or "" if there is no reason for one.
func (p pairing) refusal() string {
	switch {
	case p[4] != "statespace":
	case p[1] == "globe":
		return "a place on the globe has two"
	case p[1] == "category" || p[2] == "two":
		return "no form for the (same|category) kernel"
	}
	return ""
}

func (p pairing) fit(t *testing.T, solver string) (model string, o outcome) {
	model, targets := tempPath(t, "model.json"), map[string]string{"one": "a", "two": "a,b"}[p[2]]
	line := fmt.Sprintf("%s - --kernel 1*matern52 --effort quick --starts 2 --json %s %s --y %s %s",
		pairingFlags[p[3]], pairingFlags[p[0]], pairingFlags[p[1]], targets, pairingFlags[solver])
	return model, gpdemo(t, p.table(0, pairedRows), append(strings.Fields(line), "-o", model)...)
}

// answers adds two rows, at inputs that it has, to a model under a solver, and returns the numbers that each command then gives.
func (p pairing) answers(t *testing.T, fitted, solver string) (numbers []float64) {
	model, points := tempPath(t, "updated.json"), p.table(3, 2)
	succeed(t, p.table(1, 2), append([]string{"update", fitted, "-", "-o", model}, strings.Fields(pairingFlags[solver])...)...)
	ask := func(args ...string) {
		for _, row := range parseCSV(t, succeed(t, points, append([]string{"predict", model, "-"}, args...)...).stdout)[1:] {
			for _, cell := range row {
				if v, err := strconv.ParseFloat(cell, 64); err == nil {
					numbers = append(numbers, v)
				}
			}
		}
	}
	succeed(t, points, "predict", model, "-", "--samples", "2")
	if p[0] == "direction" {
		assert.Contains(t, gpdemo(t, points, "predict", model, "-", "--total").stderr, "no slope and no total")
		ask()
		return numbers
	}
	ask("--slope", map[bool]string{true: "day", false: "x"}[p[1] == "date"])
	if p[0] == "gaussian" || p[0] == "student" || p[0] == "varying" { // the other totals are simulated
		ask("--total")
	} else if p[3] == "best" {
		succeed(t, points, "predict", model, "-", "--total")
	}
	return numbers
}

func TestEveryPairingAgreesWithTheDenseSolverOrSaysWhyNot(t *testing.T) {
	for i, p := range everyPair() {
		if testing.Short() && i%8 > 0 {
			continue
		}
		t.Run(strings.Join(p[:], "-"), func(t *testing.T) {
			t.Parallel()
			model, fitted := p.fit(t, p[4])
			if why := p.refusal(); why != "" {
				assert.Regexp(t, why, fitted.stderr)
				p[4] = "dense"
				model, fitted = p.fit(t, p[4])
			}
			require.Equal(t, exitOK, fitted.code, fitted.stderr)
			if p[3] == "best" {
				_, dense := p.fit(t, "dense")
				assert.InDelta(t, dense.json(t)["log_evidence"], fitted.json(t)["log_evidence"], 0.1)
			}
			want, got := p.answers(t, model, "dense"), p.answers(t, model, p[4])
			require.Len(t, got, len(want))
			for i, v := range want {
				assert.InDelta(t, v, got[i], 1e-3*(1+math.Abs(v)), "number %d", i)
			}
		})
	}
}
