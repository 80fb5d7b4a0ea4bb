package gp_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/covary/gp"
)

// endless is a file that starts with head, repeats one byte for ever, and counts what is read.
type endless struct {
	head   string
	filler byte
	read   int
	after  func() // called at each read
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.filler
		if e.read+i < len(e.head) {
			p[i] = e.head[e.read+i]
		}
	}
	e.read += len(p)
	if e.after != nil {
		e.after()
	}
	return len(p), nil
}

func TestJunkIsRefusedAtOnce(t *testing.T) {
	for _, junk := range []*endless{
		{filler: 0}, {head: "x,y\n", filler: '1'}, {head: `{"features": "`, filler: 'a'}, {head: "[", filler: '1'},
		{head: `{"format": "covary-model", "content": `, filler: '#'},
	} {
		_, err := gp.Load(t.Context(), junk, nil)
		assert.ErrorIs(t, err, gp.ErrFile, junk.head)
		assert.Less(t, junk.read, 1<<16, junk.head)
	}
	_, err := gp.Load(t.Context(), strings.NewReader(saved(t, savedKinds(t)["dense"])+"{}"), nil)
	assert.ErrorContains(t, err, "more follows its end")
}

func TestLoadStopsReadingWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	file := &endless{head: `{"content": "`, filler: 'a'}
	file.after = func() {
		if file.read > 1<<16 {
			cancel()
		}
	}
	_, err := gp.Load(ctx, file, nil)
	assert.ErrorIs(t, err, context.Canceled)
	assert.NotErrorIs(t, err, gp.ErrFile)
	assert.Less(t, file.read, 1<<22)
}

func TestLoadCountsTheMemoryOfAllMembers(t *testing.T) {
	const rows = 200
	p := condition(t, gp.Model{Kernel: parse(t, "rbf"), Noise: gp.NoiseVariance(0.1)}, waves(rows, 2, 1))
	mixture := must(gp.NewMixture(slices.Repeat([]gp.Member{{Posterior: p, Weight: 1}}, 20)...))
	roomForTen := &gp.LoadSettings{MaxMemory: 10 * 8 * rows * rows}
	_, err := gp.Load(t.Context(), strings.NewReader(saved(t, p)), roomForTen)
	assert.NoError(t, err)
	_, err = gp.Load(t.Context(), strings.NewReader(saved(t, mixture)), roomForTen)
	assert.ErrorIs(t, err, gp.ErrTooLarge)
}
