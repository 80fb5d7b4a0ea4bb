package gpplot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func waves(rows, columns int) gp.Data {
	x, y := mat.NewDense(rows, columns, nil), make([]float64, rows)
	for i := range rows {
		for j := range columns {
			x.Set(i, j, float64(i*(2*j+1)%rows)*30)
			y[i] += math.Sin(x.At(i, j) / 100)
		}
	}
	return gp.Data{X: x, Y: y}
}

func posterior(t *testing.T, expr string, d gp.Data) *gp.Posterior {
	k, err := kernels.Parse(expr)
	require.NoError(t, err)
	p, err := gp.Model{Kernel: k, Noise: gp.NoiseVariance(0.01)}.Condition(t.Context(), d)
	require.NoError(t, err)
	return p
}

var embedded = regexp.MustCompile(`base64,[^"]*`)

// words returns the text in a picture, which must be sound XML.
func words(t *testing.T, p *Picture) (all []string) {
	var svg bytes.Buffer
	require.NoError(t, p.Write(&svg, "svg"))
	assert.False(t, strings.Contains(embedded.ReplaceAllString(svg.String(), ""), "NaN"))
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all
		}
		require.NoError(t, err)
		if text, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(text)) > 0 {
			all = append(all, strings.TrimSpace(string(text)))
		}
	}
}

func TestThePictureSuitsTheInputs(t *testing.T) {
	for columns, want := range map[int][]string{
		1: {"y against x", "mean", "80% of observations", "not used in the fit"},
		2: {"x1", "x2", "mean", "standard deviation of the function"},
		3: {"observed y", "predicted y", "inside its 80% interval"},
	} {
		p := posterior(t, "rbf(100)", waves(20, columns))
		picture, err := Prediction(t.Context(), p, &Settings{Level: 0.8, Unseen: waves(3, columns)})
		require.NoError(t, err)
		assert.Subset(t, words(t, picture), want)
	}
}

func TestNamesStayTextAndDatesGetACalendar(t *testing.T) {
	d := waves(20, 1)
	d.Labels = gp.Labels{Inputs: []gp.Column{{Name: "<script>$a$&", Kind: gp.DateColumn}}, Output: gp.Column{Name: "]]>\x1b\uffff"}}
	picture, err := Prediction(t.Context(), posterior(t, "rbf(100)", d), &Settings{Reach: gp.Points(1500)})
	require.NoError(t, err)
	assert.Subset(t, words(t, picture), []string{"<script>$a$&", `]]>\x1b\uffff`, "1974"})
}

func TestComponents(t *testing.T) {
	p := posterior(t, "rbf(100) + 2*select([1], rbf(300)*periodic(1, 90))", waves(20, 2))
	picture, err := Components(t.Context(), p, &Settings{Captions: []string{"the first"}})
	require.NoError(t, err)
	text := strings.Join(words(t, picture), "\n")
	assert.Regexp(t, `(?s)the first.*x1.*rbf × periodic.*x2`, text)
}

func TestRanking(t *testing.T) {
	picture, err := Ranking([]Ranked{{"rbf", -3, 0.75}, {"linear", -4.1, 0.25}}, nil)
	require.NoError(t, err)
	assert.Subset(t, words(t, picture), []string{"rbf", "linear", "0.750"})
	_, err = Ranking([]Ranked{{"rbf", math.Inf(-1), 0}}, nil)
	assert.ErrorIs(t, err, gp.ErrData)
}

func TestDegenerateData(t *testing.T) {
	for name, d := range map[string]gp.Data{
		"one row":       gp.Series([]float64{0}, []float64{0}),
		"timestamps":    gp.Series([]float64{1.7e18, 1.7e18 + 256}, []float64{1e15, 1e15}),
		"one map point": {X: mat.NewDense(1, 2, []float64{1, 2}), Y: []float64{0}},
	} {
		picture, err := Prediction(t.Context(), posterior(t, "rbf", d), &Settings{Title: name})
		require.NoError(t, err)
		assert.Contains(t, words(t, picture), name)
	}
	prior := posterior(t, "rbf", gp.Data{})
	_, err := Prediction(t.Context(), prior, nil)
	assert.ErrorContains(t, err, "Settings.Reach")
	_, err = Prediction(t.Context(), prior, &Settings{Reach: gp.Points(0, 5)})
	assert.NoError(t, err)
	_, err = Prediction(t.Context(), posterior(t, "rbf", waves(5, 2)), &Settings{Reach: gp.Points(0)})
	assert.ErrorIs(t, err, gp.ErrData)
}

func TestSave(t *testing.T) {
	picture, err := Prediction(t.Context(), posterior(t, "rbf(100)", waves(9, 2)), nil)
	require.NoError(t, err)
	saved := func(name string) []byte {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, picture.Save(t.Context(), path))
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return content
	}
	_, err = png.Decode(bytes.NewReader(saved("a.PNG")))
	assert.NoError(t, err)
	assert.True(t, bytes.HasPrefix(saved("a.pdf"), []byte("%PDF")))
	assert.ErrorIs(t, picture.Save(t.Context(), filepath.Join(t.TempDir(), "a.gif")), gp.ErrUnsupported)
}

func TestThinningKeepsOutliers(t *testing.T) {
	x, y := make([]float64, 200_000), make([]float64, 200_000)
	for i := range x {
		x[i], y[i] = float64(i), math.Sin(float64(i))
	}
	y[123_456] = 30
	c := thin(x, y)
	assert.Less(t, len(c.x), 10_000)
	assert.Contains(t, c.y, 30.0)
}

func TestAFastWaveShowsItsWholeHeight(t *testing.T) {
	x, y := make([]float64, 40_000), make([]float64, 40_000)
	for i := range x {
		x[i], y[i] = float64(i), math.Sin(2*math.Pi*float64(i)/(39_999.0/1199)) // one cycle a pixel
	}
	p, err := gp.Model{Kernel: kernels.Matern32(10), Noise: gp.NoiseVariance(1e-4), Solver: gp.StateSpace{}}.Condition(t.Context(), gp.Series(x, y))
	require.NoError(t, err)
	s, err := newScene(p, nil)
	require.NoError(t, err)
	probes := s.probes(p, 0)
	mean, err := p.Mean(t.Context(), gp.Points(probes...))
	require.NoError(t, err)
	curve, err := s.trace(probes, mean)
	require.NoError(t, err)
	require.Len(t, curve.mean, 2*curvePoints)
	for i := 0; i < len(curve.mean); i += 2 {
		require.Greater(t, math.Abs(curve.mean[i]-curve.mean[i+1]), 1.9)
	}

	s, err = newScene(p, &Settings{Reach: gp.Points(40_000, 40_010)})
	require.NoError(t, err)
	assert.Equal(t, []float64{39_900, 40_010}, s.grid(0, 2), "a short forecast is seen from close by")
}
