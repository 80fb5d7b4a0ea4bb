package main

import (
	"fmt"
	"math"
	"runtime"
)

// row compares Covary, its first entrant, with the fastest of the others.
type row struct {
	label    string
	entrants []entrant
	check    func(value float64) error // checks each entrant's result; nil if the results are not comparable
	target   float64                   // for the ratio; 0: none
	limitMB  float64                   // 0: none
	scale    float64                   // how many times the baseline's operations Covary does; the ratio is per operation
	note     func(results []result) string
}

type table struct {
	heading string
	format  func(row, []result) string
	rows    []row
}

var tables = []table{
	{speedHeading, formatSpeed, []row{
		{label: "`evidence`, N = 4,000", target: 1.7, limitMB: 160, check: near(3722.675232585),
			entrants: field("evidence", 4000, "sklearn", "gpytorch", "george")},
		{label: "`gradient`, N = 4,000", target: 5, limitMB: 160, check: near(3722.675232585),
			entrants: field("gradient", 4000, "sklearn", "gpytorch", "george")},
		{label: "`gradient`, N = 200", target: 4, check: near(18.786254227),
			entrants: field("gradient", 200, "sklearn", "gpytorch", "george")},
		{label: "`predict`, 4,000 × 4,000", target: 1.1, limitMB: 200, check: near(11.706957773),
			entrants: field("predict", 4000, "sklearn", "gpytorch")},
		{label: "`predict-one`, N = 200", target: 10, check: near(0.0219778398519), note: goroutinesStarted,
			entrants: field("predict-one", 200, "sklearn")},
		{label: "`co2`, N = 521", target: 6, check: atLeast(-115.01), entrants: field("co2", 521, "sklearn")},
		{label: "`labels`, N = 2,000", target: 2, entrants: field("labels", 2000, "sklearn")},
		{label: "`series`, N = 1,000,000", target: 1.3, limitMB: 200, check: near(736252.99855),
			entrants: field("series", 1e6, "celerite2")},
		{label: "`sparse`, N = 100,000", target: 4, limitMB: 200, check: near(66912.0805),
			entrants: field("sparse", 1e5, "gpytorch")},
		// The target is 5 times GpGp's speed. GpGp needs R, so george's evidence is timed, which is 22 times as fast.
		{label: "`field`, N = 100,000, against george's `evidence`", target: 5.0 / 22, limitMB: 200, entrants: []entrant{
			ours("field", 1e5), {name: "george", peer: "george", workload: "evidence", n: 4000}}},
		{label: "`cholesky`, N = 4,000", target: 0.8, check: near(0.1104701022245), entrants: field("cholesky", 4000, "lapack")},
		{label: "`cholesky` on two cores, N = 4,000", target: 1.7, check: near(0.1104701022245), entrants: []entrant{
			{workload: "cholesky", n: 4000, name: "two cores", env: "GOMAXPROCS=2"},
			{workload: "cholesky", n: 4000, name: "one core", env: "GOMAXPROCS=1"}}},
		{label: "portable `cholesky`, N = 2,000", target: 1, check: near(0.1268045385955), entrants: []entrant{
			portable("cholesky", 2000), {workload: "cholesky-gonum", n: 2000, name: "gonum"}}},
	}},
	{costHeading, formatCost, []row{
		otherKernel("`matern12`", "matern12", 1.5),
		otherKernel("`matern32`", "matern32", 1.5),
		otherKernel("`matern52`", "matern52", 1.5),
		otherKernel("`rq`", "rq", 1.5),
		otherKernel("`periodic`", "periodic", 1.5),
		otherKernel("the four-term kernel", "co2", 2),
		otherKernel("a short length", "short", 1.2),
		insideAFit("`Bernoulli`", "bernoulli", 2.5),
		insideAFit("`StudentT`", "student", 4),
		powerOfTwo("gradient", 2048, 2000),
		powerOfTwo("evidence", 4096, 4000),
		{label: "a posterior's gradient, N = 4,000", check: near(3722.675232585),
			entrants: []entrant{ours("posterior-gradient", 4000), baseline("`gradient`", "gradient", 4000)}},
		{label: "a fit's step, N = 2,000", note: allocated,
			entrants: []entrant{ours("fit-step", 2000), baseline("`gradient`", "gradient", 2000)}},
		{label: "`series` with its gradient", target: 5, check: near(736252.99855),
			entrants: []entrant{ours("series-gradient", 1e6), baseline("the value alone", "series", 1e6)}},
		{label: "`series` under `Poisson`", target: 30, limitMB: 500,
			entrants: []entrant{ours("series-poisson", 1e6), baseline("Gaussian", "series", 1e6)}},
		tenfold("series", 1e6),
		tenfold("sparse", 1e5),
		{label: "`field`, N = 100,000, on one core", check: near(109089.678579), entrants: []entrant{
			{workload: "field", n: 1e5, name: "one core", env: "GOMAXPROCS=1"}, baseline("all cores", "field", 1e5)}},
		tenfold("field", 1e5),
		tenfold("field-maximin", 1e5),
		withoutAssembly("gradient", 200),
		withoutAssembly("gradient", 2000),
		withoutAssembly("predict", 2000),
	}},
}

