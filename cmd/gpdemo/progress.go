package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"example.com/covary/optimize"
)

// progress shows a bar for each stage of a long call, on a terminal only.
type progress struct {
	to  io.Writer
	bar *progressbar.ProgressBar
}

func (p *progress) show(at optimize.Progress) {
	if f, ok := p.to.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
		return
	}
	if p.bar == nil || at.Done == 0 {
		p.clear()
		p.bar = progressbar.NewOptions(max(at.Total, 1), progressbar.OptionSetWriter(p.to),
			progressbar.OptionSetDescription(at.Stage), progressbar.OptionShowCount(), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(at.Done) // a bar that cannot be drawn is no reason to stop
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}
