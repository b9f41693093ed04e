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

	"stoker.dev/stoker/internal/access"
	"stoker.dev/stoker/internal/bounds"
	"stoker.dev/stoker/internal/spark"
)

// Server creates drivers with Stoker's builder. Whoever reaches it may run any pod in its namespaces, so it is for
// the caller to put it behind client certificates.
type Server struct {
	API        client.Client
	Log        logr.Logger
	Namespaces []string
	Accounts   access.Accounts
	// Version is that of a job whose driver's template does not say.
	Version spark.Version
	// MostBytes limits the size of a request, and MostAtOnce their number.
	MostBytes, MostAtOnce int64

	busy    atomic.Int64
	repeats singleflight.Group
}

const (
	patience = time.Minute
	mostID   = 253
)

func refuse(status int, code Code, message string) *Error {
	return &Error{Status: status, Code: code, Message: message}
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request Request
	receipt, refusal := s.answer(w, r, &request)
	w.Header().Set("Content-Type", "application/json")
	if refusal != nil {
		// Requests that were served as one share their error.
		own := *refusal
		own.SubmissionID, own.Timestamp = request.SubmissionID, time.Now().UTC().Format(time.RFC3339)
		if r.Method != http.MethodGet {
			s.Log.Info("Refused a submission", "id", own.SubmissionID, "code", own.Code, "because", own.Message)
		}
		w.WriteHeader(own.Status)
		_ = json.NewEncoder(w).Encode(own) //nolint:errchkjson // A client that has gone will ask again.
		return
	}
	s.Log.Info("Submitted", "id", receipt.SubmissionID, "namespace", receipt.Namespace, "driver", receipt.DriverPod, "duplicate", receipt.Duplicate)
	if !receipt.Duplicate {
		w.WriteHeader(http.StatusCreated)
	}
	_ = json.NewEncoder(w).Encode(receipt) //nolint:errchkjson // The same.
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, request *Request) (*Receipt, *Error) {
	defer s.busy.Add(-1)
	busy := s.busy.Add(1)
	switch kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); {
	case r.URL.Path != Route:
		return nil, refuse(http.StatusNotFound, CodeBadRequest, "submissions go to "+Route)
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return nil, refuse(http.StatusMethodNotAllowed, CodeMethodNotAllowed, "a submission is a POST")
	case kind != "application/json":
		return nil, refuse(http.StatusUnsupportedMediaType, CodeMediaType, "send it as application/json")
	case busy > s.MostAtOnce:
		return nil, refuse(http.StatusServiceUnavailable, CodeOverloaded, fmt.Sprintf("%d submissions are under way; try again", s.MostAtOnce))
	}

	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.MostBytes))
	if defused := bounds.Defuse(body); err == nil && len(defused) != len(body) {
		err = json.Unmarshal(defused, new(Request))
	}
	if err == nil {
		err = json.Unmarshal(body, request)
	}
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return nil, refuse(http.StatusRequestEntityTooLarge, CodeBadRequest,
			fmt.Sprintf("the request has more than %d bytes; move large values into files", s.MostBytes))
	}
	if mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); isMismatch {
		return nil, refuse(http.StatusBadRequest, CodeBadRequest, mismatch.Field+": the value is not what this member takes; write a "+mismatch.Type.Kind().String())
	}
	switch id := request.SubmissionID; {
	case err != nil:
		return nil, refuse(http.StatusBadRequest, CodeBadRequest, "the request is not JSON of this protocol")
	case id == "" || len(id) > mostID:
		request.SubmissionID = ""
		return nil, refuse(http.StatusBadRequest, CodeBadRequest, fmt.Sprintf("submission_id: give 1 to %d characters, and the same in each retry", mostID))
	}

	objects, refusal := s.build(request, time.Now())
	if refusal != nil {
		return nil, refusal
	}
	// A client that stops waiting must not leave half a job.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), patience)
	defer cancel()
	created, err, _ := s.repeats.Do(objects.Pod.Namespace+"/"+request.SubmissionID, func() (any, error) { return s.create(ctx, objects) })
	if err != nil {
		return nil, refusalFor(err)
	}
	receipt, _ := created.(*Receipt)
	return receipt, nil
}
