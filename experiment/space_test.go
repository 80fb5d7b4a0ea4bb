package experiment_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/experiment"
	"example.com/covary/frame"
)

var lowerY = []string{"y"}

func TestInputsComeFromTheRunsUnlessTheyOnlyLabelThem(t *testing.T) {
	r := suggest(t, `run,day,temp,dose,solvent,speed,cost,note,mean,y
1,2024-01-01,20,0.5,water,3,1.5,,4,7
2,2024-01-02,80,0.1,Water,3,2.5,spilled,5,6
3,2024-01-03,50,0.9,oil,3,1.1,,5,nan
4,2024-01-04,30,0.7,oil,3,,,6,
`, &experiment.Spec{Minimize: lowerY})
	assert.Equal(t, "[temp (20 to 80, whole) dose (0.1 to 0.9) solvent (oil, water) speed (3)]", fmt.Sprint(r.Space))
	var leftOut []string
	for _, c := range r.LeftOut {
		leftOut = append(leftOut, c.Name)
	}
	assert.Equal(t, []string{"run", "day", "cost", "note", "mean"}, leftOut)
	assert.Equal(t, "2 finished, 1 under way, 1 failed", r.Tally())
	assert.Equal(t, "line 3", r.Best[0].Place)
}

func TestEachCandidateIsChosenOnce(t *testing.T) {
	pool := "name,size,metal\n"
	for i := range 12 {
		pool += fmt.Sprintf("c%d,%d,%s\n", i, []int{1, 10, 100, 1000}[i%4], []string{"Fe", "Cu", "Ni"}[i%3])
	}
	spec := &experiment.Spec{Minimize: lowerY, From: read(t, pool)}
	runs, seen := "name,size,metal,y\nold,5,Zn,3\n", map[string]bool{}
	for i := range 12 {
		r := suggest(t, runs, spec)
		next := r.Next[0].Inputs
		assert.True(t, r.Space[0].Log)
		assert.Contains(t, r.Warnings[0].Message, `no candidate has "Zn"`)
		row := next.Text("name") + "," + next.Text("size") + "," + next.Text("metal")
		assert.Contains(t, pool, row+"\n")
		assert.False(t, seen[row], row)
		seen[row], runs = true, runs+row+","+[]string{fmt.Sprint(i), "failed", "", fmt.Sprint(i * i), "2"}[i%5]+"\n"
	}
	_, err := experiment.Suggest(t.Context(), read(t, runs), spec)
	assert.ErrorContains(t, err, "no candidate is left: all 12")

	spec.Range, spec.Choices, spec.Count = []experiment.Range{{Name: "size", Low: 50, High: 5000}}, []experiment.Choices{{Name: "metal", Levels: []string{"cu"}}}, 2
	next := suggest(t, "name,size,metal,y\n", spec).Next
	assert.ElementsMatch(t, []string{"c7", "c10"}, []string{next[0].Inputs.Text("name"), next[1].Inputs.Text("name")})
}

func TestAGridIsRepeatedOnlyWhenAllHasBeenRun(t *testing.T) {
	spec := &experiment.Spec{Minimize: lowerY, Choices: []experiment.Choices{{Name: "sign", Levels: []string{"+ve", "-ve"}}, {Name: "n", Levels: []string{"16", "8", "64"}}}}
	runs, seen := "sign,n,y\n", map[string]bool{}
	for i := range 9 {
		r := suggest(t, runs, spec)
		table, _, err := r.Table()
		require.NoError(t, err)
		var csv strings.Builder
		require.NoError(t, table.WriteCSV(t.Context(), &csv))
		row := strings.Join(strings.Split(strings.Split(csv.String(), "\n")[1], ",")[:2], ",")
		assert.Equal(t, i >= 6, seen[row])
		assert.Equal(t, i >= 6, r.Next[0].Reason == experiment.Repeat)
		seen[row], runs = true, fmt.Sprintf("%s%s,%d\n", runs, row, i%4)
	}
}

