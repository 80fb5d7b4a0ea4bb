package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/covary/gp"
	"example.com/covary/internal/fault"
)

// locate rewords an error about these rows in terms of the file's lines.
func (d *dataset) locate(err error) error { return d.locateAfter(0, err) }

// locateAfter is locate for an error that counts a model's own rows first.
func (d *dataset) locateAfter(old int, err error) error {
	var about *gp.RowError
	if !errors.As(err, &about) || slices.Max(about.Rows) >= old+len(d.y) {
		return err
	}
	return fmt.Errorf("%s: %w", d.source, fault.Rename(err, func(e *gp.RowError) string {
		var places []string
		for _, row := range e.Rows {
			if row < old {
				places = append(places, fmt.Sprintf("the model's row %d", row+1))
			} else {
				places = append(places, d.lineName(row-old))
			}
		}
		place := strings.Join(places, " and ")
		if e.Column >= 0 && e.Column < len(d.inputs) {
			place += ", column " + d.inputs[e.Column].name
		}
		return place
	}))
}

// lineName names a row by its line in the file.
func (d *dataset) lineName(row int) string { return fmt.Sprintf("line %d", d.line(row)) }
