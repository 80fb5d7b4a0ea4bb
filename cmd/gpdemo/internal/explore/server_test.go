package explore

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/covary/tabular"
)

// start serves a page until the test ends, and returns its address.
func start(t testing.TB, model *tabular.Model) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	done := make(chan error)
	go func() { done <- Serve(t.Context(), listener, model) }()
	t.Cleanup(func() { assert.NoError(t, <-done) })
	return "http://" + listener.Addr().String()
}

func TestTheServerAnswersOnlyItsOwnPage(t *testing.T) {
	address := start(t, nil)
	for name, c := range map[string]struct {
		path, host, origin, body string
		status                   int
		says                     string
	}{
		"its own page":   {path: "/setup", origin: address, body: "{}", status: 200, says: "Sine"},
		"another host":   {path: "/setup", host: "other.example", body: "{}", status: 403},
		"another origin": {path: "/setup", origin: "http://other.example", body: "{}", status: 403},
		"a long request": {path: "/view", body: `{"kernel":"` + strings.Repeat("a", maxRequestBytes) + `"}`, status: 400, says: "too large"},
		"a bad state":    {path: "/view", body: `{"size":99}`, status: 422, says: "from 1 to 20"},
		"the index":      {path: "/", status: 200, says: "two spaces"},
		"a source file":  {path: "/server.go", status: 404},
	} {
		method := map[bool]string{true: "GET", false: "POST"}[c.body == ""]
		request, err := http.NewRequestWithContext(t.Context(), method, address+c.path, strings.NewReader(c.body))
		require.NoError(t, err)
		request.Host = cmp.Or(c.host, request.Host)
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err, name)
		text, err := io.ReadAll(response.Body)
		require.NoError(t, errors.Join(err, response.Body.Close()))
		assert.Equal(t, c.status, response.StatusCode, name)
		assert.Contains(t, string(text), c.says, name)
	}
}

func TestARequestEndsAtItsLimit(t *testing.T) {
	endless := answer(time.Millisecond, func(ctx context.Context, _ struct{}) (int, error) {
		<-ctx.Done()
		return 0, ctx.Err()
	})
	response := httptest.NewRecorder()
	endless.ServeHTTP(response, httptest.NewRequest("POST", "/", strings.NewReader("{}")))
	assert.Contains(t, response.Body.String(), "longer than the limit of 1ms")
}
