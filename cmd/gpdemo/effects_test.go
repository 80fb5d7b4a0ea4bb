package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The target is 3·[day is the second] + [shop is south], so the variances are 9/4 and 1/4.
const shopDays = "day,shop,sales\n2024-01-01,north,0\n2024-01-01,south,1\n2024-01-02,north,3\n2024-01-02,south,4\n"

func TestEffects(t *testing.T) {
	model, picture := saved(t, shopDays, "1e4*select(0, rbf) + 1e4*select(1, same)", "--categorical", "shop"), tempPath(t, "effects.svg")
	o := succeed(t, "", "effects", model, "--plot", picture)
	assert.Regexp(t, `day +0.\d+ +0.\d+ +0.\d+ +0.5 on 2024-01-01 +3.5 on 2024-01-02\s+shop +0.\d+ +0.\d+ +0.\d+ +1.5 for north +2.5 for south`, o.stdout)
	for _, want := range []string{"south", "share of the variance", "95% band"} {
		assert.Contains(t, contentOf(t, picture), want)
	}
	shop := succeed(t, "", "effects", model, "--json").json(t)["inputs"].([]any)[1].(map[string]any)
	assert.Equal(t, "shop", shop["name"])
	assert.InDelta(t, 0.1, shop["main"], 0.005)
	assert.InDelta(t, 0.1, shop["total"], 0.005)
	assert.Equal(t, "north", shop["curve"].([]any)[0].(map[string]any)["at"])
	assert.Equal(t, exitUsage, gpdemo(t, "", "effects", model, "--level", "95").code)
}

// Only the first 24 inputs have a curve.
func TestEffectsOfManyInputs(t *testing.T) {
	random, table := rand.New(rand.NewPCG(1, 1)), ""
	for row := range 12 {
		for column := range 31 {
			if row == 0 {
				table += fmt.Sprintf("x%d,", column)
			} else {
				table += fmt.Sprintf("%.3f,", random.Float64())
			}
		}
		table = strings.TrimSuffix(table, ",") + "\n"
	}
	o := succeed(t, "", "effects", saved(t, table, "linear"), "--plot", tempPath(t, "effects.svg"))
	assert.Len(t, regexp.MustCompile(`(?m)^ *x\d+ +0\.\d+`).FindAllString(o.stdout, -1), 30)
}
