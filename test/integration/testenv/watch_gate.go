package testenv

import (
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"sync"
)

// ErrConnectionCut is the error of a request that a test keeps from being answered.
var ErrConnectionCut = errors.New("the connection was cut")

// WatchGate makes an operator's caches stale: while the gate is locked, the watches that pass through it deliver
// nothing.
type WatchGate struct{ sync.RWMutex }

// On returns an option that passes the operator's watches of the named resources through the gate.
func (g *WatchGate) On(resources ...string) OperatorOption {
	return func(o *Operator) {
		o.Intercept = func(request *http.Request, next http.RoundTripper) (*http.Response, error) {
			if slices.Contains(resources, path.Base(request.URL.Path)) {
				return g.RoundTrip(request, next)
			}
			return next.RoundTrip(request)
		}
	}
}

// RoundTrip sends a request. If the request is a watch, its response passes through the gate.
func (g *WatchGate) RoundTrip(request *http.Request, next http.RoundTripper) (*http.Response, error) {
	response, err := next.RoundTrip(request)
	if err == nil && request.URL.Query().Get("watch") == "true" {
		response.Body = gatedBody{response.Body, g}
	}
	return response, err
}

// gatedBody is the body of a watch's response, which blocks while the gate is locked.
type gatedBody struct {
	io.ReadCloser
	gate *WatchGate
}

func (b gatedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.gate.RLock()
	defer b.gate.RUnlock()
	return n, err
}
