package gp_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/covary/gp"
	"example.com/covary/kernels"
)

func TestOldNotesBecomeTheSchema(t *testing.T) {
	file := sealed(`{"labels":{"inputs":[{"name":"t","kind":"date"}],"output":{"name":"y"},"notes":{"clock:0":"Europe/Oslo",` +
		`"weeks:0":"compact","noise_sd_column":"sd","missing":"-999\n-99","unnamed_columns":"3","site":"7"}},` +
		`"members":[{"weight":1,"kernel":"rbf","transform":"none","solver":{"name":"dense"}}],"x":[[1,2]],"y":[3,4]}`)
	want := gp.Labels{
		Inputs: []gp.Column{{Name: "t", Kind: gp.DateColumn, Clock: "Europe/Oslo", Weeks: "compact"}}, Output: gp.Column{Name: "y"},
		NoiseSD: "sd", Missing: []string{"-999", "-99"}, Unnamed: 3, Notes: map[string]string{"site": "7"},
	}
	loaded := must(gp.Load(t.Context(), strings.NewReader(file), nil))
	assert.Equal(t, want, loaded.Data().Labels)
	again := must(gp.Load(t.Context(), strings.NewReader(saved(t, loaded)), nil))
	assert.Equal(t, want, again.Data().Labels)
}

func TestNotesOfTheNewestFormatAreTheCallersAlone(t *testing.T) {
	d := gp.Series([]float64{1, 2}, []float64{3, 4})
	d.Labels.Notes = map[string]string{"missing": "my own"}
	file := saved(t, condition(t, gp.Model{Kernel: kernels.RBF()}, d))
	assert.Equal(t, d.Labels, must(gp.Load(t.Context(), strings.NewReader(file), nil)).Data().Labels)
}

func TestDaysFollowTheColumnsClock(t *testing.T) {
	noon := time.Date(1970, 1, 2, 10, 0, 0, 0, time.UTC) // two hours east
	assert.InDelta(t, 1.5, must(gp.Column{Kind: gp.DateColumn, Clock: "Africa/Cairo"}.Days(noon)), 1e-12)
	assert.InDelta(t, 1+10.0/24, must(gp.Column{Kind: gp.DateColumn}.Days(noon)), 1e-12)
}
