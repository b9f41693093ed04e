package submitter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/singleflight"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"stoker.dev/stoker/internal/manifest/limits"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

const (
	// createTimeout limits the time for creating the objects of one submission.
	createTimeout         = time.Minute
	maxSubmissionIDLength = 253
)

// Server is an http.Handler that creates drivers with resources.Build. It authenticates nobody, and whoever reaches it
// can run any pod in its namespaces, so the caller must put it behind client certificates.
type Server struct {
	API client.Client
	Log logr.Logger
	// Namespaces are the namespaces in which the server creates drivers.
	Namespaces []string
	// ServiceAccounts holds the administrator's rules for the ServiceAccounts that a job may name.
	ServiceAccounts rbac.ServiceAccounts
	// Version is the Spark version of a job whose driver template has no annotation for it.
	Version sparkconf.Version
	// MaxRequestBytes limits the size of a request's body.
	MaxRequestBytes int64
	// MaxInFlight limits the number of requests in flight.
	MaxInFlight int64

	inFlight atomic.Int64
	// submissions merges concurrent requests that have the same submission ID.
	submissions singleflight.Group
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request Request
	response, failure := s.handle(w, r, &request)
	w.Header().Set("Content-Type", "application/json")

	if failure != nil {
		// Merged requests share one error, so each changes only a copy.
		body := *failure
		body.SubmissionID = request.SubmissionID
		body.Timestamp = time.Now().UTC().Format(time.RFC3339)
		// Clients send a GET only to see whether the server is up.
		if r.Method != http.MethodGet {
			s.Log.Info("Refused a submission", "id", body.SubmissionID, "code", body.Code, "because", body.Message)
		}
		w.WriteHeader(body.Status)
		_ = json.NewEncoder(w).Encode(body) //nolint:errchkjson // A client that gets no response retries.
		return
	}

	s.Log.Info("Submitted", "id", response.SubmissionID, "namespace", response.Namespace,
		"driver", response.DriverPod, "duplicate", response.Duplicate)
	if !response.Duplicate {
		w.WriteHeader(http.StatusCreated)
	}
	_ = json.NewEncoder(w).Encode(response) //nolint:errchkjson // A client that gets no response retries.
}

// handle decodes the body into request and creates the driver.
func (s *Server) handle(w http.ResponseWriter, r *http.Request, request *Request) (*Response, *Error) {
	inFlight := s.inFlight.Add(1)
	defer s.inFlight.Add(-1)

	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch {
	case r.URL.Path != Route:
		return nil, newError(http.StatusNotFound, CodeBadRequest, "submissions go to "+Route)
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return nil, newError(http.StatusMethodNotAllowed, CodeMethodNotAllowed, "a submission is a POST")
	case mediaType != "application/json":
		return nil, newError(http.StatusUnsupportedMediaType, CodeMediaType, "send it as application/json")
	case inFlight > s.MaxInFlight:
		return nil, newError(http.StatusServiceUnavailable, CodeOverloaded,
			fmt.Sprintf("%d submissions are under way; try again", s.MaxInFlight))
	}

	if err := decodeRequest(http.MaxBytesReader(w, r.Body, s.MaxRequestBytes), request); err != nil {
		return nil, errorForInvalidBody(err)
	}
	if request.SubmissionID == "" || len(request.SubmissionID) > maxSubmissionIDLength {
		// An invalid ID is neither logged nor sent back.
		request.SubmissionID = ""
		return nil, newError(http.StatusBadRequest, CodeBadRequest,
			fmt.Sprintf("submission_id: give 1 to %d characters, and the same in each retry", maxSubmissionIDLength))
	}

	objects, failure := s.buildObjects(request, time.Now())
	if failure != nil {
		return nil, failure
	}

	// A client that disconnects must not leave a job half created.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), createTimeout)
	defer cancel()
	key := objects.Pod.Namespace + "/" + request.SubmissionID
	result, err, _ := s.submissions.Do(key, func() (any, error) { return s.ensureDriver(ctx, objects) })
	if err != nil {
		return nil, errorForFailedCreation(err)
	}
	response, _ := result.(*Response)
	return response, nil
}

func decodeRequest(reader io.Reader, request *Request) error {
	body, err := io.ReadAll(reader)
	if err != nil {
		return err
	}
	// Parsing a quantity with a huge exponent would take very long. So a copy in which such numbers are invalid is
	// decoded first, which fails if one of them is a quantity.
	if sanitized := limits.InvalidateHugeQuantities(body); len(sanitized) != len(body) {
		if err := json.Unmarshal(sanitized, new(Request)); err != nil {
			return err
		}
	}
	return json.Unmarshal(body, request)
}

// errorForInvalidBody returns the response for an error from decodeRequest.
func errorForInvalidBody(err error) *Error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return newError(http.StatusRequestEntityTooLarge, CodeBadRequest,
			fmt.Sprintf("the request has more than %d bytes; move large values into files", tooLarge.Limit))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return newError(http.StatusBadRequest, CodeBadRequest,
			fmt.Sprintf("%s: the value has the wrong type; write a %s", mismatch.Field, mismatch.Type.Kind()))
	}
	return newError(http.StatusBadRequest, CodeBadRequest, "the request is not JSON of this protocol")
}
