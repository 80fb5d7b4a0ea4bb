package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var rowMention = regexp.MustCompile(`rows? (\d+)(?: and (\d+))? \(counted from 0\)`)

// locate rewords an error about these rows in terms of the file's lines.
func (d *dataset) locate(err error) error { return d.locateAfter(0, err) }

// locateAfter is locate for an error that counts a model's own rows first.
func (d *dataset) locateAfter(old int, err error) error {
	if err == nil {
		return nil
	}
	found := rowMention.FindStringSubmatch(err.Error())
	if found == nil {
		return err
	}
	var lines []string
	for _, digits := range found[1:] {
		if row, err := strconv.Atoi(digits); err == nil && row < old {
			lines = append(lines, fmt.Sprintf("the model's row %d", row+1))
		} else if err == nil && row-old < len(d.y) {
			lines = append(lines, "line "+strconv.Itoa(d.line(row-old)))
		}
	}
	return fmt.Errorf("%s: %s", d.source, strings.Replace(err.Error(), found[0], cmp.Or(strings.Join(lines, " and "), found[0]), 1))
}
