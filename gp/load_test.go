package gp_test

import (
	"context"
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
