package shared

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"stoker.dev/stoker/internal/cli/console/signin"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/kube/accessreview"
	"stoker.dev/stoker/internal/rbac"
)

// Guard stands between the pages and the API server. It passes on a request only if the viewer could have made the same
// request, so no page can show more than the viewer may read, whatever the page's own code checks.
type Guard struct {
	Authorizer *accessreview.Authorizer
	// Readable lists what the console's ServiceAccount may do for viewers. Other requests are not even sent.
	Readable []rbac.Need
	// History answers the requests to the history's API, for the viewer in their context. It is nil without a history.
	History http.Handler
}

// requireAll returns an error unless the viewer in the context is allowed all the actions.
func requireAll(ctx context.Context, authorizer *accessreview.Authorizer, actions ...rbac.Action) error {
	viewer := signin.FromContext(ctx)
	if viewer == nil {
		return accessreview.Forbidden("%v", errNoViewer)
	}
	for _, action := range actions {
		if err := authorizer.Require(ctx, viewer.User, action); err != nil {
			return err
		}
	}
	return nil
}

// requestParser reads a request's path as the API server does.
var requestParser = &request.RequestInfoFactory{
	APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api"),
}

// authorize returns an error unless a request may go to the API server.
func (g *Guard) authorize(r *http.Request) error {
	info, err := requestParser.NewRequestInfo(r)
	if err != nil {
		return err
	}
	if !info.IsResourceRequest {
		if isDiscovery := r.Method == http.MethodGet && strings.HasPrefix(info.Path, "/api"); isDiscovery {
			return nil
		}
		return accessreview.Forbidden("the shared console does not request %s", info.Path)
	}

	action := rbac.Action{
		Namespace: info.Namespace, Verb: info.Verb, Group: info.APIGroup, Name: info.Name,
		Resource: strings.TrimSuffix(info.Resource+"/"+info.Subresource, "/"),
	}
	isReadable := slices.ContainsFunc(g.Readable, func(need rbac.Need) bool {
		return need.Verb == action.Verb && need.Group == action.Group && need.Resource == action.Resource &&
			(need.Namespace == "" || need.Namespace == action.Namespace)
	})
	if !isReadable || action.Verb == "watch" {
		return accessreview.Forbidden("the shared console may not %s; use the `stoker` command instead", action)
	}
	return requireAll(r.Context(), g.Authorizer, action)
}

type guardedTransport struct {
	*Guard
	next http.RoundTripper
}

// RoundTrip implements http.RoundTripper.
func (t guardedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	var err error
	switch isForHistory := strings.HasPrefix(r.URL.Path+"/", history.APIPath+"/"); {
	case isForHistory && t.History != nil:
		return serveInProcess(t.History, r), nil
	case isForHistory:
		err = apierrors.NewNotFound(schema.GroupResource{Group: history.APIGroup}, "")
	default:
		err = t.authorize(r)
	}
	if err == nil {
		return t.next.RoundTrip(r)
	}

	refusal, isRefusal := errors.AsType[*apierrors.StatusError](err)
	if !isRefusal {
		return nil, err
	}
	status := refusal.Status()
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	body, err := json.Marshal(status)
	return &http.Response{
		StatusCode: int(status.Code), Request: r, Body: io.NopCloser(bytes.NewReader(body)),
		Header: http.Header{"Content-Type": {"application/json"}},
	}, err
}

// serveInProcess returns a handler's response to a client's request. The body is streamed, because a log can be long.
func serveInProcess(handler http.Handler, r *http.Request) *http.Response {
	reader, writer := io.Pipe()
	w := &pipedResponse{PipeWriter: writer, header: http.Header{}, started: make(chan *http.Response, 1)}
	stop := context.AfterFunc(r.Context(), func() { _ = reader.CloseWithError(r.Context().Err()) })
	go func() {
		defer stop()
		handler.ServeHTTP(w, r.Clone(r.Context()))
		w.WriteHeader(http.StatusOK)
		_ = writer.Close() // Closing a pipe never fails.
	}()
	response := <-w.started
	response.Request, response.Body = r, reader
	return response
}

// pipedResponse is an http.ResponseWriter that writes to a pipe.
type pipedResponse struct {
	*io.PipeWriter
	header     http.Header
	started    chan *http.Response
	hasStarted bool
}

// Header implements http.ResponseWriter, as do the two methods that follow.
func (w *pipedResponse) Header() http.Header { return w.header }

func (w *pipedResponse) WriteHeader(status int) {
	if !w.hasStarted {
		w.hasStarted = true
		w.started <- &http.Response{StatusCode: status, Header: w.header.Clone(), ContentLength: -1}
	}
}

func (w *pipedResponse) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.PipeWriter.Write(data)
}
