package main

import (
	"errors"
	"fmt"
	"io/fs"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"example.com/covary/frame"
	"example.com/covary/internal/calendar/dates"
)

// fileFlags settle how a table is read.
type fileFlags struct {
	encoding, sheet, header, delimiter, decimal, dateOrder string
	skip                                                   int
	missing                                                []string
	weeks                                                  bool
	timeZone                                               zoneFlag
	names                                                  []string // of columns that the file should have
}

func (f *fileFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.encoding, "encoding", "", "the `NAME` of a text file's encoding, such as windows-1251 or shift_jis (default: UTF-8)")
	flags.StringVar(&f.sheet, "sheet", "", "the workbook's sheet, by `NAME` or position (default: the first with a table)")
	flags.IntVar(&f.skip, "skip", 0, "the table starts after `N` lines (default: found from the file)")
	choiceFlag(cmd, &f.header, "header", "whether the table starts with column names", "yes", "no")
	flags.StringVar(&f.delimiter, "delimiter", "", "the `CHARACTER` between fields, or tab or space")
	completeWith(cmd, "delimiter", "comma", "semicolon", "tab", "pipe", "space")
	choiceFlag(cmd, &f.decimal, "decimal", "the decimal mark, where 1,234 could mean two things", "point", "comma")
	choiceFlag(cmd, &f.dateOrder, "date-order", "the order in dates such as 01/02/03", "dmy", "mdy", "ymd")
	flags.StringArrayVar(&f.missing, "missing", nil, "a `TEXT` or number that marks a missing value, besides NA; may be repeated")
	flags.BoolVar(&f.weeks, "weeks", false, "read 202352 and 2023-52 as ISO weeks")
	flags.Var(&f.timeZone, "time-zone", "the zone whose clock the data follow, such as Europe/Berlin (default: their offsets)")
}

func (f *fileFlags) options(cmd *cobra.Command) (*frame.Options, error) {
	o := &frame.Options{
		Encoding:  f.encoding,
		Sheet:     f.sheet,
		Missing:   f.missing,
		Names:     f.names,
		Weeks:     f.weeks,
		TimeZone:  f.timeZone.zone,
		Decimal:   map[string]rune{"point": '.', "comma": ','}[f.decimal],
		DateOrder: f.dateOrder,
		Delimiter: map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', `\t`: '\t', "pipe": '|', "space": ' '}[f.delimiter],
	}
	if o.Delimiter == 0 && f.delimiter != "" {
		if utf8.RuneCountInString(f.delimiter) != 1 || f.delimiter == `"` {
			return o, usagef("--delimiter takes one character other than a quote, or tab or space")
		}
		o.Delimiter, _ = utf8.DecodeRuneInString(f.delimiter)
	}
	if f.skip < 0 {
		return o, usagef("--skip cannot be negative")
	}
	if cmd.Flags().Changed("skip") {
		o.Skip = &f.skip
	}
	if named := f.header == "yes"; f.header != "" {
		o.Header = &named
	}
	return o, nil
}

// explainOpen words a failure to open a file without the system call's name.
func explainOpen(err error) error {
	var onFile *fs.PathError
	if errors.As(err, &onFile) {
		return fmt.Errorf("cannot read %s: %w", onFile.Path, onFile.Err)
	}
	return err
}

// frame reads the table at path, or standard input for "-". If lean, it forgets how numbers were written.
func (f *fileFlags) frame(cmd *cobra.Command, path string, lean bool) (*frame.Frame, error) {
	o, err := f.options(cmd)
	if err != nil {
		return nil, err
	}
	o.Lean = lean
	if path == "-" {
		o.Source = "standard input"
		return frame.Read(cmd.Context(), cmd.InOrStdin(), o)
	}
	data, err := frame.ReadFile(cmd.Context(), path, o)
	return data, explainOpen(err)
}

// zoneFlag is --time-zone. Its zone is nil if the flag is not given.
type zoneFlag struct{ zone *time.Location }

func (z *zoneFlag) Type() string { return "NAME" }

func (z *zoneFlag) String() string {
	if z.zone == nil {
		return ""
	}
	return z.zone.String()
}

func (z *zoneFlag) Set(name string) (err error) {
	z.zone, err = dates.LoadZone(name)
	return err
}
