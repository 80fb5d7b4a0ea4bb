package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const (
	speedHeading = "| Workload | Covary | Others | Speed-up over the fastest | Target |\n|---|---|---|---|---|\n"
	costHeading  = "| Workload | Covary | Compared with | Times as long | Target |\n|---|---|---|---|---|\n"
)

func formatSpeed(r row, results []result) string {
	speedUp := 1 / slowdown(results)
	return formatRow(r, results, speedUp, "≥", speedUp < r.target)
}

func formatCost(r row, results []result) string {
	cost := slowdown(results) / cmp.Or(r.scale, 1)
	return formatRow(r, results, cost, "≤", cost > r.target)
}

// slowdown is Covary's time over that of the fastest other, or NaN if it ran alone.
func slowdown(results []result) float64 {
	if len(results) == 1 {
		return math.NaN()
	}
	fastest := math.Inf(1)
	for _, other := range results[1:] {
		fastest = min(fastest, other.Seconds)
	}
	return results[0].Seconds / fastest
}

func formatRow(r row, results []result, ratio float64, relation string, missed bool) string {
	own, shown := results[0].String(), ""
	if r.note != nil {
		own += r.note(results)
	}
	if !math.IsNaN(ratio) {
		shown = fmt.Sprintf("%.3g×", ratio)
	}
	var others, targets []string
	for _, other := range results[1:] {
		others = append(others, other.name+": "+other.String())
	}
	if r.target > 0 {
		targets = append(targets, mark(fmt.Sprintf("%s %.3g×", relation, r.target), missed))
	}
	if r.limitMB > 0 {
		targets = append(targets, mark(fmt.Sprintf("≤ %g MB", r.limitMB), results[0].PeakMB > r.limitMB))
	}
	cells := []string{r.label, own, strings.Join(others, "<br>"), shown, strings.Join(targets, ", ")}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func mark(target string, missed bool) string {
	if missed {
		return target + " **missed**"
	}
	return target
}

func (m measurement) String() string {
	time, units := m.Seconds, []string{"s", "ms", "µs"}
	for time < 0.9995 && len(units) > 1 {
		time, units = 1000*time, units[1:]
	}
	if m.PeakMB == 0 {
		return fmt.Sprintf("%.3g %s", time, units[0])
	}
	return fmt.Sprintf("%.3g %s, %s MB", time, units[0], grouped(int(math.Round(m.PeakMB))))
}

func grouped(n int) string { return message.NewPrinter(language.English).Sprint(n) }

func goroutinesStarted(results []result) string {
	if results[0].Goroutines < 0 {
		return ""
	}
	return fmt.Sprintf("; starts %g goroutines", results[0].Goroutines)
}

func allocated(results []result) string {
	return fmt.Sprintf("; allocates %.1f MB", results[0].AllocatedMB)
}

func memoryRatio(results []result) string {
	if results[1].PeakMB == 0 {
		return ""
	}
	return fmt.Sprintf(" (%.2g× the memory)", results[0].PeakMB/results[1].PeakMB)
}
