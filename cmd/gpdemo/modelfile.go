package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"example.com/covary/gp"
	"example.com/covary/internal/files/outfile"
	"example.com/covary/tabular"
)

// byteSize is a flag such as 512MB or 8GiB.
type byteSize int64

func (b *byteSize) register(cmd *cobra.Command) {
	*b = byteSize(defaultMaxMemory(memlimit.FromCgroup))
	cmd.Flags().Var(b, "max-memory", "refuse a solve or a covariance that needs more than this")
}

func (b *byteSize) String() string { return humanize.IBytes(uint64(*b)) }
func (b *byteSize) Type() string   { return "SIZE" }

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size < 1 || size > 1<<60 {
		return errors.New("write a size such as 500MB or 8GiB")
	}
	*b = byteSize(size)
	return nil
}

// savedFlags are those of a command that reads rows for a saved model.
type savedFlags struct {
	fileFlags
	maxMemory byteSize
}

func (f *savedFlags) register(cmd *cobra.Command) {
	f.maxMemory.register(cmd)
	f.fileFlags.register(cmd)
}

// load reads the model, gives it the zone that the flags name, and gives the flags its names and markers of a missing value.
func (f *savedFlags) load(cmd *cobra.Command, path string) (*tabular.Model, error) {
	m, err := loadModel(cmd, path, f.maxMemory)
	if err != nil {
		return nil, err
	}
	labels := m.Predictor.Data().Labels
	f.missing = append(f.missing, labels.Missing...)
	if labels.Unnamed == 0 {
		f.names = m.Report.Inputs
	}
	if f.timeZone.zone != nil {
		return m.InZone(f.timeZone.zone)
	}
	return m, nil
}

func loadModel(cmd *cobra.Command, path string, limit byteSize) (*tabular.Model, error) {
	r := cmd.InOrStdin()
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, explainOpen(err)
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil && info.Size() > gp.MaxFileSize {
			return nil, fmt.Errorf("%s is above the limit of %d GiB for a model file: check that it is one", path, gp.MaxFileSize>>30)
		}
		r = f
	}
	p, err := gp.Load(cmd.Context(), r, &gp.LoadSettings{MaxMemory: int64(limit)})
	if err != nil {
		return nil, explainOpen(fmt.Errorf("%s: %w", path, err))
	}
	return tabular.New(p)
}

// saveModel writes p to path, unless that is empty.
func saveModel(cmd *cobra.Command, path string, p gp.Predictor) error {
	if path == "" {
		return nil
	}
	unlock, err := lockModel(cmd, path)
	if err != nil {
		return err
	}
	defer unlock()
	return writeModel(cmd, path, p)
}

// lockModel waits until no other run is changing the model at path.
func lockModel(cmd *cobra.Command, path string) (unlock func(), err error) {
	return outfile.Lock(cmd.Context(), path, func() { warnf(cmd, "waiting for another run that is changing %s", path) })
}

// writeModel is saveModel for a caller that holds the lock.
func writeModel(cmd *cobra.Command, path string, p gp.Predictor) error {
	return outfile.Write(cmd.Context(), path, func(w io.Writer) error { return gp.Save(w, p) })
}
