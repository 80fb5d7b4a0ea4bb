// Package explore serves the page of gpdemo explore.
//
// The page (in the folder page) only draws. It posts its whole state after each
// change, and gets back every number that it shows. Without a model that is a
// [lesson] on the two spaces, and with one a [question] about its inputs.
package explore

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"time"

	"example.com/covary/tabular"
)

// Limits on a request. The size allows a model with the most columns that a file may have.
const (
	maxRequestBytes = 512 << 10
	lessonTime      = 5 * time.Second
	questionTime    = 30 * time.Second
)

//go:embed page
var assets embed.FS

// Serve answers on the listener until ctx ends. With a nil model it serves the lecture.
func Serve(ctx context.Context, listener net.Listener, model *tabular.Model) error {
	server := &http.Server{
		Handler:     onlyFrom(listener.Addr().String(), routes(ctx, model)),
		ReadTimeout: questionTime + time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func routes(ctx context.Context, model *tabular.Model) http.Handler {
	mux := http.NewServeMux()
	page, _ := fs.Sub(assets, "page") // the name is valid
	index := "lecture.html"
	if model == nil {
		mux.Handle("POST /setup", answer(lessonTime, samples))
		mux.Handle("POST /view", answer(lessonTime, teach))
	} else {
		index = "whatif.html"
		w := newWhatIf(ctx, model)
		mux.Handle("POST /setup", answer(questionTime, w.setup))
		mux.Handle("POST /view", answer(questionTime, w.ask))
	}
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, index) })
	mux.Handle("GET /", http.FileServerFS(page))
	return mux
}

// onlyFrom refuses requests that another site makes the browser send, whether
// to this address or to a name of its own that it has pointed here.
func onlyFrom(address string, next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(address)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		if (r.Host != address && r.Host != "localhost:"+port) || (origin != "" && origin != "http://"+r.Host) {
			http.Error(w, "this page answers only at http://"+address+"/", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// answer makes a handler of a function from JSON to JSON. An error goes back as plain text, for the page to show.
func answer[In, Out any](limit time.Duration, compute func(context.Context, In) (Out, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in In
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&in); err != nil {
			http.Error(w, "the page's state cannot be read: "+err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), limit)
		defer cancel()
		out, err := compute(ctx, in)
		var text []byte
		if err == nil {
			text, err = json.Marshal(out)
		}
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			err = fmt.Errorf("this takes longer than the limit of %v", limit)
		case errors.As(err, new(*json.UnsupportedValueError)):
			err = errors.New("the result is too large to draw: choose less extreme values")
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(text) // the page may have gone
	})
}
