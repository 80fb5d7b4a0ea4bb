package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"

	"example.com/covary/frame"
	"example.com/covary/internal/files/safetext"
	"example.com/covary/internal/numeric/digits"
)

// report is text for a terminal. Whatever is put into it is made harmless.
type report struct{ text strings.Builder }

// field adds labelled text, broken between words where it is long.
func (r *report) field(label, format string, args ...any) {
	const width = 85
	for line := range strings.SplitSeq(wordwrap.WrapString(safetext.Line(fmt.Sprintf(format, args...)), width), "\n") {
		r.unbroken(label, line)
		label = ""
	}
}

// unbroken adds a labelled line that can be copied in one piece.
func (r *report) unbroken(label, text string) { r.line("%-15s%s", label, text) }

func (r *report) line(format string, args ...any) {
	r.text.WriteString(strings.TrimRight(safetext.Line(fmt.Sprintf(format, args...)), " ") + "\n")
}

// gap ends a paragraph.
func (r *report) gap() {
	if r.text.Len() > 0 && !strings.HasSuffix(r.text.String(), "\n\n") {
		r.text.WriteString("\n")
	}
}

// table adds a paragraph of aligned columns.
func (r *report) table(rows [][]string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(w, safetext.Line(cell), "\t")
		}
		fmt.Fprintln(w)
	}
	_ = w.Flush() // a Builder cannot fail
	r.gap()
	for line := range strings.Lines(aligned.String()) {
		r.line("  %s", line)
	}
	r.gap()
}

func (r *report) print(cmd *cobra.Command) error {
	_, err := io.WriteString(cmd.OutOrStdout(), strings.TrimRight(r.text.String(), "\n")+"\n")
	return unlessUnread(err)
}

// short prints v to four significant digits.
func short(v float64) string { return digits.Text(v, 4) }

// twoDigits prints v to two significant digits.
func twoDigits(v float64) string { return digits.Text(v, 2) }

// describe starts a report with what was read and what was not.
func (r *report) describe(s frame.Summary) {
	r.field("Data", "%s, %s", s.Source, safetext.Count(s.Rows, "row"))
	inputs := slices.Clone(s.Inputs)
	for j, name := range inputs {
		if slices.Contains(s.Dates, name) {
			inputs[j] += " (dates, in days)"
		}
	}
	r.field("Inputs", "%s", strings.Join(inputs, ", "))
	for _, c := range s.Categories {
		r.field("Category", "%s has %s: %s", c.Name, safetext.Count(len(c.Levels), "level"), safetext.Some(c.Levels))
	}
	r.field("Target", "%s", s.Target)
	r.leftOut(s)
}

// leftOut adds the columns that were not used, and how the file was read.
func (r *report) leftOut(s frame.Summary) {
	var leftOut []string
	for i, c := range s.LeftOut {
		text := safetext.Shorten(c.Name, 40)
		if i+1 == len(s.LeftOut) || s.LeftOut[i+1].Reason.Message != c.Reason.Message {
			text += " (" + say(c.Reason) + ")"
		}
		leftOut = append(leftOut, text)
	}
	if len(leftOut) > 0 {
		r.field("Left out", "%s", strings.Join(leftOut, ", "))
	}
	for _, note := range s.Notes {
		r.field("Reading", "%s", say(note))
	}
}