var peerNames = map[string]string{
	"sklearn": "scikit-learn", "gpytorch": "GPyTorch", "george": "george", "celerite2": "celerite2", "lapack": "OpenBLAS",
}

func baseline(name, workload string, n int) entrant {
	return entrant{name: name, workload: workload, n: n}
}

func ours(workload string, n int) entrant { return baseline("Covary", workload, n) }

// portable hides AVX2 or NEON from the process, which then runs what the tag noasm builds.
func portable(workload string, n int) entrant {
	feature := "avx2"
	if runtime.GOARCH == "arm64" {
		feature = "asimd"
	}
	return entrant{name: "the portable path", workload: workload, n: n, env: "GODEBUG=cpu." + feature + "=off"}
}

func field(workload string, n int, peers ...string) []entrant {
	entrants := []entrant{ours(workload, n)}
	for _, peer := range peers {
		entrants = append(entrants, entrant{name: peerNames[peer], peer: peer, workload: workload, n: n})
	}
	return entrants
}

func otherKernel(label, name string, target float64) row {
	return row{label: "`gradient` with " + label + ", N = 2,000", target: target,
		entrants: []entrant{ours("gradient-"+name, 2000), baseline("`rbf`", "gradient", 2000)}}
}

func insideAFit(label, name string, target float64) row {
	return row{label: "`ascent` under " + label + ", N = 2,000", target: target,
		entrants: []entrant{ours("ascent-"+name, 2000), baseline("Gaussian", "ascent", 2000)}}
}

func powerOfTwo(workload string, n, usual int) row {
	return row{label: fmt.Sprintf("`%s` per operation, N = %s", workload, grouped(n)), target: 1.2,
		scale:    math.Pow(float64(n)/float64(usual), 3),
		entrants: []entrant{ours(workload, n), baseline("N = "+grouped(usual), workload, usual)}}
}

func tenfold(workload string, n int) row {
	return row{label: fmt.Sprintf("`%s`, N = %s", workload, grouped(10*n)), target: 12, note: memoryRatio,
		entrants: []entrant{ours(workload, 10*n), baseline("N = "+grouped(n), workload, n)}}
}

func withoutAssembly(workload string, n int) row {
	return row{label: fmt.Sprintf("portable `%s`, N = %s", workload, grouped(n)),
		entrants: []entrant{portable(workload, n), baseline("assembly", workload, n)}}
}

// near allows for the digits to which want is given, and for celerite2, whose
// Matérn kernel is an approximation.
func near(want float64) func(float64) error {
	return func(value float64) error {
		if !(math.Abs(value-want) <= 1e-8*math.Abs(want)) {
			return fmt.Errorf("computed %.12g, but the right value is %.12g", value, want)
		}
		return nil
	}
}

func atLeast(floor float64) func(float64) error {
	return func(value float64) error {
		if !(value >= floor) {
			return fmt.Errorf("stopped at %.6g, short of %.6g", value, floor)
		}
		return nil
	}
}
