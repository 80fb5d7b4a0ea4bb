package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/frame"
	"example.com/covary/gp"
	"example.com/covary/gp/gpplot"
	"example.com/covary/internal/calendar/dates"
)

type effectsCommand struct {
	level     float64
	plot      string
	asJSON    bool
	maxMemory byteSize
}

func newEffectsCommand() *cobra.Command {
	var c effectsCommand
	cmd := &cobra.Command{
		Use:   "effects MODEL",
		Short: "Show which inputs matter to a saved model, and how",
		Long: `Ranks the inputs by their share of the variance of the fitted function, as they vary
in the data. Inputs that interact, or go together, divide the credit fairly. Each input's
curve is the prediction as it varies, with the other inputs held still.`,
		Example: `  gpdemo effects model.json
  gpdemo effects model.json --plot effects.png --json`,
		Args: arguments("MODEL"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	plotFlag(cmd, &c.plot, "the shares, and each input's curve or levels")
	flags.Float64Var(&c.level, "level", 0.95, "the `PROBABILITY` of the bands")
	flags.BoolVar(&c.asJSON, "json", false, "print one JSON object")
	c.maxMemory.register(cmd)
	return cmd
}

func (c *effectsCommand) run(cmd *cobra.Command, args []string) error {
	if !(c.level > 0 && c.level < 1) {
		return usagef("--level is a probability between 0 and 1, such as 0.95")
	}
	if err := checkOutputPaths(cmd, args, c.plot); err != nil {
		return err
	}
	m, err := loadModel(cmd, args[0], c.maxMemory)
	if err != nil {
		return err
	}
	e, err := gp.Effects(cmd.Context(), m.Predictor, c.level)
	if err != nil {
		return err
	}
	warn(cmd, e.Warnings...)
	if c.plot != "" {
		picture, err := gpplot.Effects(e, nil)
		if err != nil {
			return err
		}
		if err := picture.Save(cmd.Context(), c.plot); err != nil {
			return err
		}
	}
	if c.asJSON {
		return printJSON(cmd, newEffectsJSON(e))
	}
	var r report
	describeEffects(&r, e)
	return r.print(cmd)
}

func describeEffects(r *report, e *gp.Explanation) {
	r.field("Explained", "the variance of %s", e.Explained)
	r.table(effectsTable(e))
	for _, part := range e.Parts {
		r.field("Explained", "the variance of %s", part.Explained)
		r.table(effectsTable(part))
	}
	r.line("The shares add up to 1. Main is what an input explains if it alone is known, and total what would be")
	r.line("lost if it alone were not. A curve moves one input, with the others held at values that go with it.")
	if more := len(e.Inputs) - mostEffectRows; more > 0 {
		r.line("The other %d inputs are in --json.", more)
	}
}

// mostEffectRows fill a screen or two.
const mostEffectRows = 100

func effectsTable(e *gp.Explanation) [][]string {
	rows := [][]string{{"input", "share", "main", "total"}}
	if e.Parts == nil {
		rows[0] = append(rows[0], "lowest "+e.Response, "highest")
	}
	for _, effect := range e.Inputs[:min(len(e.Inputs), mostEffectRows)] {
		row := []string{effect.Input.Name, fmt.Sprintf("%.3f", effect.Share), fmt.Sprintf("%.3f", effect.Main), fmt.Sprintf("%.3f", effect.Total)}
		if len(effect.Middle) > 0 {
			row = append(row, curvePoint(effect, slices.Min(effect.Middle)), curvePoint(effect, slices.Max(effect.Middle)))
		}
		rows = append(rows, row)
	}
	return rows
}

// curvePoint says where an input's curve takes the given value.
func curvePoint(effect gp.Effect, value float64) string {
	i := slices.Index(effect.Middle, value)
	switch {
	case effect.Levels != nil:
		return fmt.Sprintf("%s for %s", short(value), effect.Levels[i])
	case effect.Input.Kind == gp.DateColumn:
		day, _, _ := strings.Cut(dates.Format(effect.At[i]), "T")
		return fmt.Sprintf("%s on %s", short(value), day)
	}
	return fmt.Sprintf("%s at %s", short(value), short(effect.At[i]))
}

type effectsJSON struct {
	Name      string        `json:"name,omitempty"`
	Explained string        `json:"explained"`
	Response  string        `json:"response,omitempty"`
	Level     float64       `json:"level"`
	Inputs    []effectJSON  `json:"inputs"`
	Parts     []effectsJSON `json:"parts,omitempty"`
	Warnings  []gp.Warning  `json:"warnings"`
}

type effectJSON struct {
	Name       string      `json:"name"`
	Share      frame.Float `json:"share"`
	Main       number      `json:"main"`
	Total      number      `json:"total"`
	Dependence number      `json:"dependence"`
	Curve      []curveJSON `json:"curve,omitempty"`
}

type curveJSON struct {
	At     any    `json:"at"` // a number, a date or a level
	Middle number `json:"middle"`
	Lower  number `json:"lower"`
	Upper  number `json:"upper"`
}

func newEffectsJSON(e *gp.Explanation) effectsJSON {
	object := effectsJSON{Name: e.Name, Explained: e.Explained, Response: e.Response, Level: e.Level, Warnings: append([]gp.Warning{}, e.Warnings...)}
	for _, effect := range e.Inputs {
		input := effectJSON{Name: effect.Input.Name, Share: frame.Float(effect.Share), Main: number(effect.Main), Total: number(effect.Total), Dependence: number(effect.Dependence)}
		for i, at := range effect.At {
			point := curveJSON{at, number(effect.Middle[i]), number(effect.Lower[i]), number(effect.Upper[i])}
			if effect.Levels != nil {
				point.At = effect.Levels[i]
			} else if effect.Input.Kind == gp.DateColumn {
				point.At = dates.Format(at)
			}
			input.Curve = append(input.Curve, point)
		}
		object.Inputs = append(object.Inputs, input)
	}
	for _, part := range e.Parts {
		object.Parts = append(object.Parts, newEffectsJSON(part))
	}
	return object
}
