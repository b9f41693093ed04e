package autoscaler

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"
)

// History is what the autoscaler stores between two samples. Its JSON fields may be added to, but are never renamed or
// given a new meaning.
type History struct {
	// Run is the Graph.Run that the samples belong to.
	Run string `json:"run"`
	// Shape lists the parallelism of each vertex during that run.
	Shape string `json:"shape"`
	// Since is when that run was first seen.
	Since time.Time `json:"since"`
	// LastPolled is when Flink was last asked for metrics, whatever the result was.
	LastPolled time.Time `json:"looked"`
	Samples    []Sample  `json:"samples,omitempty"`
	// PendingScaleDowns holds, by ID, the vertices that have been too large in every recent sample.
	PendingScaleDowns map[string]PendingScaleDown `json:"shrinking,omitempty"`
	// ResetNonce is the last spec.job.autoscalerResetNonce that was handled.
	ResetNonce int64 `json:"resetNonce,omitempty"`
	// Evaluation is the result of the newest sample. It is for the operator's metrics, and is not stored.
	Evaluation Evaluation `json:"-"`
}

// PendingScaleDown is an unbroken series of recommendations to scale one vertex down.
type PendingScaleDown struct {
	Since time.Time `json:"since"`
	// Peaks holds each recommendation that is higher than all later ones. So the first is the oldest and the highest.
	Peaks []Recommendation `json:"peaks"`
}

// Recommendation is the parallelism that one sample has recommended for a vertex.
type Recommendation struct {
	Time        time.Time `json:"time"`
	Parallelism int32     `json:"parallelism"`
}

// maxHistoryBytes limits a history after decompression. The history of a thousand vertices is a fifth of this size.
const maxHistoryBytes = 16 << 20

// Encode returns the history as compressed JSON.
func (h *History) Encode() ([]byte, error) {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if err := json.NewEncoder(writer).Encode(h); err != nil {
		return nil, err
	}
	err := writer.Close()
	return compressed.Bytes(), err
}

// DecodeHistory is the inverse of Encode. It returns an empty history for invalid data, which only delays
// the next decision.
func DecodeHistory(compressed []byte) History {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return History{}
	}
	var history History
	if json.NewDecoder(io.LimitReader(reader, maxHistoryBytes)).Decode(&history) != nil {
		return History{}
	}
	return history
}

// resetIfJobChanged drops the samples after a restart or a rescale. A rescale also drops the pending scale-downs.
func (h *History) resetIfJobChanged(graph *Graph, lastRescale, now time.Time) {
	var parallelisms []int32
	for _, v := range graph.Vertices {
		parallelisms = append(parallelisms, v.Parallelism)
	}
	if shape := fmt.Sprint(parallelisms); shape != h.Shape || lastRescale.After(h.Since) {
		h.Run = ""
		h.Shape = shape
		h.PendingScaleDowns = nil
	}

	if graph.Run != h.Run {
		h.Run = graph.Run
		h.Since = now
		h.Samples = nil
	}
}

// addSample appends a sample. It keeps the samples of one window and the last sample before the window, unless that
// sample is more than two windows old.
func (h *History) addSample(sample Sample, window time.Duration) {
	// Tasks that Flink restarts by itself count from zero again.
	if count := len(h.Samples); count > 0 && haveCountersFallen(h.Samples[count-1], sample) {
		h.Samples = nil
	}
	h.Samples = append(slices.Clone(h.Samples), sample)

	age := func(index int) time.Duration { return sample.Time.Sub(h.Samples[index].Time) }
	for len(h.Samples) > 1 && (age(1) >= window || age(0) > 2*window) {
		h.Samples = h.Samples[1:]
	}
}

func haveCountersFallen(earlier, later Sample) bool {
	for id, before := range earlier.Vertices {
		after := later.Vertices[id]
		if after.RecordsIn < before.RecordsIn || after.RecordsOut < before.RecordsOut {
			return true
		}
	}
	return false
}

// recordScaleDown records a recommendation to scale a vertex down. It returns when the scale-down is due, and the
// highest parallelism that has been recommended within the delay.
func (h *History) recordScaleDown(id string, latest Recommendation, delay time.Duration) (due time.Time, to int32) {
	pending := h.PendingScaleDowns[id]
	if pending.Since.IsZero() {
		pending.Since = latest.Time
	}
	pending.Peaks = slices.DeleteFunc(slices.Clone(pending.Peaks), func(peak Recommendation) bool {
		return peak.Parallelism <= latest.Parallelism || latest.Time.Sub(peak.Time) > delay
	})
	pending.Peaks = append(pending.Peaks, latest)

	h.PendingScaleDowns[id] = pending
	return pending.Since.Add(delay), pending.Peaks[0].Parallelism
}
