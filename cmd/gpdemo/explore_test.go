package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCommandOnThePageGivesItsEvidence(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	exit := make(chan int)
	go func() { exit <- run(ctx, []string{"explore"}, nil, stdout, io.Discard) }()
	address, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	require.Regexp(t, `^http://127\.0\.0\.1:\d+/\n$`, address)

	for _, model := range []string{`"family":"sigmoid"`, `"family":"fourier","flatBias":true`, `"family":"kernel"`, `"family":"kernel","flatBias":true`} {
		response, err := http.Post(strings.TrimSpace(address)+"view", "application/json", strings.NewReader(`{`+model+
			`,"x":[0,0.25,0.5,0.9],"y":[1,0.2,-1.234,0],"size":3,"width":1,"alpha":2,"beta":7,"kernel":"rbf(length=0.2) + linear"}`))
		require.NoError(t, err)
		var page struct {
			Command     string
			LogEvidence float64
		}
		require.NoError(t, json.NewDecoder(response.Body).Decode(&page))
		require.NoError(t, response.Body.Close())

		parts := regexp.MustCompile(`(x,y .*) > points.csv\s+gpdemo (.*)`).FindStringSubmatch(page.Command)
		args := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(strings.Replace(parts[2], "points.csv", "- --json", 1), -1)
		for i := range args {
			args[i] = strings.Trim(args[i], "'")
		}
		var out, errs strings.Builder
		require.Equal(t, exitOK, run(ctx, args, strings.NewReader(strings.ReplaceAll(parts[1], " ", "\n")), &out, &errs), &errs)
		var report struct {
			LogEvidence float64 `json:"log_evidence"`
		}
		require.NoError(t, json.Unmarshal([]byte(out.String()), &report))
		assert.InDelta(t, page.LogEvidence, report.LogEvidence, 1e-9, page.Command)
	}
	stop()
	assert.Equal(t, exitOK, <-exit)
}
