package main

import (
	"fmt"
	"math"

	"example.com/covary/internal/files/table"
)

// resultColumns are some adjacent columns, with what writes their cells for a point.
type resultColumns struct {
	names []string
	write func(w *table.Writer, point int)
}

func (p predictions) results() []resultColumns {
	var all []resultColumns
	if p.ofClasses() {
		all = p.classResults()
	} else {
		all = p.valueResults()
	}
	for _, c := range p.answers {
		all = append(all, resultColumns{[]string{c.name}, func(w *table.Writer, i int) { w.Number(c.at(i)) }})
	}
	if p.samples == nil {
		return all
	}
	var names []string
	for k := range p.samples.RawMatrix().Cols {
		names = append(names, fmt.Sprintf("sample_%d", k+1))
	}
	return append(all, resultColumns{names, func(w *table.Writer, i int) {
		for _, v := range p.samples.RawRowView(i) {
			if p.ofClasses() {
				w.Text(p.target.level(v))
			} else {
				w.Number(v)
			}
		}
	}})
}

func (p predictions) ofClasses() bool { return p.Discrete && p.LinkMean == nil }

func (p predictions) valueResults() []resultColumns {
	all := []resultColumns{{[]string{"mean", "latent_sd", "observed_sd", "lower", "upper"}, func(w *table.Writer, i int) {
		lower, upper := p.Interval(i, p.level)
		w.Number(p.Mean[i], math.Sqrt(p.LatentVar[i]), math.Sqrt(p.ObservedVar[i]), lower, upper)
	}}}
	if p.y != nil {
		all = append(all, p.ofTarget("z", p.Z), p.ofTarget("log_density", p.LogDensity))
	}
	if p.Discrete {
		all = append(all, resultColumns{[]string{"link_mean", "link_sd"}, func(w *table.Writer, i int) {
			w.Number(p.LinkMean[i], math.Sqrt(p.LinkVar[i]))
		}})
	}
	return all
}

func (p predictions) classResults() []resultColumns {
	names := []string{"predicted"}
	for code := range p.Probabilities(0) {
		names = append(names, "p_"+p.target.level(float64(code)))
	}
	all := []resultColumns{{names, func(w *table.Writer, i int) {
		w.Text(p.target.level(p.Mean[i]))
		w.Number(p.Probabilities(i)...)
	}}}
	if p.y != nil {
		all = append(all, p.ofTarget("log_density", p.LogDensity))
	}
	return all
}

// ofTarget returns a column that is empty where the target is.
func (p predictions) ofTarget(name string, score func(point int, y float64) float64) resultColumns {
	return resultColumns{[]string{name}, func(w *table.Writer, i int) {
		if math.IsNaN(p.y[i]) {
			w.Text("")
		} else {
			w.Number(score(i, p.y[i]))
		}
	}}
}