func TestRunsFromGo(t *testing.T) {
	spec := &experiment.Spec{Minimize: lowerY, Choices: []experiment.Choices{{Name: "n", Levels: []string{"1", "2", "4", "8"}}}}
	for _, y := range []*frame.Column{frame.Numbers("y", []float64{2, experiment.Failed, 1}), frame.Strings("y", []string{"2", "failed", "1"})} {
		runs, err := frame.New(frame.Strings("n", []string{"1", "2", "8"}), y)
		require.NoError(t, err)
		r, err := experiment.Suggest(t.Context(), runs, spec)
		require.NoError(t, err)
		assert.Equal(t, "2 finished, 1 failed", r.Tally())
		assert.Equal(t, 4.0, r.Next[0].Inputs.Number("n"))
	}
}

func TestBadInputIsNamed(t *testing.T) {
	ranged := func(text string) []experiment.Range {
		r, err := experiment.ParseRange(text)
		require.NoError(t, err)
		return []experiment.Range{r}
	}
	levels := func(name string, levels ...string) []experiment.Choices {
		return []experiment.Choices{{Name: name, Levels: levels}}
	}
	for _, c := range []struct {
		want, runs string
		spec       experiment.Spec
	}{
		{want: `range of "a" is empty`, spec: experiment.Spec{Range: ranged("a=2:2")}},
		{want: "no whole number", spec: experiment.Spec{Range: ranged("a=0.2:0.8:int")}},
		{want: "must lie above zero", spec: experiment.Spec{Range: ranged("a=-1:1:log")}},
		{want: `no column "heat"`, spec: experiment.Spec{Range: ranged("heat=0:1")}},
		{want: `no column "cost"`, spec: experiment.Spec{SubjectTo: []experiment.Limit{experiment.AtMost("cost", 1)}}},
		{want: `"y" is named twice`, spec: experiment.Spec{Range: ranged("y=0:1")}},
		{want: `"y" is named twice`, spec: experiment.Spec{Maximize: lowerY}},
		{want: "no room is left", spec: experiment.Spec{SubjectTo: []experiment.Limit{experiment.AtMost("a", 1), experiment.AtLeast("a", 2)}}},
		{want: `line 3: "oil" is no level of "b"`, spec: experiment.Spec{Choices: levels("b", "water", "wine")}},
		{want: "reads as a missing value", spec: experiment.Spec{Choices: levels("b", "water", "NA")}},
		{want: `"water", which is no number`, spec: experiment.Spec{Range: ranged("b=0:1")}},
		{want: `has the level "wine"`, spec: experiment.Spec{Choices: levels("b", "oil", "wine"), From: read(t, "a,b\n1,oil\n2,oil\n")}},
		{want: "only 1 candidate is left", spec: experiment.Spec{Count: 2, From: read(t, "a,b\n5,oil\n2,oil\n")}},
		{want: "none of the columns of the candidates", spec: experiment.Spec{From: read(t, "c\n1\n2\n")}},
		{want: "there is no candidate", spec: experiment.Spec{From: read(t, "a,b\n")}},
		{want: `what "a" may be`, runs: "a,y\n"},
		{want: `line 4: column "y" has "spilled", which is no number; a result is a number, or empty while the run is under way, or the word failed`, runs: "a,y\n1,2\n2,3\n3,spilled\n4,failed\n"},
		{want: `"a" is an input, and limits`, spec: experiment.Spec{Range: ranged("a=0:9"), SubjectTo: []experiment.Limit{experiment.AtMost("a", 2)}}},
		{want: `"a=1:2"`, spec: experiment.Spec{From: read(t, "a,b\n1,oil\n5,oil\n"), SubjectTo: []experiment.Limit{experiment.AtMost("a", 2)}}},
		{want: "the ranges leave no point", runs: "a,b,y\n10,90,1\n30,70,2\n60,40,3\n", spec: experiment.Spec{Range: ranged("a=70:80")}},
		{want: "every combination of the inputs is under way", runs: "b,y\noil,\n", spec: experiment.Spec{Choices: levels("b", "oil")}},
	} {
		c.spec.Minimize = lowerY
		_, err := experiment.Suggest(t.Context(), read(t, cmp.Or(c.runs, "a,b,y\n1.5,water,3\n2,oil,4\n")), &c.spec)
		assert.ErrorContains(t, err, c.want)
	}
	for _, text := range []string{"a", "a=1", "=0:1", "a=0:x", "a=0:inf", "a=0:1:big"} {
		_, err := experiment.ParseRange(text)
		assert.ErrorContains(t, err, text)
	}
	_, err := experiment.ParseLimit("cost<5")
	assert.ErrorContains(t, err, "cost<5")
}
