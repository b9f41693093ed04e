package flinkclient

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/kinds"
)

func TestReconcileTimeoutAllowsForASubmission(t *testing.T) {
	config := operatorconfig.InstallOptions{RequestTimeout: time.Second, SubmissionTimeout: time.Hour}
	for kind, want := range map[*kinds.Type]time.Duration{
		flinkkinds.Deployment: 2*time.Minute + 12*time.Second,
		flinkkinds.SessionJob: time.Hour + 2*time.Minute + 12*time.Second,
	} {
		if got := reconcileTimeout(kind, config); got != want {
			t.Errorf("%s: got %s, want %s", kind.Kind, got, want)
		}
	}
}

func TestJobWithAnUnreadableStatusIsNotDecoded(t *testing.T) {
	for status, want := range map[string]error{
		``:                                    nil,
		`{"lifecycle": {}}`:                   nil,
		`{"lifecycle": {"phase": "Stopped"}}`: ErrUnreadableStatus,
		`{"jobStatus": "RUNNING"}`:            ErrUnreadableStatus,
		`{"reconciliationStatus": {"lastReconciledSpec": "not JSON"}}`: ErrUnreadableStatus,
	} {
		object := &kinds.Object{Status: json.RawMessage(status)}
		_, err := decodeJob(object, func(json.RawMessage) *flinkplan.Plan { return &flinkplan.Plan{} })
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", status, err, want)
		}
	}
}
