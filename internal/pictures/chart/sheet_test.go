package chart

import (
	"bytes"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

func TestSVGIsWellFormedWhateverTheText(t *testing.T) {
	const text = "\x1b[31m<b>&\xff\x00\uffff"
	p := NewPanel(text, text, text)
	p.Dots(text, []float64{0, 1}, []float64{0, 1}, Blue)
	p.X.Tick.Marker = plot.ConstantTicks{{Value: 0.5, Label: text}}
	var svg bytes.Buffer
	require.NoError(t, Sheet{Title: text, Rows: [][]*Panel{{p}}, Cell: vg.Point{X: 500, Y: 400}}.Write(&svg, "svg"))
	require.NoError(t, xml.Unmarshal(svg.Bytes(), new(struct{})))
	assert.Equal(t, 6, strings.Count(svg.String(), `\x1b[31m&lt;b&gt;`))
}
