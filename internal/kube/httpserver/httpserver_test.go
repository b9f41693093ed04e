package httpserver

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestProbes(t *testing.T) {
	notReady := errors.New("no certificate")
	for name, c := range map[string]struct {
		path       string
		readyErr   error
		wantStatus int
		wantBody   string
	}{
		"alive while not ready": {"/healthz", notReady, http.StatusOK, "ok"},
		"ready":                 {"/readyz", nil, http.StatusOK, "ok"},
		"not ready":             {"/readyz", notReady, http.StatusInternalServerError, "no certificate"},
	} {
		response := httptest.NewRecorder()
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, c.path, nil)
		probeHandler(func() error { return c.readyErr }).ServeHTTP(response, request)
		if response.Code != c.wantStatus || !strings.Contains(response.Body.String(), c.wantBody) {
			t.Errorf("%s: got %d %q", name, response.Code, response.Body)
		}
	}
}

func TestServeReturnsNoErrorWhenTheContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Serve(ctx, "127.0.0.1:0", http.NotFoundHandler(), nil); err != nil {
		t.Error(err)
	}
}
