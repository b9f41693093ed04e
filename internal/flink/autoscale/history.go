package autoscale

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"time"
)

// Graph is a job as it runs now.
type Graph struct {
	// Run changes whenever the job starts running again.
	Run      string
	Vertices []Vertex
}

// Vertex is a chain of operators with one parallelism.
type Vertex struct {
	// Group is that within which subtasks share slots.
	ID, Name, Group             string
	Parallelism, MaxParallelism int32
	Inputs                      []string
	IsKeyed, IsFinished         bool
}

// IsSource reports whether the vertex reads from outside the job.
func (v *Vertex) IsSource() bool { return len(v.Inputs) == 0 }

// Parallelism returns that of each vertex.
func (g *Graph) Parallelism() map[string]int32 {
	all := map[string]int32{}
	for _, v := range g.Vertices {
		all[v.ID] = v.Parallelism
	}
	return all
}

// Sample is a job's metrics at one moment. One that Flink has not given is NaN.
type Sample struct {
	Time   time.Time        `json:"time"`
	Meters map[string]Meter `json:"meters"`
	// The share of its time that the worst TaskManager collects garbage, and of its heap that it uses.
	GC   float64 `json:"gc,omitempty"`
	Heap float64 `json:"heap,omitempty"`
}

// Meter is the metrics of one vertex.
type Meter struct {
	// In and Out count records, and Worked the seconds that its subtasks were busy, since they started.
	In     float64 `json:"in,omitempty"`
	Out    float64 `json:"out,omitempty"`
	Worked float64 `json:"worked,omitempty"`
	// Busy and Blocked are shares of the last minute. IsUntimed marks a source of the older API, for which Flink has neither.
	Busy      float64 `json:"busy,omitempty"`
	Blocked   float64 `json:"blocked,omitempty"`
	IsUntimed bool    `json:"untimed,omitempty"`
	// Lag counts the records that wait for a source. Partitions is zero if they are not known.
	Lag        float64 `json:"lag,omitempty"`
	Partitions int32   `json:"partitions,omitempty"`
}

// History is what is stored between two samples. Fields are added, and never renamed or given a new meaning.
type History struct {
	// Run identifies the run that the samples are of, and Shape its parallelism. Since is when it was first seen.
	Run   string    `json:"run"`
	Shape string    `json:"shape"`
	Since time.Time `json:"since"`
	// Looked is when Flink was last asked, whatever came of that.
	Looked  time.Time `json:"looked"`
	Samples []Sample  `json:"samples,omitempty"`
	// Shrinking holds the vertices that have been too large at every look since some time.
	Shrinking  map[string]Shrinking `json:"shrinking,omitempty"`
	ResetNonce int64                `json:"resetNonce,omitempty"`
}

// Shrinking is an unbroken run of advice to shrink.
type Shrinking struct {
	Since time.Time `json:"since"`
	// Peaks holds each advice that no later one has reached, oldest and so largest first.
	Peaks []Peak `json:"peaks"`
}

// Peak is one such advice.
type Peak struct {
	Time        time.Time `json:"time"`
	Parallelism int32     `json:"parallelism"`
}

// largest bounds what reading a history may take. That of a thousand vertices has a fifth of it.
const largest = 16 << 20

// Encode returns the history as compressed JSON.
func (h *History) Encode() ([]byte, error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	err := cmp.Or(json.NewEncoder(packer).Encode(h), packer.Close())
	return packed.Bytes(), err
}

// Decode returns an empty history for one that cannot be read. That only delays the next decision.
func Decode(packed []byte) (h History) {
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil || json.NewDecoder(io.LimitReader(unpacker, largest)).Decode(&h) != nil {
		return History{}
	}
	return h
}

// follow forgets what was measured under another parallelism, or before a restart.
func (h *History) follow(graph *Graph, rescaled, now time.Time) {
	var shape []int32
	for _, v := range graph.Vertices {
		shape = append(shape, v.Parallelism)
	}
	if fmt.Sprint(shape) != h.Shape || rescaled.After(h.Since) {
		h.Run, h.Shape, h.Shrinking = "", fmt.Sprint(shape), nil
	}
	if graph.Run != h.Run {
		h.Run, h.Since, h.Samples = graph.Run, now, nil
	}
}

// add keeps the samples of one window, and the last before it.
func (h *History) add(sample Sample, window time.Duration) {
	// Tasks that restart by themselves count from zero again.
	if count := len(h.Samples); count > 0 {
		for id, before := range h.Samples[count-1].Meters {
			if now := sample.Meters[id]; now.In < before.In || now.Out < before.Out {
				h.Samples = nil
			}
		}
	}
	h.Samples = append(slices.Clone(h.Samples), sample)
	for len(h.Samples) > 1 && (sample.Time.Sub(h.Samples[1].Time) >= window || sample.Time.Sub(h.Samples[0].Time) > 2*window) {
		h.Samples = h.Samples[1:]
	}
}

func isMeasured(value float64) bool { return value >= 0 && !math.IsInf(value, 1) }

// lacking names the first metric that is missing or not a number.
func (s *Sample) lacking(graph *Graph) string {
	for _, v := range graph.Vertices {
		m, found := s.Meters[v.ID]
		switch {
		case !found, !isMeasured(m.In), !isMeasured(m.Out):
			return "count of records for " + v.Name
		case !isMeasured(m.Busy), !isMeasured(m.Worked), !isMeasured(m.Blocked):
			return "busy time for " + v.Name
		case !isMeasured(m.Lag):
			return "backlog for " + v.Name
		}
	}
	if !isMeasured(s.GC) || !isMeasured(s.Heap) {
		return "figures of the TaskManagers' memory"
	}
	return ""
}
