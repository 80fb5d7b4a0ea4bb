package main

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/gp/gpplot"
	"example.com/covary/internal/pictures/chart"
)

// picturePath is a flag that names a picture file.
type picturePath struct{ path *string }

func (p picturePath) String() string { return *p.path }
func (p picturePath) Type() string   { return "FILE" }

func (p picturePath) Set(path string) error {
	if !slices.Contains(chart.Formats(), strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))) {
		return errors.New("the name must end in .png, .svg or .pdf")
	}
	*p.path = path
	return nil
}

func plotFlag(cmd *cobra.Command, path *string, what string) {
	cmd.Flags().Var(picturePath{path}, "plot", "draw "+what+" (png, svg or pdf)")
	_ = cmd.MarkFlagFilename("plot", chart.Formats()...) // the flag exists
}

type drawing func(context.Context, gp.Predictor, *gpplot.Settings) (*gpplot.Picture, error)

// savePlot draws p to path, unless that is empty.
func savePlot(ctx context.Context, path string, draw drawing, p gp.Predictor, s *gpplot.Settings) error {
	if path == "" {
		return nil
	}
	picture, err := draw(ctx, p, s)
	if err != nil {
		return err
	}
	return picture.Save(ctx, path)
}
